// One search of the edge graph from a listener, which all its sources share. Each node keeps its
// shortest way, and the rivals that arrive from other directions and are not much longer.
#pragma once

#include "base/bucket_queue.h"
#include "base/memo.h"
#include "base/prefetch.h"
#include "paths/search/dynamic_edges.h"
#include "paths/search/visible_nodes.h"

namespace earshot::detail {

// A rival counts for nothing once it is this much longer for each unit between the directions.
inline constexpr float widestLengthMargin = 1.2F;

struct SearchScope {
    Vec3 origin{0};
    std::uint32_t layers = ~0U;
    double reach = infinity;
    std::optional<Bounds> goals; // makes it an A* towards these
    bool rivals = true;
};

class ShortestPathTree {
public:
    static constexpr std::uint32_t none = ~0U;
    // Nodes only sample their edges, so lengths in the graph can be off by about this much.
    static constexpr float error = 0.25F;
    static constexpr float window = 2 * widestLengthMargin + error;

    struct Label {
        float cost = 0;
        float length = 0;
        float angle = 0; // at its node, of the leg towards the origin
        std::uint32_t node = 0;
        std::uint32_t parent = none; // a label
        std::uint32_t lastLeg = 0;   // which way it reaches the origin
        std::uint32_t signature = 0; // of the edges on its way, once it is settled
        bool taut = true;            // the node before it holds it
        bool doubledBack = false;    // at the origin's end, so it is no rival
        bool settled = false;
    };
    struct LastLeg {
        Vec3 from;
        Vec3f direction; // from the origin
        Vec3f along;     // its edge
        Vec3f bearing;   // the direction, seen along that edge
        std::uint32_t line;
    };

    // `sight` is the origin's. `earlier`, if given, is of the same layers and doors.
    ShortestPathTree(const EdgeGraph& graph, const Level& level, const SearchScope& scope,
                     Doors doors, const VisibleNodes& sight, const ShortestPathTree* earlier);

    Doors doors() const { return doors_; }
    const EdgeNode& node(std::uint32_t index) const {
        return index < graph_.nodes.size() ? graph_.nodes[index]
                                           : dynamic_.nodes()[index - graph_.nodes.size()];
    }
    std::uint32_t nodeCount() const { return static_cast<std::uint32_t>(reached_.size()); }
    float leastCost(std::uint32_t index) const { return reached_[index].cost; }
    // A node's labels are `labelCount` in a row. One that was discarded has an infinite cost.
    std::uint32_t firstLabel(std::uint32_t index) const { return reached_[index].first; }
    std::uint32_t labelCount(std::uint32_t index) const { return reached_[index].count; }
    const Label& label(std::uint32_t index) const { return labels_[index]; }
    void prefetchLabels(std::uint32_t index) const {
        prefetch(&node(index), weighsDoors_ ? offsetof(EdgeNode, tangentLimit) : 0);
        prefetch(&labels_[reached_[index].first], reached_[index].count * sizeof(Label));
    }
    const LastLeg& lastLeg(const Label& label) const { return lastLegs_[label.lastLeg]; }

    // How differently two labels arrive: the distance between their directions.
    float difference(const Label& a, const Label& b) const;

private:
    struct Reached {
        float cost = std::numeric_limits<float>::infinity();
        std::uint32_t first = none;
        std::uint32_t wayIn = 0; // the line of its cheapest label's last leg
        std::uint32_t count = 0;
    };

    void prefetchFor(std::span<const std::uint32_t> bucket) const;
    void settle(const Level& level, std::uint32_t index);
    bool beaten(std::uint32_t index) const;
    void start(const Level& level, std::uint32_t index);
    void expand(const Level& level, std::uint32_t from, std::span<const Arc> arcs);
    std::uint32_t slotFor(const Label& label) const;
    float doorCostFor(const Level& level, const Label& label);
    void offer(const Level& level, Label label);

    const EdgeGraph& graph_;
    SearchScope scope_;
    Doors doors_;
    bool weighsDoors_;
    DynamicEdges dynamic_;
    Vector<Reached> reached_;
    Vector<Label> labels_;
    Vector<LastLeg> lastLegs_;
    BucketQueue open_;
    Memo<float, 4096> doorCosts_; // a node's rivals mostly go on by the same arcs
};

} // namespace earshot::detail
