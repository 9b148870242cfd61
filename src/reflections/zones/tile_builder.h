// Builds one tile: samples its surfaces, makes its zones, and links them to each other and to
// those of the tiles that are built already.
#pragma once

#include "reflections/zones/zoning.h"

namespace earshot::detail {

class TileBuilder {
public:
    // Null for a tile that is not built.
    using FindTile = FunctionRef<const Tile*(const TileKey&)>;

    // `tile` must already have its `key`, `serial` and `coarse` set.
    TileBuilder(const SurfaceTracer& tracer, FindTile findTile, Tile& tile)
        : tracer_(tracer), findTile_(findTile), tile_(tile), sampler_(tracer, tile.key) {}

    Steps run();
    std::size_t rays() const { return rays_; }

private:
    // The links to one neighbour, while they are gathered.
    struct Gathered {
        const Tile* tile = nullptr;
        std::uint8_t lineSets = 0;          // the sets of lines that both tiles have
        Vector<std::uint32_t> leaving, air; // a near and a far zone for each flight
        Vector<std::pair<std::uint32_t, const Bands*>> walls;
    };

    std::uint8_t lineSetsWanted() const;
    std::size_t neighbourAt(const TileKey& key);
    void link(const Zoning& zoning, std::uint32_t near, std::uint32_t far, const Vec3f& farPoint,
              std::uint8_t farFacing, const Bands* passing);
    void mergeLinks(Gathered& gathered, Tile::Neighbour& neighbour) const;

    const SurfaceTracer& tracer_;
    FindTile findTile_;
    Tile& tile_;
    LineSampler sampler_;
    HashMap<TileKey, std::size_t, TileKeyHash> indices_;
    Vector<Gathered> gathered_; // parallel to the tile's `neighbours`
    std::size_t rays_ = 0;
};

} // namespace earshot::detail
