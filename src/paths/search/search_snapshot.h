#pragma once

#include "paths/search/path_context.h"
#include "paths/search/shortest_path_tree.h"
#include "voxels/flood.h"

namespace earshot::detail {

// A listener's standing search: all that its sources need to find their paths. Immutable.
struct SearchSnapshot {
    // What an earlier search in the same scope has left, if anything.
    struct Earlier {
        std::shared_ptr<const SearchSnapshot> search;
        bool floodServes = false;
    };

    // With `goals`, the search stops once it has reached them, or at `audibleWithin`, and keeps no
    // rivals.
    SearchSnapshot(std::shared_ptr<const NavData> maps, const Level& level,
                   const PathSettings& settings, const Vec3& from, const Earlier& earlier,
                   std::span<const Vec3> goals, double audibleWithin);

    std::shared_ptr<const NavData> nav;
    Vec3 origin;
    std::shared_ptr<const Flood> flood;
    std::optional<ShortestPathTree> shortest;
    std::optional<ShortestPathTree> open; // only where there are doors
};

} // namespace earshot::detail
