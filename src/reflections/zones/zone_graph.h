// The zones of all built tiles under one numbering, with each zone's links in a row. Immutable.
#pragma once

#include "base/steps.h"
#include "reflections/zones/tile.h"

namespace earshot::detail {

class ZoneGraph {
public:
    static constexpr std::uint32_t none = ~0U;

    // Of the sound that meets a zone, `share` times what leaves each square metre of another.
    struct Air {
        std::uint32_t from;
        float share;
    };
    // Of the sound that leaves a zone, `share` times what meets one on the wall's far side.
    struct Wall {
        std::uint32_t from;
        Bands share;
    };
    struct Node {
        const Zone* zone;
        Vec3 place;
        // Square metres: the sum of its links and of what it loses, so that sampling neither makes
        // nor destroys energy.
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

    // For each zone here, the one that stands in its place in another graph, or `none`.
    Vector<std::uint32_t> matchIn(const ZoneGraph& other, const SurfaceTracer& tracer) const;

    // What a zone and a link cost in all, with the solver's memory and an older graph's.
    static std::size_t bytesFor(const Tile& tile);

private:
    template <class Visit> void forLinksOf(const Part& part, const Visit& visit) const;

    Vector<Part> parts_;
    HashMap<TileKey, std::uint32_t, TileKeyHash> indices_;
    Vector<Node> nodes_ = Vector<Node>(1); // and one more, where the last zone's links end
    Vector<Air> air_;
    Vector<Wall> walls_;
};

} // namespace earshot::detail
