#pragma once

#include "geometry/level.h"

namespace earshot::detail {

// Whether the triangles are one gently sloping surface (or the two sides of one slab) with no
// border inside the region. There can be no opening there, so large voxels lose nothing.
bool isOpenGround(std::span<const Triangle> triangles, const Bounds& region);

} // namespace earshot::detail
