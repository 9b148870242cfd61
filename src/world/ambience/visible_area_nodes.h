// The nodes of the edge graph that see a part of an area that sounds: "area nodes" for short. Every
// way from the area passes one, or a node near one. They do not depend on the listener, so they are
// kept, and a listener deep in a building does not test the same nodes at every search.
#pragma once

#include "paths/graph/edge_graph.h"
#include "world/ambience/area_view.h"

namespace earshot::detail {

class VisibleAreaNodes {
public:
    static bool seesArea(AreaView& view, const EdgeNode& node);

    // Those of one cell. `mapped` sees only what the graph was made from.
    std::span<const std::uint32_t> of(const EdgeGraph& graph, std::uint32_t cell, AreaView& mapped);
    // For when the area has changed, or what counts as an obstacle.
    void forget() { cells_.clear(); }

private:
    struct Cell {
        Vec3 centre{0};
        std::optional<std::uint64_t> revision; // of the latest graph that it is known to hold for
        Vector<std::uint32_t> nodes;
    };

    Vector<Cell> cells_; // as in the graph
};

} // namespace earshot::detail
