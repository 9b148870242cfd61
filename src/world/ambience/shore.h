// An area's shore: the nodes of the edge graph that see a part of it that sounds. Every way from
// the area passes one, or a node near one. It does not depend on the listener, so it is kept, and a
// listener deep in a building does not test the same nodes at every look.
#pragma once

#include "paths/graph/edge_graph.h"
#include "world/ambience/area_view.h"

namespace earshot::detail {

class Shore {
public:
    static bool holds(AreaView& view, const EdgeNode& node);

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
