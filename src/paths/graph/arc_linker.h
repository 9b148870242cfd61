// The editable nodes and arcs of a GraphBuilder. Snapshots share the arcs that have not changed.
#pragma once

#include "base/steps.h"
#include "paths/graph/edge_graph.h"

namespace earshot::detail {

class ArcLinker {
public:
    explicit ArcLinker(std::uint32_t layers) : layers_(layers) {}

    // The first `landmarks` nodes are the cell's landmarks. It has no arcs until link().
    std::uint32_t addCell(const Vec3& centre, std::span<const EdgeNode> nodes,
                          std::size_t landmarks);
    void removeCell(std::uint32_t cell);
    const NodeCell& cell(std::uint32_t index) const { return cells_[index]; }
    std::size_t cellCount() const { return cells_.size() - freeCells_.size(); }

    // These two add to `work`, in units of about a ray.
    // Joins a cell's nodes to those near it.
    Steps link(const Level& level, std::uint32_t cell, std::size_t& work);
    // Tests again each pair of linked nodes whose line passes a change.
    Steps retest(const Level& level, Bounds change, std::size_t& work);

    void copyInto(EdgeGraph& graph);

private:
    // A cell whose nodes have been tested against those of another: all, or only the landmarks.
    struct Partner {
        std::uint32_t cell;
        bool whole;
        bool landmarksDone = false; // only while it is being linked
    };
    struct ArcList {
        std::shared_ptr<Vector<Arc>> arcs; // null if there are none
        bool shared = false;               // with a snapshot, so it is copied before a change
    };

    Vector<Arc>& editArcs(std::uint32_t node);
    template <class Drop> void dropArcs(std::uint32_t node, const Drop& drop);
    // Tests the node at `place` in a cell against the partners' nodes, by the legs that `wanted`
    // holds.
    template <class Wanted>
    std::size_t linkNode(const Level& level, std::uint32_t cell, std::size_t place,
                         std::span<const Partner> partners, const Wanted& wanted);
    void notePartner(std::uint32_t owner, std::uint32_t cell, bool whole);

    std::uint32_t layers_;
    Vector<EdgeNode> nodes_;
    Vector<ArcList> arcs_;                         // by node
    std::shared_ptr<const SparseArcs> sparseArcs_; // of the last snapshot
    Vector<std::uint32_t> freeNodes_;
    Vector<NodeCell> cells_;
    Vector<Vector<Partner>> partners_; // by cell
    Vector<std::uint32_t> freeCells_;
    Vector<std::uint64_t> scratch_;
};

} // namespace earshot::detail
