#pragma once

#include "geometry/level.h"

namespace earshot::detail {

// Gathers the mapped faces in a region. True if there are no more than `most`, and all could be of
// one gentle slope, or of its two sides.
bool gatherAlikeSlopes(const Level& level, std::uint32_t layers, const Bounds& region,
                       std::size_t most, Vector<Triangle>& faces);

// For the triangles of one gentle slope. Whether they are one surface (or the two sides of one
// slab) with no border inside the region. There can be no opening there, so large voxels lose
// nothing.
bool isOpenGround(std::span<const Triangle> triangles, const Bounds& region);

// Whether they all lie at the slope of the first, or opposite to it.
bool isFlat(std::span<const Triangle> triangles);

} // namespace earshot::detail
