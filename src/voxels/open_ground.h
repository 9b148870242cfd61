// Recognises open ground, such as terrain: a single gently sloping surface with no openings. Open
// ground can use large voxels and needs no edge nodes.
#pragma once

#include "geometry/level.h"

namespace earshot::detail {

// Gathers the mapped faces in a region. Returns true if there are at most `most`, and all are
// roughly parallel, whichever side they face.
bool gatherAlikeSlopes(const Level& level, std::uint32_t layers, const Bounds& region,
                       std::size_t most, Vector<Triangle>& faces);

// Whether triangles from gatherAlikeSlopes() form one surface (or the two sides of one slab) with
// no border inside the region. Such a surface has no opening for large voxels to close.
bool isOpenGround(std::span<const Triangle> triangles, const Bounds& region);

// Whether all the triangles are parallel to the first, whichever side they face.
bool isFlat(std::span<const Triangle> triangles);

} // namespace earshot::detail
