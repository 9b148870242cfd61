// Turns the rough paths in a listener's searches into one source's exact paths. The best candidates
// are tightened, unless they would duplicate a known path or be inaudible beside it.
#pragma once

#include "paths/track/path_candidates.h"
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
    using Candidate = PathCandidates::Candidate;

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

    PathCandidates candidates_;
    PathSeed seed_;
    Obstacles obstacles_; // the obstacles that the seed must avoid
    Vector<ObjectId> passedDoors_;
    Vector<Vec3> corners_;
    Chain chain_;
};

} // namespace earshot::detail
