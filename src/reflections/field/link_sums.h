// The solver's inner loops, compiled for each instruction set and chosen at run time.
#pragma once

#include "reflections/field/moments.h"
#include "reflections/zones/zone_graph.h"

namespace earshot::detail {

// Each adds to `sum` the moments of every link's zone, times the link's share.
struct LinkSums {
    void (*addAir)(std::span<const ZoneGraph::Air> links, const Moments* zones, Moments& sum);
    void (*addWalls)(std::span<const ZoneGraph::Wall> links, const Moments* zones, Moments& sum);
};

LinkSums fastestLinkSums();

} // namespace earshot::detail
