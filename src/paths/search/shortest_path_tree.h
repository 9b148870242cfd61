// One search of the edge graph from a listener, which all its sources share. The method is
// Dijkstra's algorithm with two additions. First, each node keeps its shortest path and also its
// rivals: paths that are not much longer, and reach the listener from other directions. Second, a
// path that does not wrap a node's edge cuts that corner, as in Lazy Theta* (Nash, Koenig and
// Tovey, 2010), so legs can be longer than any arc.
#pragma once

#include "base/bucket_queue.h"
#include "base/memo.h"
#include "paths/search/search_graph.h"
#include "paths/search/visible_nodes.h"

namespace earshot::detail {

// A rival is silent once it is longer than the best path by this many metres, times the distance
// between their unit directions of arrival.
inline constexpr float widestLengthMargin = 1.2F;

// The smallest `exactWithin` used, in metres. On a shorter path, even a small error is audible.
inline constexpr double alwaysExactWithin = 10;

struct SearchScope {
    Vec3 origin{0};
    double reach = infinity;     // metres along a path
    std::optional<Bounds> goals; // makes a search with rivals an A* towards these
    bool rivals = true;
    bool heard = true; // if false, only lengths matter, so no path need avoid a narrow opening
    // Beyond this many metres, a path that does not wrap a node's edge follows only the sparse
    // arcs. That saves most of the work, but may leave a path slightly too long.
    double exactWithin = infinity;
    // The metres that one decibel of loss counts as, for a door at 1 kHz or a narrow opening. At 0,
    // the search ignores doors.
    float metresPerDecibel = 0;
    // The search stops after settling this many labels, and all labels that cost up to
    // `leastReach`.
    std::size_t mostLabels = ~std::size_t{0};
    double leastReach = 0;
};

class ShortestPathTree {
public:
    static constexpr std::uint32_t none = ~0U;
    // Nodes only sample their edges, so lengths in the graph can be off by about this many metres.
    static constexpr float error = 0.25F;
    // A rival costs at most this many metres more than the best path.
    static constexpr float window = 2 * widestLengthMargin + error;

    // One path from a node to the origin.
    struct Label {
        float cost = 0; // metres: the length plus the penalty for doors and openings
        float length = 0;
        float angle = 0; // the angle around the node's edge of the leg towards the origin
        std::uint32_t node = 0;
        std::uint32_t parent = none; // the next label towards the origin
        std::uint32_t lastLeg = 0;   // an index into lastLegs_
        // A hash of the path's edges, complete once the label is settled.
        std::uint32_t signature = 0;
        bool nearlyWraps = true;  // the path wraps the parent's edge, within that node's tolerance
        bool wraps = true;        // it does so with no tolerance
        bool doubledBack = false; // the path doubles back near the origin, so it cannot be a rival
        bool settled = false;
        float gapPaid = 0; // decibels already paid for a door or gap just before this node
    };
    // The leg by which a path reaches the origin.
    struct LastLeg {
        Vec3 from;
        Vec3f direction; // from the origin
        Vec3f along;     // the direction of the node's edge
        Vec3f bearing;   // `direction`, projected perpendicular to that edge
        std::uint32_t line;
    };

    ShortestPathTree(const SearchGraph& graph, const SearchScope& scope);
    // Runs the search. Call this once. `starts` are the nodes that the origin sees.
    Steps run(std::span<const SeenNode> starts);

    const SearchGraph& graph() const { return graph_; }
    bool weighsLosses() const { return scope_.metresPerDecibel > 0; }
    bool weighsDoors() const { return weighsLosses() && graph_.hasDoors(); }
    // Whether any path in the tree passes a narrow opening, or a door that the tree charges for.
    bool hasLosses() const { return hasLosses_; }
    // Every path that costs less than this has been found.
    float completeBelow() const { return completeBelow_; }
    bool complete() const { return std::isinf(completeBelow_); }

    float leastCost(std::uint32_t node) const { return costs_[node]; }
    // A node's labels are consecutive. A discarded label has an infinite cost.
    std::uint32_t firstLabel(std::uint32_t node) const { return reached_[node].first; }
    std::uint32_t labelCount(std::uint32_t node) const { return reached_[node].count; }
    std::uint32_t bestLabel(std::uint32_t node) const; // the search must have reached the node
    const Label& label(std::uint32_t index) const { return labels_[index]; }
    const LastLeg& lastLeg(const Label& label) const { return lastLegs_[label.lastLeg]; }
    // Returns the distance between the unit directions in which two paths reach the origin.
    float difference(const Label& a, const Label& b) const;

    // Returns the metres that doors add to a leg's cost, or infinity if a moving body blocks the
    // leg.
    float legCost(const Vec3& from, const Vec3& to) const;
    // Returns the metres that a narrow opening adds to a path that leaves a label's node at
    // `angle`.
    float gapCost(const Label& label, float angle) const;
    // Returns the share of the energy at 1 kHz that passes a path's doors and openings.
    float passedBy(float cost, float length) const {
        return weighsLosses() ? std::pow(10.F, (length - cost) / (10 * scope_.metresPerDecibel))
                              : 1;
    }

private:
    struct Reached {
        std::uint32_t first = none;
        std::uint32_t count = 0;
        std::uint32_t wayIn = 0; // the EdgeNode::line of the cheapest label's last leg
    };

    bool stopsAt(std::size_t settled);
    void prefetchFor(const Label& label) const;
    void settle(std::uint32_t index);
    bool beaten(std::uint32_t index) const;
    void cutCorner(Label& label);
    std::uint32_t addLastLeg(const EdgeNode& node);
    void expand(std::uint32_t from);

    void charge(Label& label, float cost) const;
    void offerSole(Label label);
    std::uint32_t slotFor(const Label& label) const;
    float legCostOf(const Label& label) const;
    float sharedLegCostOf(const Label& label);
    void offer(Label label);

    const SearchGraph& graph_;
    SearchScope scope_;

    bool legsHaveCosts_;
    bool hasLosses_ = false;
    float completeBelow_ = std::numeric_limits<float>::infinity();
    Vector<float> costs_; // by node
    Vector<Reached> reached_;
    Vector<Label> labels_;
    Vector<LastLeg> lastLegs_;
    BucketQueue open_;
    Memo<float, 4096> legCosts_; // cached because a node's rivals mostly follow the same arcs
};

} // namespace earshot::detail
