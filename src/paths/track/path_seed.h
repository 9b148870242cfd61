// From a way in one of the origin's searches to a chain of bends, for one far end.
#pragma once

#include "paths/search/search_origin.h"
#include "paths/track/door_tally.h"
#include "paths/track/path_set.h"

namespace earshot::detail {

// What one far end's look at the searches works with.
struct SearchRequest {
    const PathContext& context;
    const SearchOrigin& origin;
    const PathEnds& ends;
    PathSet& set;
    PathShortener& shortener;
    bool sourceMoves = false;
    bool thorough = false; // it starts from nothing, and its result may stand for long

    // Where the ends are in the level that the graph was searched in. A vehicle may have moved
    // since.
    Vec3 sourceThen() const { return ends.carriedSource.in(origin.snapshot->graph().level()); }
    Vec3 listenerThen() const { return ends.carriedListener.in(origin.snapshot->graph().level()); }
};

// A way through the graph, as the level now stands.
struct PathSeed {
    Vector<EdgeNode> nodes; // source's end first; one whose edge has gone has an edge of no length
    Chain chain;            // with a bend on each node's edge

    void trace(const SearchRequest& request, const ShortestPathTree& tree, std::uint32_t label);

    // A way is clear where its nodes are seen from, so a path starts there and is then drawn onto
    // the edges. Both take the nodes from `first` on, which are the points of `path` from `at` on.
    void appendNodes(std::size_t first, Chain& path) const;
    void moveOntoEdges(std::size_t first, std::size_t at, Chain& path,
                       PathShortener& shortener) const;
};

// Adds the doors along a way from the source, as the search saw them when it chose that way.
void addDoorsOfWay(const SearchRequest& request, const ShortestPathTree& tree, std::uint32_t label,
                   DoorTally& doors);

// The flood's way to a source that it has reached, as loose bends. Its legs are mostly clear.
void traceFlood(const SearchRequest& request, const AirEntries& entries, Vector<Vec3>& corners,
                Chain& chain);

} // namespace earshot::detail
