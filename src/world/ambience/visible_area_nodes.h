// Caches the *area nodes*: the nodes of the edge graph that see a sounding part of an area. Every
// path from the area passes through or near one. They do not depend on the listener, so a listener
// deep in a building need not test the same nodes at every search.
#pragma once

#include "paths/graph/edge_graph.h"
#include "world/ambience/area_view.h"

namespace earshot::detail {

class VisibleAreaNodes {
public:
    static bool seesArea(AreaView& view, const EdgeNode& node);

    // Returns the area nodes of one cell. `mapped` must see only the faces that the graph was made
    // from.
    std::span<const std::uint32_t> of(const EdgeGraph& graph, std::uint32_t cell, AreaView& mapped);
    // Call when the area or the set of obstacles has changed.
    void forget() { cells_.clear(); }

private:
    struct Cell {
        Vec3 centre{0};
        // The latest graph revision that `nodes` is valid for.
        std::optional<std::uint64_t> revision;
        Vector<std::uint32_t> nodes;
    };

    Vector<Cell> cells_; // parallel to the graph's cells
};

} // namespace earshot::detail
