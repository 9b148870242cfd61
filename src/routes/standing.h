#pragma once

#include "air/flood.h"
#include "routes/field.h"
#include "routes/frame.h"

namespace earshot::detail {

// A listener's standing search: all that its sources need to find their routes. Immutable.
struct Standing {
    // What an earlier search in the same scope has left, if anything.
    struct Earlier {
        std::shared_ptr<const Standing> search;
        bool floodServes = false;
    };

    // With `goals`, the search stops once it has reached them, or at `audibleWithin`, and keeps no
    // rivals.
    Standing(std::shared_ptr<const Atlas> maps, const Level& level, const RouteSettings& settings,
             const Vec3& from, const Earlier& earlier, std::span<const Vec3> goals,
             double audibleWithin);

    std::shared_ptr<const Atlas> atlas;
    Vec3 origin;
    std::shared_ptr<const Flood> flood;
    std::optional<Field> shortest;
    std::optional<Field> open; // only where there are doors
};

} // namespace earshot::detail
