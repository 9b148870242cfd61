// Finds the loudest parts of an area, using the listener's latest search of the edge graph. The
// edges worth trying are at the nodes that the listener sees, and on the paths to the nodes that
// see the area. They are tried in falling order of an upper bound on their loudness, until none can
// matter.
#pragma once

#include "paths/search/search_snapshot.h"
#include "world/ambience/edge_candidate.h"
#include "world/ambience/visible_area_nodes.h"

namespace earshot::detail {

// Working memory for one thread.
class PartFinder {
public:
    struct Found {
        AreaPart part;
        std::optional<EdgeCandidate> edge; // set if the part moves to stay in sight
    };
    struct Result {
        std::span<const Found> parts; // the loudest and its best rival; valid until the next call
        bool complete;                // false: some area nodes were left for the next search
    };

    // `snapshot` may be null. `hurried` limits the rays that are spent on finding area nodes. The
    // `known` parts are kept unless better ones are found.
    Result find(AreaView& view, const SearchSnapshot* snapshot, VisibleAreaNodes& areaNodes,
                std::span<const Found> known, bool hurried);

private:
    struct QueuedNode {
        float upperBound; // an approximate bound on its part's loudness
        EdgeCandidate::Kind kind;
        const ShortestPathTree* tree;
        std::uint32_t label;
    };

    void tryNearest(AreaView& view);
    void trySides(AreaView& view);
    void gatherInSight(const AreaView& view, const SearchSnapshot& snapshot);
    bool gatherAreaNodes(AreaView& view, const SearchSnapshot& snapshot,
                         VisibleAreaNodes& areaNodes, bool hurried);
    std::span<const std::uint32_t> placedAreaNodes(AreaView& view, const SearchSnapshot& snapshot,
                                                   const NodeCell& cell);
    void gatherEaves(const AreaView& view, const ShortestPathTree& tree, std::uint32_t label);
    bool gatherWays(const AreaView& view, const SearchSnapshot& snapshot, std::uint32_t node);
    bool gather(const AreaView& view, const ShortestPathTree& tree, std::uint32_t label);
    EdgeCandidate edgeOf(const AreaView& view, const QueuedNode& candidate);
    void tryCandidates(AreaView& view);
    float leastFor(const Vec3& arrival) const;
    void add(const Found& found);
    void tryEdge(AreaView& view, const EdgeCandidate& edge, float least);
    std::span<const Found> choose();

    float ideal_ = 0;
    Vector<Found> found_; // the loudest first
    Vector<QueuedNode> candidates_;
    // For each node, the number of the last search that gathered it: first in the main tree, then
    // in the wide one.
    std::array<Vector<std::uint32_t>, 2> gatheredIn_;
    const ShortestPathTree* main_ = nullptr;
    Vec3 origin_{0}; // where the listener's search started
    std::uint32_t searchNumber_ = 0;
    Vector<std::uint64_t> cells_;
    Vector<std::uint32_t> placed_;
    Vector<EdgeSpan> spans_;
    Vector<Vec3> bends_;
    Vector<Vec3> standOffs_; // by bend: a small offset out from its edge
    Vector<Vec3> way_;
};

} // namespace earshot::detail
