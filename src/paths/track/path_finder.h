// Turns the rough paths in a listener's searches into one source's exact paths. Each label of a
// node that the source sees is a candidate. The best candidates are tightened, unless they would
// duplicate a known path or be inaudible beside it.
#pragma once

#include "geometry/sight_tester.h"
#include "paths/track/path_seed.h"

namespace earshot::detail {

class PathFinder {
public:
    // Adds the tree's best paths that the request's set lacks. `visible` must have been scanned at
    // or near the source. Returns false if the tree has no path to the source.
    bool consider(const SearchRequest& request, const ShortestPathTree& tree,
                  const VisibleNodes& visible);
    // Adds the flood's path through the air's boxes.
    void considerFlood(const SearchRequest& request, const AirEntries& entries);
    // Searches harder for an open path shorter than any in the set. This is for a settled source.
    void improve(const SearchRequest& request, const ShortestPathTree& tree);

private:
    // A label of a node that the source sees.
    struct Candidate {
        float cost; // the cost and length include the leg to the source
        float length;
        std::uint32_t label;
        bool taut;             // the path wraps the node's edge, within the node's tolerance
        bool slack;            // the path does not strictly wrap that edge
        bool separate = false; // the path seems to share no opening with earlier candidates
    };

    void collect(const SearchRequest& request, const ShortestPathTree& tree,
                 const VisibleNodes& visible);
    void collectAt(const ShortestPathTree& tree, const SeenNode& seen);
    void collectIfSeen(const ShortestPathTree& tree, std::uint32_t node, SightTester& sight);
    void collectWithin(const SearchRequest& request, const ShortestPathTree& tree, float least,
                       float most);
    bool worthTrying(const SearchRequest& request, const ShortestPathTree& tree,
                     const Candidate& candidate) const;
    bool seemsSeparate(const SearchRequest& request, const ShortestPathTree& tree,
                       const Candidate& candidate) const;
    static std::uint32_t signatureOf(const ShortestPathTree& tree, const Candidate& candidate);
    bool isShortcut(const SearchRequest& request, const ShortestPathTree& tree,
                    const Candidate& candidate);
    void tryCandidate(const SearchRequest& request, const ShortestPathTree& tree,
                      const Candidate& candidate, const Vec3& seenFrom);
    float chooseDoors(const SearchRequest& request, const ShortestPathTree& tree,
                      const Candidate& candidate);
    const Path* besideSeed(const SearchRequest& request, const PathSummary& seed) const;
    std::size_t branchOff(const SearchRequest& request, const Vec3f& arrival);
    bool walkNodes(const SearchRequest& request, const Vec3& seenFrom, const Vec3f& arrival);
    const Path* addTightened(const SearchRequest& request);

    // A path that costs this much is inaudible beside the best path.
    float costLimit() const { return leastCost_ + margin_; }

    Vec3 source_{0}; // the source's place in the level that was searched
    Vector<Candidate> candidates_;
    Vector<Candidate> taken_;
    float leastCost_ = 0;
    float margin_ = 0;
    bool seeksSeparate_ = false;
    Vector<std::uint32_t> tested_; // extra nodes tested beyond the source's VisibleNodes
    Vector<std::uint64_t> cells_;
    PathSeed seed_;
    Obstacles obstacles_; // the obstacles that the seed must avoid
    Vector<ObjectId> passedDoors_;
    Vector<Vec3> corners_;
    Chain chain_;
};

} // namespace earshot::detail
