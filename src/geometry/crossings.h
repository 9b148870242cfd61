// From the faces that a segment hits in one body to the solids and sheets that it crosses.
#pragma once

#include "geometry/face_hits.h"

namespace earshot::detail {

// Levels and positions are full of round numbers, so rays often run exactly along a seam or a
// floor. This moves one by a twentieth of a millimetre, upwards and in no round direction.
inline Segment offSeams(const Vec3& from, const Vec3& to) {
    const Vec3 nudge(1.73e-5, 3.71e-5, 2.59e-5);
    return {from + nudge, to + nudge};
}

// Metres. Two faces that look at each other across no more than this are taken for a wall that was
// exported inside out, at whatever slant a ray meets them. Across more, they are a room's sides.
inline constexpr double thickestInsideOutWall = 0.5;

// One solid or sheet. Plain data, so that arrays of it cost nothing to set up.
struct Crossing {
    const Body* body;
    float along;          // where it begins: 0 at the segment's start, 1 at its end
    float depth;          // metres through it; 0 for a sheet
    std::uint16_t inSlot; // where the two sides differ, the heavier counts
    std::uint16_t outSlot;
    std::uint32_t inFace; // the same as `outFace` for a lone sheet
    std::uint32_t outFace;
    std::uint32_t times; // it stands for this many that are alike but for their places

    // Both allow for a door's openness.
    Bands gains() const;
    float value() const;
    bool passable() const {
        return body->roles[inSlot] == Role::passable && body->roles[outSlot] == Role::passable;
    }
};

using VisitCrossing = FunctionRef<void(const Crossing&)>;

// Visits crossings in no set order. Given `occluders`, it may instead fill them in and return true,
// and may visit one crossing for several.
bool forCrossings(const Body& body, const Segment& segment, OccluderCache* occluders,
                  VisitCrossing visit);
// As if the body had only its passable faces.
void forPassableCrossings(const Body& body, const Segment& segment, VisitCrossing visit);

} // namespace earshot::detail
