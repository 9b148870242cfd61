#pragma once

#include "geometry/level.h"

namespace earshot::detail {

// A point that may go along with a body, as one aboard a ship does.
struct CarriedPoint {
    Vec3 world{0};        // where it was when this was made
    ObjectId carrier = 0; // 0: none
    Vec3 local{0};        // in the carrier's mesh

    static CarriedPoint on(const Body* body, const Vec3& point) {
        return body != nullptr ? CarriedPoint{point, body->id, body->toMesh(point)}
                               : CarriedPoint{point};
    }

    // Where it is in another version of the level, earlier or later.
    Vec3 in(const Level& level) const {
        constexpr double rounding = 1e-7; // metres; a carrier that has not moved moves nothing
        const Body* body = carrier != 0 ? level.find(carrier) : nullptr;
        const Vec3 there = body != nullptr ? body->fromMesh(local) : world;
        return lengthSquared(there - world) > rounding * rounding ? there : world;
    }
};

} // namespace earshot::detail
