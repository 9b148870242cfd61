// The end that searches start from, with their latest results. A listener keeps its origin up to
// date, and a query makes its own. The other end of each path, usually a source, is a "far end".
#pragma once

#include "paths/search/endpoint.h"
#include "paths/search/search_snapshot.h"
#include "voxels/flood.h"

namespace earshot::detail {

struct SearchOrigin {
    Endpoint endpoint;
    // Whether the origin emits the sound, and the far ends hear it.
    bool isSound = false;

    // Each search is null until it first finishes. A trail is a clear polyline from where that
    // search began to near the endpoint's current place.
    std::shared_ptr<const SearchSnapshot> snapshot;
    std::shared_ptr<const Flood> flood;
    std::span<const CarriedPoint> trailFromSnapshot;
    std::span<const CarriedPoint> trailFromFlood;

    // These count the origin's moves, its new floods, and its new searches of either kind.
    std::uint64_t moves = 0;
    std::uint64_t floods = 0;
    std::uint64_t searches = 0;
    std::uint64_t changes() const { return moves + searches; }

    // Whether both searches are full, use the newest maps, and start from the current place.
    bool searchedHere = false;
    // Whether searchedHere holds, and no door or large moving body in range has changed since.
    bool upToDate = false;
    // The times at which any obstacle in range, and the maps in range, last changed.
    double changedAt = -infinity;
    double mapsChangedAt = -infinity;
    // The times at which the origin last moved (not just with its carrier) and crossed a surface.
    double movedAt = -infinity;
    double crossedAt = -infinity;
    double searchPeriod = 0; // seconds
};

} // namespace earshot::detail
