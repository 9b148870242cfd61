#pragma once

#include "paths/search/endpoint.h"
#include "paths/search/search_snapshot.h"
#include "voxels/flood.h"

namespace earshot::detail {

// The end that searches start from, as the far ends see it. A listener keeps one up to date, and a
// query makes one for itself.
struct SearchOrigin {
    Endpoint endpoint;
    // It is the sound, and the far ends are the ears that hear it.
    bool isSound = false;

    // Each is null until a search from here has finished. A trail is a clear way from where that
    // search began to near the endpoint's place now.
    std::shared_ptr<const SearchSnapshot> snapshot;
    std::shared_ptr<const Flood> flood;
    std::span<const CarriedPoint> trailFromSnapshot;
    std::span<const CarriedPoint> trailFromFlood;

    // These rise whenever it moves, gets a new flood, or gets either kind of search.
    std::uint64_t moves = 0;
    std::uint64_t floods = 0;
    std::uint64_t searches = 0;
    std::uint64_t changes() const { return moves + searches; }

    // Both searches are from where it is now, in full, and of the newest maps.
    bool searchedHere = false;
    // The same, and no door or large moving thing in range has changed since.
    bool upToDate = false;
    // When anything in range that a search sees last changed, and when the maps there last did.
    double changedAt = -infinity;
    double mapsChangedAt = -infinity;
    // When it last moved, other than with its carrier, and when that was through a surface.
    double movedAt = -infinity;
    double crossedAt = -infinity;
    double searchPeriod = 0; // seconds
};

} // namespace earshot::detail
