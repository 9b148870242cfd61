// Keeps the edge graph up to date with the level, one cell at a time, outward from the listeners.
// Only one thread may use a builder at a time. After an exception, the builder must be recreated.
#pragma once

#include "paths/graph/arc_linker.h"
#include "paths/graph/edge_finder.h"
#include "voxels/air_tree.h"

namespace earshot::detail {

// The highest progress that is reported while any work remains.
inline constexpr float nearlyDone = 0.99F;

struct GraphSettings {
    std::uint32_t layers = ~0U;
    std::optional<Bounds> volume;
    double crackWidth = 0.05;
    std::size_t memoryBudget = ~std::size_t{0}; // bytes
    std::size_t mostNodesInCell = 160; // a full cell keeps the nodes with the highest weights
    bool linked = true;                // if not, the graph has no arcs
};

class GraphBuilder {
public:
    // The memory for a node, its arcs, and its labels in all the searches that are alive at once.
    static constexpr std::size_t bytesPerNode = 2400;

    // The work that one update() may do, in units of about one ray.
    struct Allowance {
        std::size_t forNewCells = ~std::size_t{0};
        std::size_t forEdits = ~std::size_t{0};
    };

    explicit GraphBuilder(const GraphSettings& settings)
        : settings_(settings), linker_(settings.layers) {}

    void invalidate(const Bounds& edit) { invalidate(root_, {}, edit); }
    // Finds and links the nodes of new or edited cells, nearest first. Drops the cells that are no
    // longer among the nearest.
    Steps update(const Level& level, const MapFocus& focus, Allowance allowance);

    // These three describe the last update.
    bool hasNewCellsLeft() const { return newCellsLeft_; }
    bool hasEditsLeft() const { return editsLeft_; }
    float progress() const;

    // Returns null if nothing has changed since the last snapshot.
    std::shared_ptr<const EdgeGraph> takeSnapshot();

private:
    static constexpr std::uint32_t none = ~0U;

    // A cube of an octree whose smallest cubes are the cells.
    struct Region {
        enum class Kind : std::uint8_t { unknown, empty, branch, cell };
        Kind kind = Kind::unknown;
        bool stale = false;        // the level has changed here
        bool hilly = false;        // open ground, which gets no nodes, but is not flat
        std::uint32_t cell = none; // the linker's index, or `none` if there are no nodes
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
    Vector<Bounds> edits_;           // changed regions whose arcs have not been retested yet
    Vector<std::uint32_t> unlinked_; // cells that have no arcs yet
    Vector<Bounds> revised_;         // regions changed since the last snapshot
    EdgeGraph::History history_;
    EdgeGraph::Coverage coverage_;
    bool changed_ = true;
    bool newCellsLeft_ = true;
    bool editsLeft_ = false;
};

} // namespace earshot::detail
