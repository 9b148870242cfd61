#include "voxels/air_map.h"

#include "base/disjoint_sets.h"
#include "base/sort.h"

namespace earshot::detail {

namespace {

// The work between pauses. Each of these amounts takes about half a millisecond.
constexpr std::size_t nodesPerStep = 2048;
constexpr std::size_t portalsPerStep = 32768;
// Joining the children of a branch takes as long as copying this many nodes.
constexpr std::size_t nodesPerJoin = 32;

} // namespace

Steps AirMap::addNodes(const AirNode& root, Originals& originals) {
    StepCounter work(nodesPerStep);
    std::uint32_t boxes = 0;
    nodes_.emplace_back();
    originals.push_back(&root);
    // Depth first, so that boxes which are near in space are near in memory.
    Vector<std::uint32_t> waiting(1, 0);
    while (!waiting.empty()) {
        const std::uint32_t index = waiting.back();
        waiting.pop_back();
        const AirNode& from = *originals[index];
        if (from.kind == AirNode::Kind::branch) {
            nodes_[index].first = static_cast<std::uint32_t>(nodes_.size());
            nodes_[index].leaf = false;
            for (int child = 0; child < 8; ++child) {
                waiting.push_back(static_cast<std::uint32_t>(nodes_.size()));
                nodes_.push_back({nodes_[index].cell.child(child)});
                originals.push_back(&from.children[child]);
            }
        } else {
            nodes_[index].first = boxes;
            nodes_[index].boxCount = from.kind == AirNode::Kind::tile
                                         ? static_cast<std::uint32_t>(from.boxes.size())
                                         : 1;
            boxes += nodes_[index].boxCount;
        }
        if (work.add()) {
            co_yield Pause{};
        }
    }
    nodes_.shrink_to_fit();
    boxes_.resize(boxes);
    unmapped_.resize(boxes);
}

Steps AirMap::build(const AirNode& root) {
    Originals originals;
    co_yield addNodes(root, originals);
    StepCounter work(nodesPerStep);
    for (std::size_t index = 0; index < nodes_.size(); ++index) {
        if (nodes_[index].leaf) {
            addBoxes(*originals[index], nodes_[index]);
        }
        if (work.add()) {
            co_yield Pause{};
        }
    }
    Portals betweenTiles;
    for (const Node& node : nodes_) {
        if (!node.leaf) {
            joinChildren(node, betweenTiles);
        }
        if (work.add(node.leaf ? 0 : nodesPerJoin)) {
            co_yield Pause{};
        }
    }
    co_yield buildAdjacency(originals, betweenTiles);
}

void AirMap::addBoxes(const AirNode& from, const Node& leaf) {
    const AirCell& cell = leaf.cell;
    const auto scale = static_cast<std::uint8_t>(cell.scale);
    if (from.kind != AirNode::Kind::tile) {
        boxes_[leaf.first] = {cell.corner, {tileVoxels, tileVoxels, tileVoxels}, scale};
        unmapped_[leaf.first] = from.kind == AirNode::Kind::unmapped;
        hasUnmapped_ = hasUnmapped_ || from.kind == AirNode::Kind::unmapped;
    }
    for (std::size_t place = 0; place < from.boxes.size(); ++place) {
        const TileBox& box = from.boxes[place];
        const auto size = [&](int axis) {
            return static_cast<std::uint8_t>(box.max[axis] - box.min[axis]);
        };
        boxes_[leaf.first + place] = {cell.corner + glm::ivec3(box.min[0], box.min[1], box.min[2]) *
                                                        (1 << cell.scale),
                                      {size(0), size(1), size(2)},
                                      scale};
    }
}

void AirMap::joinChildren(const Node& branch, Portals& portals) const {
    for (int axis = 0; axis < 3; ++axis) {
        for (std::uint32_t i = 0; i < 8; ++i) {
            if (const std::uint32_t above = i | (1U << axis); above != i) {
                joinAcross(nodes_[branch.first + i], nodes_[branch.first + above], axis, portals);
            }
        }
    }
}

void AirMap::joinAcross(const Node& below, const Node& above, int axis, Portals& portals) const {
    if (!below.leaf || !above.leaf) {
        for (std::uint32_t i = 0; i < 8; ++i) {
            if (const std::uint32_t upper = i | (1U << axis); upper != i) {
                joinAcross(below.leaf ? below : nodes_[below.first + upper],
                           above.leaf ? above : nodes_[above.first + i], axis, portals);
            }
        }
        return;
    }
    for (std::uint32_t a = below.first; a < below.first + below.boxCount; ++a) {
        const Corners lower = boxes_[a].corners();
        if (lower.max[axis] != above.cell.corner[axis]) {
            continue;
        }
        for (std::uint32_t b = above.first; b < above.first + above.boxCount; ++b) {
            if (boxes_[b].min[axis] == lower.max[axis] && shareFace(lower, boxes_[b].corners())) {
                portals.push_back({a, b});
            }
        }
    }
}

// Visits each pair of boxes that share a face inside the volume.
template <class Visit>
Steps AirMap::forPortals(const Originals& originals, const Portals& betweenTiles,
                         Visit visit) const {
    const auto visitIfInside = [&](std::uint32_t a, std::uint32_t b) {
        const Bounds face = settings_.volume ? portal(a, b) : Bounds{Vec3(0), Vec3(0)};
        if (glm::all(glm::lessThanEqual(face.min, face.max))) {
            visit(a, b);
        }
    };
    StepCounter work(portalsPerStep);
    for (std::size_t index = 0; index < nodes_.size(); ++index) {
        for (const auto& pair : originals[index]->portals) {
            visitIfInside(nodes_[index].first + pair[0], nodes_[index].first + pair[1]);
        }
        if (work.add(1 + originals[index]->portals.size())) {
            co_yield Pause{};
        }
    }
    for (const auto& pair : betweenTiles) {
        visitIfInside(pair[0], pair[1]);
        if (work.add()) {
            co_yield Pause{};
        }
    }
}

Steps AirMap::buildAdjacency(const Originals& originals, const Portals& betweenTiles) {
    DisjointSets pockets(boxes_.size());
    firstNeighbour_.assign(boxes_.size() + 1, 0);
    const auto count = [&](std::uint32_t a, std::uint32_t b) {
        ++firstNeighbour_[a];
        ++firstNeighbour_[b];
        pockets.join(a, b);
    };
    co_yield forPortals(originals, betweenTiles, count);
    pockets_ = std::move(pockets).labels();
    std::partial_sum(firstNeighbour_.begin(), firstNeighbour_.end(), firstNeighbour_.begin());
    neighbours_.resize(firstNeighbour_.back());
    const auto list = [&](std::uint32_t a, std::uint32_t b) {
        neighbours_[--firstNeighbour_[a]] = b;
        neighbours_[--firstNeighbour_[b]] = a;
    };
    co_yield forPortals(originals, betweenTiles, list);
}

Bounds AirMap::bounds(std::uint32_t box) const { return portal(box, box); }

Bounds AirMap::portal(std::uint32_t a, std::uint32_t b) const {
    const Corners p = boxes_[a].corners();
    const Corners q = boxes_[b].corners();
    Bounds face{Vec3(glm::max(p.min, q.min)) * settings_.voxelSize,
                Vec3(glm::min(p.max, q.max)) * settings_.voxelSize};
    if (settings_.volume) {
        face = {glm::max(face.min, settings_.volume->min),
                glm::min(face.max, settings_.volume->max)};
    }
    return face;
}

void AirMap::forLeavesNear(const Node& node, const Bounds& region,
                           FunctionRef<void(const Node&)> visit) const {
    if (node.leaf) {
        visit(node);
        return;
    }
    const Vec3 middle = Vec3(node.cell.corner + node.cell.width() / 2) * settings_.voxelSize;
    for (int z = region.min.z > middle.z ? 1 : 0; z <= (region.max.z < middle.z ? 0 : 1); ++z) {
        for (int y = region.min.y > middle.y ? 1 : 0; y <= (region.max.y < middle.y ? 0 : 1); ++y) {
            for (int x = region.min.x > middle.x ? 1 : 0; x <= (region.max.x < middle.x ? 0 : 1);
                 ++x) {
                forLeavesNear(nodes_[node.first + x + 2 * y + 4 * z], region, visit);
            }
        }
    }
}

void AirMap::forBoxesNear(const Bounds& region, FunctionRef<void(std::uint32_t)> visit) const {
    if (settings_.volume && !settings_.volume->overlaps(region)) {
        return;
    }
    forLeavesNear(nodes_[0], region, [&](const Node& leaf) {
        for (std::uint32_t box = leaf.first; box < leaf.first + leaf.boxCount; ++box) {
            const Bounds inside = bounds(box);
            if (inside.overlaps(region) && inside.min.x < inside.max.x &&
                inside.min.y < inside.max.y && inside.min.z < inside.max.z) {
                visit(box);
            }
        }
    });
}

std::optional<std::uint32_t> AirMap::boxAt(const Vec3& point) const {
    std::optional<std::uint32_t> found;
    forBoxesNear({point, point}, [&](std::uint32_t box) { found = box; });
    return found;
}

AirEntries AirMap::enter(const Vec3& point, const Level& level) const {
    constexpr double reachInVoxels = 4;
    constexpr int mostRays = 24;
    // This exceeds mostRays because a box whose pocket already has an entry costs no ray.
    constexpr std::size_t mostBoxesTried = 96;
    double voxel = settings_.voxelSize;
    forLeavesNear(nodes_[0], {point, point}, [&](const Node& leaf) {
        voxel =
            settings_.voxelSize * (1 << std::min(leaf.cell.scale, AirCell::coarsestGroundScale));
    });

    std::array<std::pair<double, std::uint32_t>, mostBoxesTried> nearest;
    std::size_t count = 0;
    forBoxesNear(Bounds{point, point}.grown(reachInVoxels * voxel), [&](std::uint32_t box) {
        const std::pair entry(lengthSquared(bounds(box).nearest(point) - point), box);
        if (count < nearest.size()) {
            nearest[count++] = entry;
        } else if (const auto farthest = std::ranges::max_element(nearest); entry < *farthest) {
            *farthest = entry;
        }
    });
    sortItems(std::span(nearest).first(count));

    AirEntries found;
    const Obstacles resting = Obstacles::mapped(settings_.layers);
    int rays = 0;
    for (std::size_t i = 0; i < count && rays < mostRays && found.count < found.entries.size();
         ++i) {
        const std::uint32_t box = nearest[i].second;
        if (joined(found, {{AirEntry{box, point}}, 1})) {
            continue;
        }
        const Bounds inside = bounds(box);
        const Vec3 inset = glm::min((inside.max - inside.min) / 2.0, settings_.voxelSize / 4);
        const Vec3 place = glm::clamp(point, inside.min + inset, inside.max - inset);
        ++rays;
        if (!level.blocked(point, place, resting)) {
            found.entries[found.count++] = {box, place};
        }
    }
    return found;
}

bool AirMap::joined(const AirEntries& a, const AirEntries& b) const {
    return std::ranges::any_of(a, [&](const AirEntry& here) {
        return std::ranges::any_of(
            b, [&](const AirEntry& there) { return pockets_[here.box] == pockets_[there.box]; });
    });
}

} // namespace earshot::detail
