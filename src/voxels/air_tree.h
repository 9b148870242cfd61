// All of space as an octree whose leaves are tiles of voxels. It is mapped only where it is wanted:
// outward from the listeners, and along the ways to their sources. An empty region is one leaf of
// any size, and open ground takes large voxels, so cost follows the detail that is near.
#pragma once

#include <optional>
#include <span>

#include "base/steps.h"
#include "geometry/level.h"
#include "voxels/voxel_tile.h"

namespace earshot::detail {

// A cube of the tree. Its tile's voxels are 2^scale of the finest ones wide.
struct AirCell {
    static constexpr int rootScale = 26;
    static constexpr int coarsestGroundScale = 4;

    // A third of the way along, the origin is far from the border of every large cell. On one, a
    // level would be carried down eight branches at once.
    glm::ivec3 corner{-tileVoxels * ((1 << rootScale) / 3)};
    int scale = rootScale;

    // Any order will do that is the same on every platform.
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
    bool stale = true;           // the level has changed here, or was never looked at
    bool requested = false;      // the way to some source leads through it
    std::uint8_t leastScale = 0; // of the tiles that it was mapped with
    std::uint32_t boxCount = 0;  // these two count all that is below it, for a block or less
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

// The places that maps are wanted round, and how far from them a path can lead.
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

// For one thread at a time. After an exception it must be made anew.
class AirTree {
public:
    explicit AirTree(const AirSettings& settings) : settings_(settings) {}

    void invalidate(const Bounds& edit) { invalidate(root_, {}, edit); }
    // Has the air along a way mapped, however far off it is.
    void request(const Level& level, const Segment& way) { request(level, root_, {}, way); }
    // Maps what is wanted, nearest first, and drops what no longer is. It maps no more once it has
    // done `allowance` units of work, each about a triangle's worth.
    Steps update(const Level& level, const MapFocus& focus, std::size_t allowance);

    const AirNode& root() const { return root_; }
    const AirSettings& settings() const { return settings_; }
    bool takeChanged() { return std::exchange(changed_, false); }
    // The share of what the last update wanted that it has mapped.
    float progress() const { return progress_; }
    // Tiles at this distance from a listener have voxels 2^scale times as wide as was asked for.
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
    // These two give the work done.
    std::size_t classify(const Level& level, AirNode& node, const AirCell& cell, int leastScale);
    std::size_t makeTile(const Level& level, AirNode& node, const AirCell& cell);
    bool isGround(const Level& level, const AirCell& cell);
    void become(AirNode& node, AirNode::Kind kind);

    AirSettings settings_;
    AirNode root_;
    // Metres. Voxels double in size at this distance, and again at each doubling of it. It is
    // finite only while the memory budget forces that.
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
