// Tells the search how much sound is lost in the narrow gap beside a door that is ajar. Without
// this loss, the search would treat a barely open door as the best path.
#pragma once

#include "paths/graph/edge_graph.h"

namespace earshot::detail {

// Sets `gaps`, which is indexed by node, for the level's nodes beside a door and for the nodes on
// the door's `rim`. The rim's first node has index `firstOfRim`. The door is approximated by its
// mesh's bounding box.
void addDoorGaps(const Body& door, const EdgeGraph& fixed, std::span<const EdgeNode> rim,
                 std::uint32_t firstOfRim, std::span<NodeGap> gaps);

} // namespace earshot::detail
