// Finds the loudest parts of an area in the listener's standing search. The gates worth trying are
// the nodes that the listener sees, and those on the ways to the area's shore. They are tried from
// the most promising down, until none can matter.
#pragma once

#include "paths/search/search_snapshot.h"
#include "world/ambience/gate.h"
#include "world/ambience/shore.h"

namespace earshot::detail {

// How much a part counts towards the direction, from 1 for the loudest to 0. The nearer the loudest
// is to the `ideal`, the less may another fall short of it, so rivals grow from nothing.
float rivalWeight(float loudness, float loudest, float ideal);
// The same, from 0 for a part that arrives by the way of the loudest to 1 for one well apart.
float apartWeight(const Vec3& arrival, const Vec3& loudestArrival);

// Working memory for one thread.
class PartFinder {
public:
    struct Found {
        AreaPart part;
        std::optional<Gate> gate; // if the part moves with the listener, to stay in sight
    };
    struct Result {
        std::span<const Found> parts; // the loudest, and its strongest rival; until the next call
        bool complete;                // if not, it left some of the shore for another look
    };

    // `snapshot` may be null. With `hurried`, it limits the rays that it spends on a new shore.
    // The `known` parts stand unless it finds better.
    Result find(AreaView& view, const SearchSnapshot* snapshot, Shore& shore,
                std::span<const Found> known, bool hurried);

private:
    struct Candidate {
        float promise; // about the most that its part's loudness can be
        Gate::Kind kind;
        const ShortestPathTree* tree;
        std::uint32_t label;
    };

    void trySides(AreaView& view);
    void gatherInSight(const AreaView& view, const SearchSnapshot& snapshot);
    bool gatherShore(AreaView& view, const SearchSnapshot& snapshot, Shore& shore, bool hurried);
    std::span<const std::uint32_t> placedShore(AreaView& view, const SearchSnapshot& snapshot,
                                               const NodeCell& cell);
    void gatherEaves(const AreaView& view, const ShortestPathTree& tree, std::uint32_t label);
    bool gatherWays(const AreaView& view, const SearchSnapshot& snapshot, std::uint32_t node);
    bool gather(const AreaView& view, const ShortestPathTree& tree, std::uint32_t label);
    Gate gateOf(const AreaView& view, const Candidate& candidate);
    void tryCandidates(AreaView& view);
    float leastFor(const Vec3& arrival) const;
    void add(const Found& found);
    void tryGate(AreaView& view, const Gate& gate, float least);
    std::span<const Found> choose();

    float ideal_ = 0;
    Vector<Found> found_; // the loudest first
    Vector<Candidate> candidates_;
    // By node, for the main tree and then the wide one: the look that last gathered it.
    std::array<Vector<std::uint32_t>, 2> gatheredIn_;
    const ShortestPathTree* main_ = nullptr;
    Vec3 origin_{0}; // of the search
    std::uint32_t look_ = 0;
    Vector<std::uint64_t> cells_;
    Vector<std::uint32_t> placed_;
    Vector<Rail> rails_;
    Vector<Vec3> bends_;
};

} // namespace earshot::detail
