// One search of the edge graph from a listener, which all its sources share. It is Dijkstra's, with
// two additions. Each node keeps, beside its shortest way, the rivals that arrive from other
// directions and are not much longer. And a way that an edge does not hold cuts that corner, as in
// Lazy Theta* (Nash, Koenig and Tovey, 2010), so that legs can be longer than any arc.
#pragma once

#include "base/bucket_queue.h"
#include "base/memo.h"
#include "paths/search/search_graph.h"
#include "paths/search/visible_nodes.h"

namespace earshot::detail {

// A rival counts for nothing once it is this many metres longer for each unit between the
// directions.
inline constexpr float widestLengthMargin = 1.2F;

// The least `exactWithin` that is used: in so short a way, a little is much.
inline constexpr double alwaysExactWithin = 10;

struct SearchScope {
    Vec3 origin{0};
    double reach = infinity;     // metres along a way
    std::optional<Bounds> goals; // makes a search with rivals an A* towards these
    bool rivals = true;
    bool heard = true; // if not, only lengths are wanted, and narrow openings need no other way
    // Metres along a way. Beyond them, a way that its edge does not hold goes on only by the sparse
    // arcs. That saves most of the work, and may leave a way a little too long.
    double exactWithin = infinity;
    // The length that the loss of a door at 1 kHz, or of a narrow opening, counts as. At 0, doors
    // are not there at all.
    float metresPerDecibel = 0;
    // It stops once it has settled this many labels, and all that cost up to `leastReach`.
    std::size_t mostLabels = ~std::size_t{0};
    double leastReach = 0;
};

class ShortestPathTree {
public:
    static constexpr std::uint32_t none = ~0U;
    // Metres. Nodes only sample their edges, so lengths in the graph can be off by about this much.
    static constexpr float error = 0.25F;
    // Metres. No rival costs more than the best way by this much.
    static constexpr float window = 2 * widestLengthMargin + error;

    // One way from a node to the origin.
    struct Label {
        float cost = 0; // its length, and what its losses count as
        float length = 0;
        float angle = 0; // at its node, of the leg towards the origin
        std::uint32_t node = 0;
        std::uint32_t parent = none; // a label
        std::uint32_t lastLeg = 0;   // which way it reaches the origin
        std::uint32_t signature = 0; // of the edges on its way, once it is settled
        bool taut = true;            // the node before it holds it, or nearly does
        bool slack = false;          // the node before it does not quite hold it
        bool doubledBack = false;    // at the origin's end, so it is no rival
        bool settled = false;
        float gapPaid = 0; // decibels, for a door or a gap just before its node
    };
    struct LastLeg {
        Vec3 from;
        Vec3f direction; // from the origin
        Vec3f along;     // its edge
        Vec3f bearing;   // the direction, seen along that edge
        std::uint32_t line;
    };

    ShortestPathTree(const SearchGraph& graph, const SearchScope& scope);
    // Once. `starts` are the nodes that the origin sees.
    Steps run(std::span<const SeenNode> starts);

    const SearchGraph& graph() const { return graph_; }
    bool weighsLosses() const { return scope_.metresPerDecibel > 0; }
    bool weighsDoors() const { return weighsLosses() && graph_.hasDoors(); }
    // Whether some way of it passes a door that it weighs, or a narrow opening.
    bool hasLosses() const { return hasLosses_; }
    // Every way that costs less than this has been found.
    float completeBelow() const { return completeBelow_; }
    bool complete() const { return std::isinf(completeBelow_); }

    float leastCost(std::uint32_t node) const { return costs_[node]; }
    // A node's labels are `labelCount` in a row. One that was discarded has an infinite cost.
    std::uint32_t firstLabel(std::uint32_t node) const { return reached_[node].first; }
    std::uint32_t labelCount(std::uint32_t node) const { return reached_[node].count; }
    std::uint32_t bestLabel(std::uint32_t node) const; // of a node that it has reached
    const Label& label(std::uint32_t index) const { return labels_[index]; }
    const LastLeg& lastLeg(const Label& label) const { return lastLegs_[label.lastLeg]; }
    // How differently two labels arrive: the distance between their directions.
    float difference(const Label& a, const Label& b) const;

    // What doors add to the cost of a leg: infinite if one is opaque, or a moving body is across
    // it.
    float legCost(const Vec3& from, const Vec3& to) const;
    // What a narrow opening adds to a way that goes on from a label's node at an angle.
    float gapCost(const Label& label, float angle) const;
    // The share of the energy at 1 kHz that a way's doors and openings pass.
    float passedBy(float cost, float length) const {
        return weighsLosses() ? std::pow(10.F, (length - cost) / (10 * scope_.metresPerDecibel))
                              : 1;
    }

private:
    struct Reached {
        std::uint32_t first = none;
        std::uint32_t count = 0;
        std::uint32_t wayIn = 0; // the line of its cheapest label's last leg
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
    Memo<float, 4096> legCosts_; // a node's rivals mostly go on by the same arcs
};

} // namespace earshot::detail
