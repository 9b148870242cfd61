// The gaps beside doors that stand ajar, as a search sees them. Without these, it would take a door
// that has only just opened for the best way.
#pragma once

#include "paths/graph/edge_graph.h"

namespace earshot::detail {

// Sets the gaps between a door and the level's nodes beside it, and those at the door's own `rim`,
// whose first is node number `firstOfRim`. `gaps` is by node. The door is taken to be the box round
// its mesh.
void addDoorGaps(const Body& door, const EdgeGraph& fixed, std::span<const EdgeNode> rim,
                 std::uint32_t firstOfRim, std::span<NodeGap> gaps);

} // namespace earshot::detail
