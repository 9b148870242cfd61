// How the routes of one sound share it. A longer route counts for less the more it is longer, and
// the nearer its direction is to the shorter one's, so no route takes over with a jump.
#pragma once

#include "routes/field.h"
#include "routes/route.h"

namespace earshot::detail {

// A route as its rivals see it.
struct Contender {
    float length;
    Vec3f arrival;
    float passed; // by its doors, at 1 kHz

    static Contender of(const Route& route) {
        return {route.length(), route.arrival(), route.passed()[kilohertzBand]};
    }
    bool sameAs(const Contender& other) const {
        return std::abs(length - other.length) < 0.003F &&
               glm::distance(arrival, other.arrival) < 0.03F;
    }
};

// How much longer than a route its rival may be, for each unit between their directions. It is 0
// in line of sight, so that rivals grow from nothing as sight is lost.
inline float rivalryOf(float detour) {
    return detour > 0 ? widestRivalry * std::sqrt(detour / (detour + 1)) : 0;
}

// Sets each route's weight, and gives the index of the main one, or none if none is live.
std::optional<std::size_t> weigh(std::span<Route> routes, double distance);

// Whether some route leaves the contender nothing now, nor is likely to before the next search.
bool outclassed(const Contender& contender, std::span<const Route> routes, double distance,
                bool sourceMoves);

} // namespace earshot::detail
