// One source's exact search for paths. The search finds the nodes that the source sees, has
// PathFinder tighten the best paths through them, and falls back on the flood's path.
#pragma once

#include "paths/track/path_estimator.h"
#include "paths/track/path_finder.h"
#include "paths/track/search_scheduler.h"

namespace earshot::detail {

// Working memory for one thread.
struct PathScratch {
    PathShortener shortener;
    PathFinder finder;
    PathEstimator estimator;
    VisibleNodes::Scratch visible;
    Chain straight;
    Vector<Path> earlier;
};

// Keeps the visible nodes and the entries into the air from one search to the next.
class SourceSearch {
public:
    void reset();
    // Forgets any failure, and allows the flood's path to be tried again.
    void retry();

    // `sourceMovedAt` is the time at which the far end last moved.
    void run(SearchRequest request, SearchScheduler::Due kind, double sourceMovedAt,
             PathScratch& scratch);
    // Sets failure() for a source with no path and no estimate, if the flood shows the reason.
    void explain(const SearchRequest& request);

    // An EARSHOT_PATH_* that says why the last search found nothing, if that is known.
    std::optional<std::int32_t> failure() const { return failure_; }
    // Returns the loudnessOf() the best path through the last visible nodes, or 0 if that is
    // unknown. This casts no ray.
    float loudestOffer(const SearchOrigin& origin, const PathEnds& ends) const;
    // Whether the visible nodes would have to be scanned from scratch.
    bool isCold(const SearchOrigin& origin) const;
    // Whether the flood's path was found to cross unmapped air since the last call.
    bool takeNeedsMapping() { return std::exchange(needsMapping_, false); }

private:
    void searchGraph(const SearchRequest& request, bool exactly, PathScratch& scratch);
    void look(const SearchRequest& request, bool exactly, VisibleNodes::Scratch& scratch);
    double floodLength(const SearchRequest& request);
    void searchAir(const SearchRequest& request, PathFinder& finder);
    void noteFailure(const SearchRequest& request, double length);

    VisibleNodes visible_;
    bool glanced_ = false; // visible_ was updated quickly from an earlier scan
    std::optional<std::int32_t> failure_;
    bool needsMapping_ = false;

    // The ends and the time of the last search.
    CarriedPoint source_, listener_;
    double time_ = -infinity;
    std::uint64_t triedFlood_ = 0;
    std::optional<bool> inSolid_;

    AirEntries entries_;
    Vec3 entered_{0};                // the place that entries_ was found for
    std::uint64_t entriesFlood_ = 0; // the flood that entries_ was found in; 0 for none
};

} // namespace earshot::detail
