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

// One far end's exact search for paths, and what it keeps from one search to the next.
class SourceSearch {
public:
    void reset();
    // The flood's way is worth another try, and any failure may no longer hold.
    void retry();

    // `sourceMovedAt` is the time at which the far end last moved.
    void run(SearchRequest request, SearchScheduler::Due kind, double sourceMovedAt,
             PathScratch& scratch);
    // For a far end with no path and no estimate: notes why, if the flood can tell.
    void explain(const SearchRequest& request);

    // An EARSHOT_PATH_* that says why the last search found nothing, if that is known.
    std::optional<std::int32_t> failure() const { return failure_; }
    // The loudnessOf() the best way through the nodes that it last saw, with no ray cast; 0 if
    // unknown.
    float loudestOffer(const SearchOrigin& origin, const PathEnds& ends) const;
    // Whether it would have to look for its nodes from nothing.
    bool isCold(const SearchOrigin& origin) const;
    // Whether the flood's way to it was just found to lead through air that is not mapped.
    bool takeNeedsMapping() { return std::exchange(needsMapping_, false); }

private:
    void searchGraph(const SearchRequest& request, bool exactly, PathScratch& scratch);
    void look(const SearchRequest& request, bool exactly, VisibleNodes::Scratch& scratch);
    double floodLength(const SearchRequest& request);
    void searchAir(const SearchRequest& request, PathFinder& finder);
    void noteFailure(const SearchRequest& request, double length);

    VisibleNodes visible_;
    bool glanced_ = false; // visible_ was made quickly, from an earlier one
    std::optional<std::int32_t> failure_;
    bool needsMapping_ = false;

    // As of the last search.
    CarriedPoint source_, listener_;
    double time_ = -infinity;
    std::uint64_t triedFlood_ = 0;
    std::optional<bool> inSolid_;

    AirEntries entries_;
    Vec3 entered_{0};                // the place that they are for
    std::uint64_t entriesFlood_ = 0; // and the flood; 0 for none
};

} // namespace earshot::detail
