// The graph that one search runs on: the level's own, with the nodes of doors and of large moving
// bodies laid over it as they stand at that moment. Immutable once it is built.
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
    // Takes in the doors and moving bodies that overlap a region. Only the doors in `doorRegion`
    // get nodes.
    Steps build(Bounds region, Bounds doorRegion);

    // False if a door or a moving body there is large, and has yet to get its graph.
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
    // The narrower of a node's own gap and that beside a door.
    NodeGap gap(std::uint32_t index) const {
        const NodeGap& own = node(index).gap;
        return !doorGaps_.empty() && doorGaps_[index].decibels > own.decibels ? doorGaps_[index]
                                                                              : own;
    }
    std::span<const NodeCell> placedCells() const { return cells_; }

    // Within the level's graph, or within one body's.
    Arcs ownArcs(std::uint32_t index) const {
        return index < fixed_->nodes.size() ? Arcs{fixed_->arcs[index]}
                                            : ownArcs_[index - fixedCount()];
    }
    // The same, but only a few of them in the level's graph.
    Arcs sparseArcs(std::uint32_t index) const {
        return index < fixed_->nodes.size() ? Arcs{fixed_->sparseArcs->of(index)}
                                            : ownArcs_[index - fixedCount()];
    }
    // Between one and another.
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

    Vector<std::shared_ptr<const EdgeGraph>> linkedGraphs_; // that hold ownArcs_
    Vector<EdgeNode> placed_;
    std::uint32_t solidCount_ = 0;
    Vector<NodeGap> doorGaps_; // by node; empty with no doors
    Vector<Arcs> ownArcs_;
    Vector<NodeCell> cells_;
    Vector<ObjectId> linkedBodyOfCell_; // 0 if its nodes have no arcs of their own
    Vector<std::uint32_t> firstCrossArc_;
    Vector<Arc> crossArcs_;
};

} // namespace earshot::detail
