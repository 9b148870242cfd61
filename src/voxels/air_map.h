// An immutable copy of an AirTree that searches can share. The air is stored as a graph of boxes,
// in which two boxes are neighbours if they share a face (a portal).
#pragma once

#include <deque>

#include "voxels/air_tree.h"

namespace earshot::detail {

// Connects a point to the graph of boxes: a box, and a place in that box which the point can see.
struct AirEntry {
    std::uint32_t box = 0;
    Vec3 point{0};
};

struct AirEntries {
    std::array<AirEntry, 3> entries;
    std::size_t count = 0;

    const AirEntry* begin() const { return entries.data(); }
    const AirEntry* end() const { return entries.data() + count; }
};

class AirMap {
public:
    explicit AirMap(const AirSettings& settings) : settings_(settings) {}
    // Copies the tree. Call this once, before the map is shared.
    Steps build(const AirNode& root);

    const AirSettings& settings() const { return settings_; }
    std::uint32_t boxCount() const { return static_cast<std::uint32_t>(boxes_.size()); }
    Bounds bounds(std::uint32_t box) const;
    // Whether the box stands for a region that is not mapped yet. Searches treat it as open air.
    bool unmapped(std::uint32_t box) const { return unmapped_[box]; }
    bool hasUnmapped() const { return hasUnmapped_; }
    std::span<const std::uint32_t> neighbours(std::uint32_t box) const {
        return {neighbours_.data() + firstNeighbour_[box],
                neighbours_.data() + firstNeighbour_[box + 1]};
    }
    // The face that two neighbours share.
    Bounds portal(std::uint32_t a, std::uint32_t b) const;

    void forBoxesNear(const Bounds& region, FunctionRef<void(std::uint32_t)> visit) const;

    std::optional<std::uint32_t> boxAt(const Vec3& point) const;
    // Returns one entry for each connected pocket of air that the point can see nearby. A point
    // beside a surface is in no box, and a point in a nook may be in a box that leads nowhere.
    AirEntries enter(const Vec3& point, const Level& level) const;
    // Whether the air connects any entry of `a` to any entry of `b`.
    bool joined(const AirEntries& a, const AirEntries& b) const;

private:
    struct Corners {
        glm::ivec3 min, max;
    };
    // A box in voxel coordinates. The struct is kept small because a map has very many boxes.
    struct Box {
        glm::ivec3 min;
        std::array<std::uint8_t, 3> size; // in its tile's own voxels
        std::uint8_t scale;

        Corners corners() const {
            return {min, min + glm::ivec3(size[0], size[1], size[2]) * (1 << scale)};
        }
    };
    struct Node {
        AirCell cell;
        std::uint32_t first = 0; // the first child, or the first box of a leaf
        std::uint32_t boxCount = 0;
        bool leaf = true;
    };
    // A deque grows without copying, which keeps peak memory low.
    using Portals =
        std::deque<std::array<std::uint32_t, 2>, HostAllocator<std::array<std::uint32_t, 2>>>;

    // The AirNode that each Node was copied from.
    using Originals = Vector<const AirNode*>;

    Steps addNodes(const AirNode& root, Originals& originals);
    void addBoxes(const AirNode& from, const Node& leaf);
    void joinChildren(const Node& branch, Portals& portals) const;
    void joinAcross(const Node& below, const Node& above, int axis, Portals& portals) const;
    template <class Visit>
    Steps forPortals(const Originals& originals, const Portals& betweenTiles, Visit visit) const;
    Steps buildAdjacency(const Originals& originals, const Portals& betweenTiles);
    void forLeavesNear(const Node& node, const Bounds& region,
                       FunctionRef<void(const Node&)> visit) const;

    AirSettings settings_;
    Vector<Node> nodes_;
    Vector<Box> boxes_;
    Vector<bool> unmapped_;
    bool hasUnmapped_ = false;
    Vector<std::uint32_t> firstNeighbour_;
    Vector<std::uint32_t> neighbours_;
    Vector<std::uint32_t> pockets_; // by box; connected boxes have the same number
};

} // namespace earshot::detail
