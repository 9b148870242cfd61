// Converts a path in one of the origin's searches into a chain of bends for one far end. That
// chain, the seed, is the starting point for tightening.
#pragma once

#include "paths/search/search_origin.h"
#include "paths/track/door_tally.h"
#include "paths/track/path_set.h"

namespace earshot::detail {

// The inputs and working state of one far end's search for paths.
struct SearchRequest {
    const PathContext& context;
    const SearchOrigin& origin;
    const PathEnds& ends;
    PathSet& set;
    PathShortener& shortener;
    bool sourceMoves = false;
    bool thorough = false; // the search starts from scratch, and its result may be kept for long

    // These return the ends' places in the level that was searched. A vehicle may have moved since.
    Vec3 sourceThen() const { return ends.carriedSource.in(origin.snapshot->graph().level()); }
    Vec3 listenerThen() const { return ends.carriedListener.in(origin.snapshot->graph().level()); }
};

// A path through the graph, moved to the current poses of the level's bodies.
struct PathSeed {
    Vector<EdgeNode> nodes; // from the source; a node whose edge has gone has edge.length 0
    Chain chain;            // with a bend on each node's edge

    void trace(const SearchRequest& request, const ShortestPathTree& tree, std::uint32_t label);

    // Arcs are clear between the nodes' position()s, so appendNodes() builds a path through those
    // points, and moveOntoEdges() then drags them onto the edges. Both use the nodes from index
    // `first` on, which are the points of `path` from index `at` on.
    void appendNodes(std::size_t first, Chain& path) const;
    void moveOntoEdges(std::size_t first, std::size_t at, Chain& path,
                       PathShortener& shortener) const;
};

// Adds the doors along a label's path from the source, as they stood when the search ran.
void addDoorsOfWay(const SearchRequest& request, const ShortestPathTree& tree, std::uint32_t label,
                   DoorTally& doors);

// Makes a chain of loose bends from the flood's path, which must reach the source. The legs are
// usually clear, but not always.
void traceFlood(const SearchRequest& request, const AirEntries& entries, Vector<Vec3>& corners,
                Chain& chain);

} // namespace earshot::detail
