// The gaps beside doors that stand ajar, as a search sees them. Without these, it would take a door
// that has only just opened for the best way.
#pragma once

#include "paths/graph/edge_graph.h"

namespace earshot::detail {

// At one node. A door is taken to be the box round its mesh.
struct DoorGap {
    float decibels = 0; // that a way through it loses
    float angle = 0;    // of its far side, round the node's edge

    // For a way whose legs are at these angles.
    float lossBetween(float in, float out) const {
        return (in < angle) != (out < angle) ? decibels : 0;
    }
};

// Sets the gaps between a door and the level's nodes beside it, and those at the door's own `rim`,
// whose first is node number `firstOfRim`. `gaps` is by node.
void addDoorGaps(const Body& door, const EdgeGraph& fixed, std::span<const EdgeNode> rim,
                 std::uint32_t firstOfRim, std::span<DoorGap> gaps);

} // namespace earshot::detail
