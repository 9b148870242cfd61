// The zones of all built tiles under one numbering, with each zone's links stored together, as in a
// compressed sparse row matrix. A graph is immutable once it is assembled.
#pragma once

#include "base/steps.h"
#include "reflections/zones/tile.h"

namespace earshot::detail {

class ZoneGraph {
public:
    static constexpr std::uint32_t none = ~0U;

    // A zone receives `share` times the energy that leaves each square metre of zone `from`.
    struct Air {
        std::uint32_t from;
        float share;
    };
    // A zone emits `share` times the energy that arrives at zone `from`, on the wall's far side.
    struct Wall {
        std::uint32_t from;
        Bands share;
    };
    struct Node {
        const Zone* zone;
        Vec3 place;
        // Square metres. This is the sum of the zone's links and losses rather than its measured
        // area, so that sampling errors neither create nor destroy energy.
        float area;
        std::uint32_t firstAir, firstWall;
    };
    struct Part {
        std::shared_ptr<const Tile> tile;
        std::uint32_t firstZone;
    };

    // Call once.
    Steps assemble(Vector<std::shared_ptr<const Tile>> tiles);

    std::uint32_t size() const { return static_cast<std::uint32_t>(nodes_.size() - 1); }
    const Node& operator[](std::uint32_t zone) const { return nodes_[zone]; }
    std::span<const Air> airLinks(std::uint32_t zone) const {
        return {air_.data() + nodes_[zone].firstAir, air_.data() + nodes_[zone + 1].firstAir};
    }
    std::span<const Wall> wallLinks(std::uint32_t zone) const {
        return {walls_.data() + nodes_[zone].firstWall, walls_.data() + nodes_[zone + 1].firstWall};
    }
    std::span<const Part> parts() const { return parts_; }
    // Null for a tile that is not built.
    const Part* find(const TileKey& key) const;

    // For each zone here, returns the zone at the same place in `other`, or `none`.
    Vector<std::uint32_t> matchIn(const ZoneGraph& other, const SurfaceTracer& tracer) const;

    // The bytes that a tile costs in all, including the solver's arrays and an older graph.
    static std::size_t bytesFor(const Tile& tile);

private:
    template <class Visit> void forLinksOf(const Part& part, const Visit& visit) const;

    Vector<Part> parts_;
    HashMap<TileKey, std::uint32_t, TileKeyHash> indices_;
    Vector<Node> nodes_ = Vector<Node>(1); // with an extra node that ends the last zone's links
    Vector<Air> air_;
    Vector<Wall> walls_;
};

} // namespace earshot::detail
