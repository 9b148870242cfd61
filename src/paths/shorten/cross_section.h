// Examines the level's cross-section at a point on an edge, in the plane perpendicular to that
// edge. A cross-section does not depend on how meshes are welded, wound or split into objects.
#pragma once

#include "base/memo.h"
#include "paths/shorten/bend.h"
#include "paths/shorten/slice.h"

namespace earshot::detail {

// The segment where a plane cuts a triangle. Each end lies on the side that starts at its corner.
struct Cut {
    std::array<Vec3, 2> ends;
    std::array<std::uint8_t, 2> corners;
};
std::optional<Cut> cutTriangle(const Triangle& triangle, const Vec3& point, const Vec3& normal);

struct Wedge {
    Vec3 outward;     // points away from the solid, halfway between its faces
    double halfAngle; // 0 for the rim of a sheet, nearly a right angle on a curved surface
};

// Returns the wedge whose edge runs through a point, if it juts into `room` metres of free air.
std::optional<Wedge> exposedWedge(const Level& level, const Obstacles& obstacles, const Vec3& point,
                                  const Vec3& along, double room);

// Tells whether a path that bends on an edge goes through a crack. The end of an edge, where it
// meets another surface, is not a crack. Many paths bend at the same few places, so the
// cross-sections are cached. The cache changes no result.
class CrackDetector {
public:
    // `outward` is the path's free side, and `width` the narrowest gap that is not a crack.
    bool inCrack(const Level& level, const Obstacles& obstacles, const Edge& edge, double t,
                 const Vec3& outward, double width);

private:
    Slice slice_;
    Memo<std::uint64_t, 1U << 14U> sectors_;
};

} // namespace earshot::detail
