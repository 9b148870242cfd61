// The air as boxes joined by the faces they share: an immutable copy of an AirTree, for searches.
#pragma once

#include <deque>

#include "voxels/air_tree.h"

namespace earshot::detail {

// The way from a point into the air's boxes: a box, and a place in it that the point can see.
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
    // Once, before it is shared.
    Steps build(const AirNode& root);

    const AirSettings& settings() const { return settings_; }
    std::uint32_t boxCount() const { return static_cast<std::uint32_t>(boxes_.size()); }
    Bounds bounds(std::uint32_t box) const;
    // Such a box stands for a region that is not mapped yet, and is taken to be open air.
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
    // A point beside a surface is in no box, and one in a nook may be in a box that leads nowhere,
    // so there is an entry for each separate pocket of air that it can see close by.
    AirEntries enter(const Vec3& point, const Level& level) const;
    bool joined(const AirEntries& a, const AirEntries& b) const;

private:
    struct Corners {
        glm::ivec3 min, max;
    };
    // In voxels. There are very many, so it is kept small.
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
        std::uint32_t first = 0; // child, or box for a leaf
        std::uint32_t boxCount = 0;
        bool leaf = true;
    };
    // A deque grows with no copy, which keeps the peak of memory low.
    using Portals =
        std::deque<std::array<std::uint32_t, 2>, HostAllocator<std::array<std::uint32_t, 2>>>;

    // By node: the part of the tree that it was made from.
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
    Vector<std::uint32_t> pockets_; // boxes that air joins have the same number
};

} // namespace earshot::detail
