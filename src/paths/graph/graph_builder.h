// Keeps the edge graph in step with the level, a cell at a time, outward from the listeners. For
// one thread at a time. After an exception it must be made anew.
#pragma once

#include "paths/graph/arc_linker.h"
#include "paths/graph/edge_finder.h"
#include "voxels/air_tree.h"

namespace earshot::detail {

// The most that progress is said to be while any work is left.
inline constexpr float nearlyDone = 0.99F;

struct GraphSettings {
    std::uint32_t layers = ~0U;
    std::optional<Bounds> volume;
    double crackWidth = 0.05;
    std::size_t memoryBudget = ~std::size_t{0}; // bytes
    std::size_t mostNodesInCell = 160;          // the strongest are kept
    bool linked = true;                         // if not, the graph has no arcs
};

class GraphBuilder {
public:
    // A node, its arcs, and its labels in the searches that are alive at once.
    static constexpr std::size_t bytesPerNode = 2400;

    // The work that one update() may do, each unit about a ray's worth.
    struct Allowance {
        std::size_t forNewCells = ~std::size_t{0};
        std::size_t forEdits = ~std::size_t{0};
    };

    explicit GraphBuilder(const GraphSettings& settings)
        : settings_(settings), linker_(settings.layers) {}

    void invalidate(const Bounds& edit) { invalidate(root_, {}, edit); }
    // Finds the nodes of the cells that are new or edited, nearest first, and joins them up. Drops
    // the cells that are no longer among the nearest.
    Steps update(const Level& level, const MapFocus& focus, Allowance allowance);

    // These three describe the last update.
    bool hasNewCellsLeft() const { return newCellsLeft_; }
    bool hasEditsLeft() const { return editsLeft_; }
    float progress() const;

    // Null if nothing has changed since the last one.
    std::shared_ptr<const EdgeGraph> takeSnapshot();

private:
    static constexpr std::uint32_t none = ~0U;

    // A cube of an octree whose smallest cubes are the cells.
    struct Region {
        enum class Kind : std::uint8_t { unknown, empty, branch, cell };
        Kind kind = Kind::unknown;
        bool stale = false;        // the level has changed here
        bool hilly = false;        // open ground, which gets no nodes, but is not flat
        std::uint32_t cell = none; // if it has any nodes
        Vector<Region> children;
    };
    struct Pass;

    void invalidate(Region& region, const AirCell& cube, const Bounds& edit);
    Steps findNodes(Pass& pass);
    void visitCell(Pass& pass, Region& region, const Bounds& bounds);
    void findNodesIn(Pass& pass, Region& region, const Bounds& bounds);
    void release(Region& region, const AirCell& cube);

    GraphSettings settings_;
    Region root_;
    ArcLinker linker_;
    Vector<Bounds> edits_;           // whose arcs are yet to be tested again
    Vector<std::uint32_t> unlinked_; // cells
    Vector<Bounds> revised_;         // since the last snapshot
    EdgeGraph::History history_;
    EdgeGraph::Coverage coverage_;
    bool changed_ = true;
    bool newCellsLeft_ = true;
    bool editsLeft_ = false;
};

} // namespace earshot::detail
