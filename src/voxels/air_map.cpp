#include "voxels/air_map.h"

#include "base/disjoint_sets.h"

namespace earshot::detail {

namespace {

// Each is about half a millisecond.
constexpr std::size_t nodesPerStep = 2048;
constexpr std::size_t portalsPerStep = 32768;

} // namespace

Steps AirMap::build(const AirNode& root) {
    Portals portals;
    StepCounter work(nodesPerStep);
    nodes_.emplace_back();
    Vector<std::pair<const AirNode*, std::uint32_t>> waiting(1, std::pair(&root, 0U));
    while (!waiting.empty()) {
        const AirNode& from = *waiting.back().first;
        const std::uint32_t index = waiting.back().second;
        waiting.pop_back();
        if (from.kind == AirNode::Kind::branch) {
            const auto first = static_cast<std::uint32_t>(nodes_.size());
            nodes_[index].first = first;
            nodes_[index].leaf = false;
            for (int child = 0; child < 8; ++child) {
                nodes_.push_back({nodes_[index].cell.child(child)});
                waiting.emplace_back(&from.children[child], first + child);
            }
        } else {
            addLeaf(from, nodes_[index], portals);
        }
        if (work.add()) {
            co_yield Pause{};
        }
    }
    for (const Node& node : nodes_) {
        if (!node.leaf) {
            joinChildren(node, portals);
        }
        if (work.add(node.leaf ? 0 : 32)) {
            co_yield Pause{};
        }
    }
    nodes_.shrink_to_fit();
    boxes_.shrink_to_fit();
    co_yield index(portals);
}

void AirMap::addLeaf(const AirNode& from, Node& leaf, Portals& portals) {
    const AirCell& cell = leaf.cell;
    leaf.first = boxCount();
    if (from.kind != AirNode::Kind::tile) {
        boxes_.push_back({cell.corner, cell.corner + cell.width()});
    }
    const auto place = [&](const std::array<std::uint8_t, 3>& voxel) {
        return cell.corner + glm::ivec3(voxel[0], voxel[1], voxel[2]) * (1 << cell.scale);
    };
    for (const TileBox& box : from.boxes) {
        boxes_.push_back({place(box.min), place(box.max)});
    }
    for (const auto& [a, b] : from.portals) {
        portals.push_back({leaf.first + a, leaf.first + b});
    }
    unmapped_.resize(boxes_.size(), from.kind == AirNode::Kind::unmapped);
    hasUnmapped_ = hasUnmapped_ || from.kind == AirNode::Kind::unmapped;
    leaf.boxCount = boxCount() - leaf.first;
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
        if (boxes_[a].max[axis] != above.cell.corner[axis]) {
            continue;
        }
        for (std::uint32_t b = above.first; b < above.first + above.boxCount; ++b) {
            if (boxes_[b].min[axis] == boxes_[a].max[axis] && shareFace(boxes_[a], boxes_[b])) {
                portals.push_back({a, b});
            }
        }
    }
}

Steps AirMap::index(Portals& portals) {
    if (settings_.volume) {
        std::erase_if(portals, [&](const auto& pair) {
            const Bounds face = portal(pair[0], pair[1]);
            return face.min.x > face.max.x || face.min.y > face.max.y || face.min.z > face.max.z;
        });
    }
    DisjointSets pockets(boxes_.size());
    firstNeighbour_.assign(boxes_.size() + 1, 0);
    StepCounter work(portalsPerStep);
    for (const auto& pair : portals) {
        ++firstNeighbour_[pair[0]];
        ++firstNeighbour_[pair[1]];
        pockets.join(pair[0], pair[1]);
        if (work.add()) {
            co_yield Pause{};
        }
    }
    std::partial_sum(firstNeighbour_.begin(), firstNeighbour_.end(), firstNeighbour_.begin());
    neighbours_.resize(2 * portals.size());
    for (const auto& pair : portals) {
        neighbours_[--firstNeighbour_[pair[0]]] = pair[1];
        neighbours_[--firstNeighbour_[pair[1]]] = pair[0];
        if (work.add()) {
            co_yield Pause{};
        }
    }
    pockets_.resize(boxes_.size());
    for (std::uint32_t box = 0; box < boxCount(); ++box) {
        pockets_[box] = pockets.find(box);
    }
}

Bounds AirMap::bounds(std::uint32_t box) const { return portal(box, box); }

Bounds AirMap::portal(std::uint32_t a, std::uint32_t b) const {
    Bounds face{Vec3(glm::max(boxes_[a].min, boxes_[b].min)) * settings_.voxelSize,
                Vec3(glm::min(boxes_[a].max, boxes_[b].max)) * settings_.voxelSize};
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
    double voxel = settings_.voxelSize;
    forLeavesNear(nodes_[0], {point, point}, [&](const Node& leaf) {
        voxel = settings_.voxelSize * (1 << std::min(leaf.cell.scale, 4)); // as open ground has
    });

    std::array<std::pair<double, std::uint32_t>, 96> nearest;
    std::size_t count = 0;
    forBoxesNear(Bounds{point, point}.grown(reachInVoxels * voxel), [&](std::uint32_t box) {
        const std::pair entry(lengthSquared(bounds(box).nearest(point) - point), box);
        if (count < nearest.size()) {
            nearest[count++] = entry;
        } else if (const auto farthest = std::ranges::max_element(nearest); entry < *farthest) {
            *farthest = entry;
        }
    });
    std::sort(nearest.begin(), nearest.begin() + count);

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
