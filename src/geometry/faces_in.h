// Finds the faces in a box that the level's maps are made from, by a separating-axis test.
#pragma once

#include "geometry/level.h"

namespace earshot::detail {

// Visits the solid faces at rest that touch a box, or very nearly do, until `visit` returns true.
bool anyMappedFaceIn(const Level& level, std::uint32_t layers, const Bounds& region,
                     FunctionRef<bool(const Triangle&)> visit);

inline bool hasMappedFacesIn(const Level& level, std::uint32_t layers, const Bounds& region) {
    return anyMappedFaceIn(level, layers, region, [](const Triangle&) { return true; });
}

} // namespace earshot::detail
