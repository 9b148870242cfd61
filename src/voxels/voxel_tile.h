// Voxelises triangles into a small cube with one bit per voxel, and greedily merges the free voxels
// into boxes.
#pragma once

#include "geometry/level.h"

namespace earshot::detail {

inline constexpr int tileVoxels = 16;

// Free voxels from `min` up to, but not including, `max`.
struct TileBox {
    std::array<std::uint8_t, 3> min;
    std::array<std::uint8_t, 3> max;
};

// A cube of voxels, stored as one bit each.
class VoxelTile {
public:
    // Marks every voxel that a triangle touches. Coordinates are in voxels from the tile's corner.
    void mark(const Triangle& triangle);
    bool solid(int x, int y, int z) const { return ((rows_[z][y] >> x) & 1U) != 0; }

    // Covers the free voxels with few boxes, which do not overlap.
    Vector<TileBox> freeBoxes() const;

private:
    std::array<std::array<std::uint16_t, tileVoxels>, tileVoxels> rows_{}; // [z][y], a bit per x
};

} // namespace earshot::detail
