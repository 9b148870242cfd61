#pragma once

#include "viewer/surfaces.h"

namespace earshot::viewer {

// An upright rectangle, from the foot of one jamb to the foot of the other.
struct Doorway {
    Place from, to;
    std::optional<double> height; // nothing if it is open above
};

// The narrowest gap between walls beside a clicked floor or jamb, if a door could fill it.
std::optional<Doorway> findDoorway(const Workbench& bench, const Hit& clicked);

} // namespace earshot::viewer
