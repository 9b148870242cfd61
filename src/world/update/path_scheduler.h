// Decides how much work each pair's paths get in an update. Loud pairs get all that they want, and
// quiet ones share an allowance, so that cost follows what can be heard. Work is counted in units
// of about one ray, never in seconds, so results do not depend on the machine or its threads.
#pragma once

#include "world/update/budget.h"

namespace earshot::detail {

class PathScheduler {
public:
    struct Deferred {
        std::uint32_t follows = 0;
        std::uint32_t searches = 0;
    };

    // Sets each pair's pathPlan. `routed` counts the pairs with paths, those at rest included.
    Deferred share(const UpdateContext& context, std::span<PairWork* const> works,
                   std::uint32_t routed);

private:
    Budget follows_;
    Budget urgentSearches_;
    Budget searches_;
};

} // namespace earshot::detail
