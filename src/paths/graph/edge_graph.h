// Nodes on the level's edges, and an arc between each two that a shortest path could join.
#pragma once

#include "paths/graph/sparse_arcs.h"

namespace earshot::detail {

// The nodes in one cube of space. Its first few, the landmarks, are joined to far cubes too.
struct NodeCell {
    static constexpr double size = 6.4;

    Vec3 centre{0};
    Vector<std::uint32_t> nodes;
    // From the centre to each node's point, and to its position(), so that a look round need read
    // few of the nodes.
    Vector<Vec3f> offsets;
    Vector<Vec3f> sightOffsets;
    std::size_t landmarks = 0;

    void add(std::uint32_t index, const EdgeNode& node) {
        nodes.push_back(index);
        offsets.emplace_back(node.point - centre);
        sightOffsets.emplace_back(node.position() - centre);
    }
};

// How far to look from a point, counted in nodes, so that cost does not depend on the detail.
struct Reach {
    std::size_t nodes;
    std::size_t landmarks;
    // However dense it is, the cells whose centres are within this many sizes of one are in reach.
    double cells = 1.05;
};

// Visits cells, nearest first, with whether all their nodes are in reach or only the landmarks.
void forCellsInReach(std::span<const NodeCell> cells, const Vec3& point, Reach reach,
                     Vector<std::uint64_t>& scratch, FunctionRef<void(std::uint32_t, bool)> visit);

// Immutable. A node keeps its index from one graph to the next, until its cell is found again.
struct EdgeGraph {
    // Where nodes have come or gone, or the level has changed, in the latest graphs.
    class History {
    public:
        History();
        void add(Vector<Bounds> revised);
        std::uint64_t revision() const { return revision_; }
        // True also if that revision is forgotten, or is not an earlier one of this graph.
        bool touchesSince(std::uint64_t earlier, const Bounds& region) const;

    private:
        std::uint64_t revision_;
        Vector<std::shared_ptr<const Vector<Bounds>>> revised_; // newest last
    };

    // Where the graph may lack a way that the voxels have.
    struct Coverage {
        double radius = infinity; // metres from a listener within which no cell is missing
        bool cut =
            false; // it stops short of a path's reach, since it has all the nodes that it may
        bool linked = false;         // every cell has its arcs
        bool hills = false;          // there is open ground that could hide something
        std::size_t size = 0;        // its nodes, and a little for each cell: what its limit counts
        std::uint32_t fullCells = 0; // that had more nodes than they could keep
    };

    Vector<EdgeNode> nodes;
    Vector<NodeCell> cells;
    BoundsTree cellTree;               // of the cells that have nodes
    Vector<std::span<const Arc>> arcs; // by node
    Vector<std::shared_ptr<const Vector<Arc>>> arcOwners;
    std::shared_ptr<const SparseArcs> sparseArcs; // null if there are no nodes
    std::uint32_t liveNodes = 0;
    History history;
    Coverage coverage;
};

} // namespace earshot::detail
