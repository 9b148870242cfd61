// Turns a listener's standing search into one source's paths.
#pragma once

#include "paths/search/listener_search.h"
#include "paths/track/path_set.h"

namespace earshot::detail {

class PathFinder {
public:
    struct SearchRequest {
        const PathContext& frame;
        const ListenerSearch& ear;
        const PathEnds& ends;
        PathSet& set;
        PathShortener& shortener;
        bool sourceMoves;
        bool thorough; // it starts from nothing, and its result may stand for long
    };

    // Adds the best ways of a field that the set lacks. `sight` is from at or near the source.
    void consider(const SearchRequest& request, const ShortestPathTree& field,
                  const VisibleNodes& sight);
    // Adds the way through the air's boxes.
    void considerFlood(const SearchRequest& request, const AirEntries& entries);

private:
    struct Candidate {
        float cost;
        float length;
        std::uint32_t label;
        bool taut;
    };

    void collect(const SearchRequest& request, const ShortestPathTree& field,
                 const VisibleNodes& sight);
    void collectAt(const SearchRequest& request, const ShortestPathTree& field,
                   const VisibleNodes::Seen& seen, bool sightKnown);
    bool worthTrying(const SearchRequest& request, const ShortestPathTree& field,
                     const Candidate& offer) const;
    void tryCandidate(const SearchRequest& request, const ShortestPathTree& field,
                      const Candidate& offer, const Vec3& seenFrom);
    void traceSeed(const PathEnds& ends, const ShortestPathTree& field, std::uint32_t label);
    const Path* besideSeed(const SearchRequest& request, const PathSummary& seed) const;
    std::size_t branchOff(const SearchRequest& request, const Vec3f& arrival);
    bool walkNodes(const SearchRequest& request, const ShortestPathTree& field,
                   const Vec3& seenFrom, const Vec3f& arrival);
    bool tighten(const SearchRequest& request);

    Vector<Candidate> candidates_;
    Vector<Candidate> taken_;
    float leastCost_ = 0;
    Vector<std::uint32_t> nodes_;
    Vector<Vec3> corners_;
    Chain seed_; // a bend on each node's edge
    Chain chain_;
};

} // namespace earshot::detail
