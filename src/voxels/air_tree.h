// All of space as an octree whose leaves are tiles. An empty region is one leaf of any size, and
// open ground takes tiles with large voxels, so cost follows the detail and not the extent.
#pragma once

#include <glm/ext/vector_int3.hpp>

#include "voxels/voxel_tile.h"

namespace earshot::detail {

// A cube of the tree. Its tile's voxels are 2^scale of the finest ones wide.
struct AirCell {
    static constexpr int rootScale = 26;

    // A third of the way along, the origin is far from the border of every large cell. On one, a
    // level would be carried down eight branches at once.
    glm::ivec3 corner{-tileVoxels * ((1 << rootScale) / 3)};
    int scale = rootScale;

    int width() const { return tileVoxels << scale; }
    AirCell child(int index) const {
        const glm::ivec3 side(index & 1, (index >> 1) & 1, index >> 2);
        return {corner + side * (width() / 2), scale - 1};
    }
    Bounds bounds(double voxelSize) const {
        return {Vec3(corner) * voxelSize, Vec3(corner + width()) * voxelSize};
    }
};

// Immutable, so that a rebuilt tree shares what did not change.
struct AirNode {
    Vector<std::shared_ptr<const AirNode>> children; // eight, or none for a leaf
    Vector<TileBox> boxes;
    Vector<std::array<std::uint16_t, 2>> portals; // boxes of this leaf that share a face
    std::size_t cost = 0;                         // bytes, here and below, searches included
    bool empty = false;
};

struct AirSettings {
    std::uint32_t layers = ~0U;
    std::optional<Bounds> volume;
    double voxelSize = 0.2;
    std::size_t memoryBudget = ~std::size_t{0};

    bool operator==(const AirSettings&) const = default;
};

// Shared with the thread that waits for a build.
struct AirBuildControl {
    std::atomic<bool> cancelled{false};
    std::atomic<float> progress{0};
    std::atomic<std::uint64_t> tilesBuilt{0};
};

// Whether a body shapes the air.
bool shapesAir(const Body& body, std::uint32_t layers);

// The tree for a level, given the one from before `changes` (or null). Null if it is cancelled or
// does not fit the budget.
std::shared_ptr<const AirNode> buildAirTree(const Level& level, const AirSettings& settings,
                                            const std::shared_ptr<const AirNode>& before,
                                            std::span<const Bounds> changes,
                                            AirBuildControl& control);

// Whether two boxes that do not overlap share part of a face.
template <class Box> bool shareFace(const Box& a, const Box& b) {
    int touching = 0;
    for (int axis = 0; axis < 3; ++axis) {
        if (a.min[axis] > b.max[axis] || b.min[axis] > a.max[axis]) {
            return false;
        }
        touching += a.min[axis] == b.max[axis] || b.min[axis] == a.max[axis] ? 1 : 0;
    }
    return touching == 1;
}

} // namespace earshot::detail
