// Pairs up the faces that a segment hits in one body, to find the solids and sheets that it
// crosses. A solid is a front face and a later back face. A sheet is a surface with no thickness.
#pragma once

#include "geometry/face_hits.h"

namespace earshot::detail {

// Levels and positions are full of round numbers, so rays often run exactly along a seam or a
// floor. This shifts a segment by a twentieth of a millimetre, upwards and off every axis.
inline Segment offSeams(const Vec3& from, const Vec3& to) {
    const Vec3 nudge(1.73e-5, 3.71e-5, 2.59e-5);
    return {from + nudge, to + nudge};
}

// Metres. Two faces that face each other across no more than this count as a wall that was exported
// inside out, at whatever angle a ray meets them. Faces further apart are the sides of a room.
inline constexpr double thickestInsideOutWall = 0.5;

// One solid or sheet that a segment crosses. It has no initialisers, so arrays of it cost nothing
// to set up.
struct Crossing {
    const Body* body;
    float along;          // where it begins: 0 at the segment's start, 1 at its end
    float depth;          // metres through it; 0 for a sheet
    std::uint16_t inSlot; // if the two sides differ, the greater loss counts
    std::uint16_t outSlot;
    std::uint32_t inFace; // the same as `outFace` for a lone sheet
    std::uint32_t outFace;
    std::uint32_t times; // how many identical crossings this one stands for

    // The gains and the obstruction value of the crossing. Both allow for a door's openness.
    Bands gains() const;
    float value() const;
    bool passable() const {
        return body->roles[inSlot] == Role::passable && body->roles[outSlot] == Role::passable;
    }
};

using VisitCrossing = FunctionRef<void(const Crossing&)>;

// Visits the crossings in no set order. With `occluders`, it may merge identical crossings into one
// visit. It may also find that the ray is silent, fill in `occluders`, and return true at once.
bool forCrossings(const Body& body, const Segment& segment, OccluderCache* occluders,
                  VisitCrossing visit);
// Visits the crossings as if the body had only its passable faces.
void forPassableCrossings(const Body& body, const Segment& segment, VisitCrossing visit);

} // namespace earshot::detail
