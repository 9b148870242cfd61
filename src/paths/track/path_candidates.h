// Lists the rough paths in a listener's search that could reach one source, and chooses those that
// are worth making exact. Each label of a node that the source sees is a candidate.
#pragma once

#include "geometry/sight_tester.h"
#include "paths/track/path_seed.h"

namespace earshot::detail {

class PathCandidates {
public:
    struct Candidate {
        float cost; // the cost and length include the leg to the source
        float length;
        std::uint32_t label;
        bool nearlyWraps;      // the path wraps the node's edge, within the node's tolerance
        bool wraps;            // it does so with no tolerance
        bool separate = false; // the path seems to share no opening with earlier candidates
    };

    // Starts anew with the paths that could be heard beside the best one. `visible` must have been
    // scanned at or near the source.
    void collect(const SearchRequest& request, const ShortestPathTree& tree,
                 const VisibleNodes& visible);
    // Starts anew with the open paths of `least` to `most` metres, however distant their first
    // nodes are.
    void collectWithin(const SearchRequest& request, const ShortestPathTree& tree, float least,
                       float most);

    // The cheapest first.
    std::span<Candidate> all() { return candidates_; }
    // The source's place in the level that was searched.
    const Vec3& source() const { return source_; }

    // Takes a candidate if it could be heard beside those taken so far, and sets its `separate`.
    bool takeIfAudible(const SearchRequest& request, const ShortestPathTree& tree,
                       Candidate& candidate);
    // Takes a candidate unless one with the same signature was taken.
    bool takeIfNew(const ShortestPathTree& tree, const Candidate& candidate);
    std::size_t takenCount() const { return taken_.size(); }

private:
    void collectAt(const ShortestPathTree& tree, const SeenNode& seen);
    void collectIfSeen(const ShortestPathTree& tree, std::uint32_t node, SightTester& sight);
    bool worthTrying(const SearchRequest& request, const ShortestPathTree& tree,
                     const Candidate& candidate) const;
    bool seemsSeparate(const SearchRequest& request, const ShortestPathTree& tree,
                       const Candidate& candidate) const;

    // A path that costs this much is inaudible beside the best path.
    float costLimit() const { return leastCost_ + margin_; }

    Vec3 source_{0};
    Vector<Candidate> candidates_;
    Vector<Candidate> taken_;
    float leastCost_ = 0;
    float margin_ = 0;
    bool seeksSeparate_ = false;
    Vector<std::uint32_t> tested_; // extra nodes tested beyond the source's VisibleNodes
    Vector<std::uint64_t> cells_;
};

} // namespace earshot::detail
