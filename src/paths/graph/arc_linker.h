// Stores a GraphBuilder's editable nodes, and joins nodes of nearby cells with arcs by casting
// rays. Snapshots share the lists of arcs that have not changed.
#pragma once

#include "base/steps.h"
#include "paths/graph/edge_graph.h"

namespace earshot::detail {

class ArcLinker {
public:
    explicit ArcLinker(std::uint32_t layers) : layers_(layers) {}

    // The first `landmarks` nodes are the cell's landmarks. The cell has no arcs until link().
    std::uint32_t addCell(const Vec3& centre, std::span<const EdgeNode> nodes,
                          std::size_t landmarks);
    void removeCell(std::uint32_t cell);
    const NodeCell& cell(std::uint32_t index) const { return cells_[index]; }
    std::size_t cellCount() const { return cells_.size() - freeCells_.size(); }

    // Joins a cell's nodes to nearby nodes. Adds the cost to `work`, in units of about one ray.
    Steps link(const Level& level, std::uint32_t cell, std::size_t& work);
    // Retests each pair of nodes whose line passes through `change`. Adds to `work` as link() does.
    Steps retest(const Level& level, Bounds change, std::size_t& work);

    void copyInto(EdgeGraph& graph);

private:
    // A cell whose nodes have been tested against another cell's. Unless `whole` is set, only the
    // landmarks were tested.
    struct Partner {
        std::uint32_t cell;
        bool whole;
        bool landmarksDone = false; // used only during link()
    };
    struct ArcList {
        std::shared_ptr<Vector<Arc>> arcs; // null if there are none
        bool shared = false;               // a snapshot shares the list, so copy it before a change
    };

    Vector<Arc>& editArcs(std::uint32_t node);
    template <class Drop> void dropArcs(std::uint32_t node, const Drop& drop);
    // Tests the node at index `place` in a cell against the partners' nodes, and adds the clear
    // arcs. Only legs that `wanted` accepts are tested. Returns the cost in rays.
    template <class Wanted>
    std::size_t linkNode(const Level& level, std::uint32_t cell, std::size_t place,
                         std::span<const Partner> partners, const Wanted& wanted);
    void notePartner(std::uint32_t owner, std::uint32_t cell, bool whole);

    std::uint32_t layers_;
    Vector<EdgeNode> nodes_;
    Vector<ArcList> arcs_;                         // by node
    std::shared_ptr<const SparseArcs> sparseArcs_; // those of the last snapshot
    Vector<std::uint32_t> freeNodes_;
    Vector<NodeCell> cells_;
    Vector<Vector<Partner>> partners_; // by cell
    Vector<std::uint32_t> freeCells_;
    Vector<std::uint64_t> scratch_;
};

} // namespace earshot::detail
