// Keeps the edge graph in step with the level, a cell at a time. For one thread at a time.
#pragma once

#include "paths/graph/edge_graph.h"
#include "voxels/air_tree.h"

namespace earshot::detail {

class GraphBuilder {
public:
    // Forgets everything.
    void restart(const AirSettings& settings);
    // Finds the nodes again where the level has changed, and retests the arcs through there.
    void revise(const Level& level, std::span<const Bounds> changes);
    // Joins up waiting cells, nearest a focus first, until `rays` are spent or `stop` is set.
    void advance(const Level& level, std::span<const Vec3> foci, std::size_t rays,
                 const std::atomic<bool>& stop);

    bool finished() const { return waiting_.empty(); }
    float progress() const;
    std::shared_ptr<const EdgeGraph> snapshot();

private:
    struct Partner {
        std::uint32_t cell;
        bool whole;
    };

    Obstacles obstacles() const { return {.layers = layers_, .moving = false, .ignored = {}}; }
    void clearCells(const Bounds& region);
    void findNodes(const Level& level, const Bounds& region);
    void addCell(const Vec3& centre, Vector<EdgeNode>& found);
    void retestArcs(const Level& level, const Bounds& change);
    std::size_t linkCell(const Level& level, std::uint32_t cell);
    // Tests the pairs of nodes for which `wanted(indexInA, indexInB)` holds. Gives the rays cast.
    template <class Wanted>
    std::size_t linkPairs(const Level& level, std::uint32_t a, Partner b, const Wanted& wanted);

    std::uint32_t layers_ = ~0U;
    std::optional<Bounds> volume_;
    double crackWidth_ = 0;
    Vector<EdgeNode> nodes_;
    Vector<Vector<Arc>> arcs_;
    Vector<std::uint32_t> freeNodes_;
    Vector<NodeCell> cells_;
    Vector<Vector<Partner>> partners_; // by cell: those that its nodes have been tested against
    Vector<std::uint32_t> freeCells_;
    Vector<std::uint32_t> waiting_;
    Vector<std::uint64_t> scratch_;
    std::uint64_t revision_ = 0;
    Vector<Bounds> revised_;
};

} // namespace earshot::detail
