// An octree over all of space, whose leaves are tiles of voxels. Space is mapped on demand: outward
// from the listeners, and along the paths to their sources. An empty region is one leaf of any size
// and open ground gets large voxels, so the cost depends on the detail nearby.
#pragma once

#include <optional>
#include <span>

#include "base/steps.h"
#include "geometry/level.h"
#include "voxels/voxel_tile.h"

namespace earshot::detail {

// A cube of the octree. A tile in this cube has voxels 2^scale times as wide as the finest.
struct AirCell {
    static constexpr int rootScale = 26;
    static constexpr int coarsestGroundScale = 4;

    // The root puts the world's origin a third of the way along each axis, far from the border of
    // every large cell. On a border, a level at the origin would occupy eight deep branches.
    glm::ivec3 corner{-tileVoxels * ((1 << rootScale) / 3)};
    int scale = rootScale;

    // The order is arbitrary, but is the same on every platform.
    bool operator<(const AirCell& other) const {
        return std::tie(scale, corner.x, corner.y, corner.z) <
               std::tie(other.scale, other.corner.x, other.corner.y, other.corner.z);
    }
    int width() const { return tileVoxels << scale; }
    AirCell child(int index) const {
        const glm::ivec3 side(index & 1, (index >> 1) & 1, index >> 2);
        return {corner + side * (width() / 2), scale - 1};
    }
    Bounds bounds(double voxelSize) const {
        return {Vec3(corner) * voxelSize, Vec3(corner + width()) * voxelSize};
    }
};

struct AirNode {
    enum class Kind : std::uint8_t { unmapped, open, tile, branch };

    Kind kind = Kind::unmapped;
    bool stale = true;           // the level has changed here, or has not been examined yet
    bool requested = false;      // the path to some source passes through this node
    std::uint8_t leastScale = 0; // the finest voxel scale allowed when the node was mapped
    // The totals for this node's subtree. They are kept only for nodes no larger than a block.
    std::uint32_t boxCount = 0;
    std::uint32_t nodeCount = 0;
    Vector<AirNode> children;                     // eight, for a branch
    Vector<TileBox> boxes;                        // for a tile
    Vector<std::array<std::uint16_t, 2>> portals; // pairs of its boxes that share a face
};

struct AirSettings {
    std::uint32_t layers = ~0U;
    std::optional<Bounds> volume;
    double voxelSize = 0.2;
    std::size_t memoryBudget = ~std::size_t{0}; // bytes

    bool operator==(const AirSettings&) const = default;
};

// The points to build the maps around, and how many metres from them a path can reach.
struct MapFocus {
    Vector<Vec3> points;
    double reach = 0;

    double distanceTo(const Bounds& region) const {
        double least = infinity;
        for (const Vec3& point : points) {
            least = std::min(least, region.distanceTo(point));
        }
        return least;
    }
};

// Only one thread may use the tree at a time. After an exception, the tree must be recreated.
class AirTree {
public:
    explicit AirTree(const AirSettings& settings) : settings_(settings) {}

    void invalidate(const Bounds& edit) { invalidate(root_, {}, edit); }
    // Asks the next update to map the air along a segment, even far from the focus points.
    void request(const Level& level, const Segment& way) { request(level, root_, {}, way); }
    // Maps the wanted regions, nearest first, and drops those no longer wanted. Mapping stops after
    // `allowance` units of work, where a unit is about the cost of voxelising one triangle.
    Steps update(const Level& level, const MapFocus& focus, std::size_t allowance);

    const AirNode& root() const { return root_; }
    const AirSettings& settings() const { return settings_; }
    bool takeChanged() { return std::exchange(changed_, false); }
    // The fraction of the wanted regions that the last update mapped.
    float progress() const { return progress_; }
    // Returns the finest voxel scale allowed at this many metres from a listener. Such voxels are
    // 2^scale times the configured size.
    int leastScaleAt(double distance) const;
    std::uint64_t takeTilesBuilt() { return std::exchange(tilesBuilt_, 0); }

private:
    struct Visit {
        double distance;
        AirNode* node;
        AirCell cell;
    };

    Bounds extentOf(const AirCell& cell, int marginInVoxels = 0) const;
    void invalidate(AirNode& node, const AirCell& cell, const Bounds& edit);
    void request(const Level& level, AirNode& node, const AirCell& cell, const Segment& way);
    Steps visitAll(const Level& level, const MapFocus& focus, std::size_t allowance,
                   std::size_t& bytes);
    Steps mapBlock(const Level& level, AirNode& block, AirCell cell, int leastScale,
                   StepCounter& work);
    void unmap(const Level& level, AirNode& node, const AirCell& cell);
    bool isEmpty(const Level& level, const AirCell& cell) const;
    // These two functions return the units of work done.
    std::size_t classify(const Level& level, AirNode& node, const AirCell& cell, int leastScale);
    std::size_t makeTile(const Level& level, AirNode& node, const AirCell& cell);
    bool isGround(const Level& level, const AirCell& cell);
    void become(AirNode& node, AirNode::Kind kind);

    AirSettings settings_;
    AirNode root_;
    // Voxels double in size at this many metres from a listener, and again each time the distance
    // doubles. The value is infinite unless the memory budget forces coarser voxels.
    double fineWithin_ = infinity;
    Vector<Triangle> triangles_;
    bool changed_ = true;
    float progress_ = 0;
    std::uint64_t tilesBuilt_ = 0;
};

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
