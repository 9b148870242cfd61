// Shares a sound out among its arrivals: the straight line, and each path that is loud enough.
#pragma once

#include "paths/track/path.h"

namespace earshot::detail {

// A source as its listener sees it, in one update.
struct HeardEnds {
    const RoutedSource& source;
    float distance;  // between the true positions
    Vec3f direction; // of the straight line
    float apart;     // between the paths' ends
    float moved;     // metres, by both ends
};

// Energies, against the source's own in the open, with no cone.
struct HeardParts {
    Bands straight; // what passes the walls, and the part of a large source that is in sight
    Vec3f straightDirection;
    Bands around; // by all paths, which divide it by their `heard.share`
};

// Sets the arrivals of `hearing`, and what follows from them: dry, cone, heading and travelled.
void describeArrivals(const HeardParts& parts, std::span<const Path> paths, const HeardEnds& ends,
                      Hearing& hearing);

} // namespace earshot::detail
