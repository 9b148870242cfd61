#pragma once

#include "geometry/level.h"

namespace earshot::detail {

// Whether two faces could be of one gentle slope, or of its two sides.
bool slopeAlike(const Triangle& a, const Triangle& b);

// For triangles that slopeAlike() the first. Whether they are one surface (or the two sides of one
// slab) with no border inside the region. There can be no opening there, so large voxels lose
// nothing.
bool isOpenGround(std::span<const Triangle> triangles, const Bounds& region);

// Whether they all lie at the slope of the first, or opposite to it.
bool isFlat(std::span<const Triangle> triangles);

} // namespace earshot::detail
