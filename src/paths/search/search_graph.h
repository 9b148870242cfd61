// The graph that one search runs on: the level's edge graph, plus the nodes of doors and large
// moving bodies placed at their current poses. The graph is immutable once built.
#pragma once

#include "paths/search/door_gaps.h"
#include "paths/search/path_context.h"

namespace earshot::detail {

class SearchGraph {
public:
    // Arcs in order of angle. `offset` is added to each one's `to`.
    struct Arcs {
        std::span<const Arc> list;
        std::uint32_t offset = 0;
    };

    explicit SearchGraph(const PathContext& context)
        : level_(context.level), fixed_(context.nav.graph), meshGraphs_(context.nav.meshGraphs),
          layers_(context.settings.layers) {}
    // Adds the doors and moving bodies that overlap `region`. Only doors in `doorRegion` get nodes.
    Steps build(Bounds region, Bounds doorRegion);

    // Returns false if a door or moving body in the region has many faces and no cached graph.
    static bool isQuickToBuild(const PathContext& context, const Bounds& region);

    const Level& level() const { return *level_; }
    std::uint32_t layers() const { return layers_; }
    const EdgeGraph& fixed() const { return *fixed_; }
    bool hasDoors() const { return hasDoors_; }

    bool hasMovers() const { return hasMovers_; }

    // The level's own nodes are numbered first, then those of moving bodies, then those of doors.
    std::uint32_t fixedCount() const { return static_cast<std::uint32_t>(fixed_->nodes.size()); }
    std::uint32_t countWithoutDoors() const { return fixedCount() + solidCount_; }
    std::uint32_t count() const {
        return fixedCount() + static_cast<std::uint32_t>(placed_.size());
    }
    const EdgeNode& node(std::uint32_t index) const {
        return index < fixed_->nodes.size() ? fixed_->nodes[index] : placed_[index - fixedCount()];
    }
    // Returns whichever loses more: the node's own gap, or the gap between the node and a door.
    NodeGap gap(std::uint32_t index) const {
        const NodeGap& own = node(index).gap;
        return !doorGaps_.empty() && doorGaps_[index].decibels > own.decibels ? doorGaps_[index]
                                                                              : own;
    }
    std::span<const NodeCell> placedCells() const { return cells_; }

    // The node's arcs within its own graph, which is the level's or one body's.
    Arcs ownArcs(std::uint32_t index) const {
        return index < fixed_->nodes.size() ? Arcs{fixed_->arcs[index]}
                                            : ownArcs_[index - fixedCount()];
    }
    // Like ownArcs(), but a node of the level's graph gives only its SparseArcs.
    Arcs sparseArcs(std::uint32_t index) const {
        return index < fixed_->nodes.size() ? Arcs{fixed_->sparseArcs->of(index)}
                                            : ownArcs_[index - fixedCount()];
    }
    // The node's arcs to other graphs, and a door node's arcs.
    Arcs crossArcs(std::uint32_t index) const {
        if (crossArcs_.empty()) {
            return {};
        }
        return {
            std::span(crossArcs_)
                .subspan(firstCrossArc_[index], firstCrossArc_[index + 1] - firstCrossArc_[index])};
    }

private:
    struct CrossArc {
        std::uint32_t from;
        Arc arc;
    };

    void place(const Body& body, Role role, const std::shared_ptr<const EdgeGraph>& graph);
    bool isExposed(const Body& body, const EdgeNode& node) const;
    std::size_t link(std::uint32_t cell, Vector<CrossArc>& arcs,
                     Vector<std::uint64_t>& scratch) const;
    void buildAdjacency(const Vector<CrossArc>& arcs);

    std::shared_ptr<const Level> level_;
    std::shared_ptr<const EdgeGraph> fixed_;
    std::shared_ptr<MeshGraphs> meshGraphs_;
    std::uint32_t layers_;
    bool hasDoors_ = false;

    bool hasMovers_ = false;

    Vector<std::shared_ptr<const EdgeGraph>> linkedGraphs_; // keeps ownArcs_ alive
    Vector<EdgeNode> placed_;
    std::uint32_t solidCount_ = 0;
    Vector<NodeGap> doorGaps_; // by node; empty with no doors
    Vector<Arcs> ownArcs_;
    Vector<NodeCell> cells_;
    Vector<ObjectId> linkedBodyOfCell_; // 0 if the cell's nodes have no arcs of their own
    Vector<std::uint32_t> firstCrossArc_;
    Vector<Arc> crossArcs_;
};

} // namespace earshot::detail
