#include "voxels/air_map.h"

#include "base/disjoint_sets.h"

namespace earshot::detail {

AirMap::AirMap(const AirNode& root, const AirSettings& settings) : settings_(settings), nodes_(1) {
    Portals portals;
    flatten(root, 0, portals);
    index(portals);
}

void AirMap::flatten(const AirNode& from, std::uint32_t index, Portals& portals) {
    const AirCell cell = nodes_[index].cell;
    if (from.children.empty()) {
        const std::uint32_t first = boxCount();
        const auto place = [&](const std::array<std::uint8_t, 3>& voxel) {
            return cell.corner + glm::ivec3(voxel[0], voxel[1], voxel[2]) * (1 << cell.scale);
        };
        for (const TileBox& box : from.boxes) {
            boxes_.push_back({place(box.min), place(box.max)});
        }
        for (const auto& [a, b] : from.portals) {
            portals.push_back({first + a, first + b});
        }
        nodes_[index] = {cell, first, boxCount() - first, true};
        return;
    }
    const auto first = static_cast<std::uint32_t>(nodes_.size());
    nodes_[index] = {cell, first, 0, false};
    for (int i = 0; i < 8; ++i) {
        nodes_.push_back({cell.child(i)});
    }
    for (std::uint32_t i = 0; i < 8; ++i) {
        flatten(*from.children[i], first + i, portals);
    }
    for (int axis = 0; axis < 3; ++axis) {
        for (std::uint32_t i = 0; i < 8; ++i) {
            if (const std::uint32_t above = i | (1U << axis); above != i) {
                joinAcross(nodes_[first + i], nodes_[first + above], axis, portals);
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

void AirMap::index(Portals& portals) {
    if (settings_.volume) {
        std::erase_if(portals, [&](const auto& pair) {
            const Bounds face = portal(pair[0], pair[1]);
            return face.min.x > face.max.x || face.min.y > face.max.y || face.min.z > face.max.z;
        });
    }
    DisjointSets pockets(boxes_.size());
    firstNeighbour_.assign(boxes_.size() + 1, 0);
    for (const auto& [a, b] : portals) {
        ++firstNeighbour_[a];
        ++firstNeighbour_[b];
        pockets.join(a, b);
    }
    std::partial_sum(firstNeighbour_.begin(), firstNeighbour_.end(), firstNeighbour_.begin());
    neighbours_.resize(2 * portals.size());
    for (const auto& [a, b] : portals) {
        neighbours_[--firstNeighbour_[a]] = b;
        neighbours_[--firstNeighbour_[b]] = a;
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

AirEntries AirMap::enter(const Vec3& point, const Level& level) const {
    constexpr double reachInVoxels = 4;
    constexpr int mostRays = 24;
    double voxel = settings_.voxelSize;
    forLeavesNear(nodes_[0], {point, point}, [&](const Node& leaf) {
        voxel = settings_.voxelSize * (1 << std::min(leaf.cell.scale, 4));
    });

    std::array<std::pair<double, std::uint32_t>, 96> nearest;
    std::size_t count = 0;
    forBoxesNear(Bounds{point, point}.grown(reachInVoxels * voxel), [&](std::uint32_t box) {
        const std::pair entry(lengthSquared(bounds(box).nearest(point) - point), box);
        if (count < nearest.size()) {
            nearest[count++] = entry;
        } else if (auto* farthest = std::ranges::max_element(nearest); entry < *farthest) {
            *farthest = entry;
        }
    });
    std::sort(nearest.begin(), nearest.begin() + count);

    AirEntries found;
    const Obstacles resting{.layers = settings_.layers, .moving = false, .ignored = {}};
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
