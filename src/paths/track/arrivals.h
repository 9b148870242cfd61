// Divides a sound's energy among its arrivals: the straight line, and each path that is loud
// enough.
#pragma once

#include "paths/track/path.h"

namespace earshot::detail {

// A source as its listener sees it, in one update.
struct HeardEnds {
    const RoutedSource& source;
    float distance;  // metres between the positions that the host set
    Vec3f direction; // from the listener along the straight line
    float apart;     // metres between the paths' ends
    float moved;     // metres moved by both ends in this update
};

// Energies relative to the same source in the open, before its cone is applied.
struct HeardParts {
    Bands straight; // what passes the walls, and the part of a large source that is in sight
    Vec3f straightDirection;
    Bands around; // the total over all paths, which divide it by their `heard.share`
};

// Returns a function that gives a path's share of each band, normalised so that the shares of all
// the paths sum to 1. The raw shares sum to less while a band fades to or from silence. A band with
// no energy at all uses the shares of the other bands.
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

// Sets the arrivals of `hearing`, and the fields derived from them: dry, cone, heading, travelled.
void describeArrivals(const HeardParts& parts, std::span<const Path> paths, const HeardEnds& ends,
                      Hearing& hearing);

} // namespace earshot::detail
