// Turns the ways in a listener's searches into one source's exact paths.
#pragma once

#include "geometry/sight_tester.h"
#include "paths/track/path_seed.h"

namespace earshot::detail {

class PathFinder {
public:
    // Adds the best ways of a tree that the set lacks. `visible` is from at or near the source.
    // False if the tree has no way for it at all.
    bool consider(const SearchRequest& request, const ShortestPathTree& tree,
                  const VisibleNodes& visible);
    // Adds the way through the air's boxes.
    void considerFlood(const SearchRequest& request, const AirEntries& entries);
    // For a result that will stand: looks harder for an open way that is shorter than all in the
    // set.
    void improve(const SearchRequest& request, const ShortestPathTree& tree);

private:
    // A label of a node that the source sees.
    struct Candidate {
        float cost; // these two from the source
        float length;
        std::uint32_t label;
        bool taut;             // its node holds it, or nearly does
        bool slack;            // not quite
        bool separate = false; // it seems to share no opening with those tried before it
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
    void tryCandidate(const SearchRequest& request, const ShortestPathTree& tree,
                      const Candidate& candidate, const Vec3& seenFrom);
    float chooseDoors(const SearchRequest& request, const ShortestPathTree& tree,
                      const Candidate& candidate);
    const Path* besideSeed(const SearchRequest& request, const PathSummary& seed) const;
    std::size_t branchOff(const SearchRequest& request, const Vec3f& arrival);
    bool walkNodes(const SearchRequest& request, const Vec3& seenFrom, const Vec3f& arrival);
    const Path* addTightened(const SearchRequest& request);

    // No way that costs this much can be heard beside the best.
    float costLimit() const { return leastCost_ + margin_; }

    Vec3 source_{0}; // in the level of the search
    Vector<Candidate> candidates_;
    Vector<Candidate> taken_;
    float leastCost_ = 0;
    float margin_ = 0;
    bool seeksSeparate_ = false;
    Vector<std::uint32_t> tested_; // nodes beyond those that the source is known to see
    Vector<std::uint64_t> cells_;
    PathSeed seed_;
    Obstacles obstacles_; // to the seed
    Vector<ObjectId> passedDoors_;
    Vector<Vec3> corners_;
    Chain chain_;
};

} // namespace earshot::detail
