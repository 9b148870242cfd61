// Doors and moving objects are in neither the air nor the edge graph, which they would keep
// rebuilding. Each search lays their edges over the graph as they stand at that moment.
#pragma once

#include "paths/graph/edge_graph.h"

namespace earshot::detail {

// What a search does about doors and passable materials.
enum class Doors : std::uint8_t {
    ignore, // it finds the shortest ways
    weigh   // it counts their loss as extra length, and so finds the open ways
};

// The metres that doors add to a leg's cost: infinite if a moving object is across it.
float doorCostOf(const Level& level, std::uint32_t layers, Doors doors, const Vec3& from,
                 const Vec3& to);

class DynamicEdges {
public:
    // `earlier`, if given, is of the same layers and doors. It only saves time.
    DynamicEdges(const EdgeGraph& graph, const Level& level, std::uint32_t layers, Doors doors,
                 const Vec3& origin, const DynamicEdges* earlier);

    // Numbered on from the graph's own.
    std::span<const EdgeNode> nodes() const { return nodes_; }
    // Those that a node of either kind has on top of the graph's.
    std::span<const Arc> arcs(std::uint32_t node) const;

private:
    // The nodes on one body.
    struct Run {
        ObjectId body;
        std::size_t begin, end;
    };

    std::optional<std::span<const EdgeNode>> stillOn(const Body& body, const Level& level) const;
    void link(const EdgeGraph& graph, const Level& level, std::uint32_t layers);

    std::uint64_t levelVersion_;
    Vector<Run> runs_;
    Vector<EdgeNode> nodes_;
    HashMap<std::uint32_t, Vector<Arc>> arcs_;
};

} // namespace earshot::detail
