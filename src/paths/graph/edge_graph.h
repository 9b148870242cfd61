// The edge graph, a visibility graph of the level. Nodes lie on the edges that paths bend around,
// and arcs join the pairs of nodes that could be consecutive bends of a shortest path.
#pragma once

#include "paths/graph/sparse_arcs.h"

namespace earshot::detail {

// The nodes in one cube of space. The first few, the landmarks, are also joined to distant cells.
struct NodeCell {
    static constexpr double size = 6.4;

    Vec3 centre{0};
    Vector<std::uint32_t> nodes;
    // Offsets from the centre to each node's `point` and to its position(). They let a scan reject
    // most nodes without reading them.
    Vector<Vec3f> offsets;
    Vector<Vec3f> sightOffsets;
    std::size_t landmarks = 0;

    void add(std::uint32_t index, const EdgeNode& node) {
        nodes.push_back(index);
        offsets.emplace_back(node.point - centre);
        sightOffsets.emplace_back(node.position() - centre);
    }
};

// How far to look from a point. The limits count nodes, so the cost does not depend on the detail.
struct Reach {
    std::size_t nodes;
    std::size_t landmarks;
    // Cells whose centres are within this many cell sizes are in reach, however dense the nodes.
    double cells = 1.05;
};

// Calls visit(cell, whole), nearest first. If `whole` is false, only the landmarks are in reach.
void forCellsInReach(std::span<const NodeCell> cells, const Vec3& point, Reach reach,
                     Vector<std::uint64_t>& scratch, FunctionRef<void(std::uint32_t, bool)> visit);

// An immutable snapshot. A node keeps its index in later snapshots, until its cell is rebuilt.
struct EdgeGraph {
    // Records the regions in which the nodes or the level changed, for the latest few snapshots.
    class History {
    public:
        History();
        void add(Vector<Bounds> revised);
        std::uint64_t revision() const { return revision_; }
        // Also returns true if the revision is too old to be recorded, or belongs to another
        // history.
        bool touchesSince(std::uint64_t earlier, const Bounds& region) const;

    private:
        std::uint64_t revision_;
        Vector<std::shared_ptr<const Vector<Bounds>>> revised_; // newest last
    };

    // Describes how complete the graph is, since it may lack paths that the voxels have.
    struct Coverage {
        double radius = infinity;    // metres from a listener within which no cell is missing
        bool cut = false;            // the node limit stopped the graph short of the paths' reach
        bool linked = false;         // every cell has its arcs
        bool hills = false;          // some open ground has no nodes but may block sight
        std::size_t size = 0;        // the nodes plus a little per cell, which the limit bounds
        std::uint32_t fullCells = 0; // the number of cells that reached their node limit
    };

    Vector<EdgeNode> nodes;
    Vector<NodeCell> cells;
    BoundsTree cellTree;               // holds the cells that have nodes
    Vector<std::span<const Arc>> arcs; // by node
    Vector<std::shared_ptr<const Vector<Arc>>> arcOwners;
    std::shared_ptr<const SparseArcs> sparseArcs; // null if there are no nodes
    std::uint32_t liveNodes = 0;
    History history;
    Coverage coverage;
};

} // namespace earshot::detail
