// Tells whether a point is inside a solid, and moves a point that is on or just under a surface
// into the air. It uses rays and nearby faces, and copes with meshes that are wound wrongly.
#pragma once

#include "geometry/level.h"

namespace earshot::detail {

// Metres that a point in the air is kept from a surface.
inline constexpr double surfaceClearance = 0.002;

inline Vec3 frontOf(const Triangle& t) {
    return unitOr(glm::cross(t[1] - t[0], t[2] - t[0]), Vec3(0));
}

// Whether a point is in a closed solid (or in a room that was modelled inside out).
bool isInsideSolid(const Level& level, const Obstacles& obstacles, const Vec3& point);

// Moves a point that touches surfaces a little off them. With `insideOut`, the air is taken to lie
// behind the faces.
Vec3 offSurfaces(const Level& level, const Obstacles& obstacles, Vec3 point, bool insideOut);

struct Surfaced {
    Vec3 place{0};
    bool sunken = false; // the point was inside a solid, not merely touching one
};

// The nearest place in the air to a point that is on a surface, or up to `depth` metres under one.
// Any other point stays where it is.
Surfaced surfaced(const Level& level, const Obstacles& obstacles, const Vec3& point, double depth,
                  bool insideOut);

// Metres round a point within which surfaced() looks for faces.
inline double surfacingReach(double depth) {
    constexpr double rounding = 0.0005;
    return std::max(depth + rounding, surfaceClearance / 2);
}

} // namespace earshot::detail
