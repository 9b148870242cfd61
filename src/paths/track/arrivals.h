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

// Gives a function from a way to its share of each band, scaled so that those of all the ways add
// up to 1. They fall short while a band fades to or from silence, and a band that has none at all
// borrows from the others.
template <class Ways, class ShareOf> auto normalisedShares(const Ways& ways, ShareOf shareOf) {
    const auto padded = [shareOf](const auto& way) {
        constexpr float borrowed = 1e-7F;
        return shareOf(way) + borrowed * sum(shareOf(way));
    };
    Bands total = 1e-30F;
    for (const auto& way : ways) {
        total = total + padded(way);
    }
    return [padded, scale = 1.F / total](const auto& way) { return padded(way) * scale; };
}

// Sets the arrivals of `hearing`, and what follows from them: dry, cone, heading and travelled.
void describeArrivals(const HeardParts& parts, std::span<const Path> paths, const HeardEnds& ends,
                      Hearing& hearing);

} // namespace earshot::detail
