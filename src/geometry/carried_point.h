// A point that may be attached to a moving body, such as a place aboard a ship. It is stored in the
// body's frame, so it can be found in any version of the level.
#pragma once

#include "geometry/level.h"

namespace earshot::detail {

struct CarriedPoint {
    Vec3 world{0};        // the position when this was made
    ObjectId carrier = 0; // the body that carries the point; 0: none
    Vec3 local{0};        // in the frame of the carrier's mesh

    static CarriedPoint on(const Body* body, const Vec3& point) {
        return body != nullptr ? CarriedPoint{point, body->id, body->toMesh(point)}
                               : CarriedPoint{point};
    }

    // The point's position in another version of the level, earlier or later.
    Vec3 in(const Level& level) const {
        constexpr double rounding = 1e-7; // metres; a smaller move is only rounding
        const Body* body = carrier != 0 ? level.find(carrier) : nullptr;
        const Vec3 there = body != nullptr ? body->fromMesh(local) : world;
        return lengthSquared(there - world) > rounding * rounding ? there : world;
    }
};

} // namespace earshot::detail
