// Tracks the paths between one source and one listener. In each update, demand() reports the work
// that the tracker wants, update() follows, estimates or searches as the scheduler's Plan allows,
// and hear() gives the smoothed result.
#pragma once

#include "paths/track/path_smoother.h"
#include "paths/track/source_search.h"

namespace earshot::detail {

// How much work a source's paths get in one update.
enum class Service : std::uint8_t {
    coast, // the paths are remeasured to the new ends, with no rays
    // As `full`, but for a source that is served rarely: an estimate replaces a disturbed path.
    economy,
    full
};

class PathTracker {
public:
    // The work that the tracker wants in this update, in units of about one ray. 0 means none.
    struct Demand {
        std::uint32_t follow = 0;
        std::uint32_t search = 0;
        bool first = false;    // the source is new or has teleported, and has no answer yet
        bool final = false;    // the search would give the source its settled result
        bool optional = false; // the search would only replace an estimate that is good enough
        bool rough = false;    // the source has no answer, or one that may be audibly wrong

        bool behindDoors = false; // the source may become far louder at any moment

        bool any() const { return follow > 0 || search > 0 || first; }
    };
    struct Plan {
        Service service = Service::full;
        bool search = true;       // run the search if one is due
        bool searchIfLost = true; // search on losing the last path; if false, estimate instead
    };
    // The plan for an answer without a search.
    static constexpr Plan cheapPlan{Service::full, false, false};
    struct Outcome {
        std::uint32_t followWork = 0;
        std::uint32_t searchWork = 0;
        bool searched = false;
        bool needsMapping = false;
    };

    // Forgets all paths for a new, restarted or teleported source, so that the next update() gives
    // an unsmoothed result. See SearchScheduler for `turn`.
    void reset(std::uint32_t turn, double time);
    // Like reset(), but keeps the paths as a starting point, for a source near its last position.
    void resettle();

    // Records that something changed during an update that skipped this tracker.
    void noteBehind() { behind_ = true; }

    // Set `sourceChanged` if the source has moved or its properties have changed.
    Demand demand(const PathContext& context, const SearchOrigin& origin,
                  const RoutedSource& source, bool sourceChanged);
    Outcome update(const PathContext& context, const SearchOrigin& origin,
                   const RoutedSource& source, Plan plan, PathScratch& scratch);
    // Call after each update() whose status is answered().
    const Hearing& hear(const PathContext& context, const SearchOrigin& origin,
                        const RoutedSource& source, const StraightLine& straight);
    // If this is true and there is no demand, update() and hear() would change nothing.
    bool steady() const { return !answered(status_) || smoother_.steady(); }

    // If this is true and there is no demand, none arises until the level, an end or the origin
    // changes.
    bool atRest(const SearchOrigin& origin) const { return steady() && scheduler_.atRest(origin); }

    std::int32_t status() const { return status_; } // EARSHOT_PATH_*
    bool estimated() const { return estimate_ != Estimate::none; }
    bool trusted() const { return estimate_ != Estimate::rough; }
    // Whether points() gives tight, clear paths between the current ends.
    bool exact() const { return !estimated() && !behind_; }
    // Roughly the amplitude that the paths carry, relative to the same source in the open.
    float gain(const RoutedSource& source) const;
    // Whether the main path has a detour under shortDetour, and passes no door or narrow opening.
    bool hasShortOpenPath() const;
    std::uint32_t pathCount() const;
    // Lists a path's points, source first. Path 0 carries most of the sound.
    void points(std::uint32_t path, Vector<Vec3>& out) const;
    // The share of a path's energy that its narrow openings pass.
    float keptByOpenings(std::uint32_t path) const { return heardPath(path).keptByOpenings(); }

    // Prefetches the memory that update() and hear() read.
    void prefetch() const;

private:
    using Due = SearchScheduler::Due;
    enum class Estimate : std::uint8_t { none, rough, trusted };
    // The working state of one update().
    struct Step {
        SearchRequest request;
        Plan plan;
        PathScratch& scratch;
        bool crossed; // an end has passed through a surface
        Outcome outcome;

        // Under load, slim movers matter only where a few centimetres can be heard.
        bool wrapsSlim(const Path& path) const {
            return plan.service == Service::full || path.detour(request.ends.distance) < deepShadow;
        }
    };

    // The fixed cost of each step on top of its rays, in units of about one ray.
    static constexpr std::uint32_t workPerFollow = 3;
    static constexpr std::uint32_t workPerEstimate = 25;
    static constexpr std::uint32_t workPerSearch = 50;
    // The weight of the latest measurement in a running mean.
    static constexpr float latestShare = 0.25F;
    // A path that appears within this many seconds of a change to the level is attributed to it.
    static constexpr double openedWithin = 0.5;

    void coast(const PathContext& context, const SearchOrigin& origin, const RoutedSource& source);
    void takeSettings(const PathContext& context, const RoutedSource& source);
    PathEnds moveEnds(const PathContext& context, const SearchOrigin& origin,
                      const RoutedSource& source);
    bool isBetterEstimated(const SearchRequest& request) const;
    bool awaitsSearch(const SearchOrigin& origin) const;
    bool needsEstimate(const SearchRequest& request) const;
    bool isPathless() const;
    void estimateOrExplain(Step& step);
    void serve(Step& step);
    bool followPaths(Step& step);
    void lookStraight(Step& step);
    void search(Step& step, Due kind);
    bool estimate(Step& step, Estimate least);
    bool isTouched(const PathContext& context, const SearchOrigin& origin);
    const Path& heardPath(std::uint32_t path) const; // `path` must be less than pathCount()
    PathEnds roughEnds(const RoutedSource& source) const;
    float mainLoudness(const PathEnds& ends) const;
    bool inDeepShadow() const { return main_ && set_.paths[*main_].detour(apart_) >= deepShadow; }
    void conclude(const PathContext& context, const SearchOrigin& origin, const PathEnds& ends,
                  bool inVolume);
    std::int32_t judge(const PathContext& context) const;

    // The fields from here to smoother_ are read in every update, so they are kept together.
    struct Seen {
        std::uint64_t levelVersion = 0;
        std::uint64_t settingsVersion = 0;
        std::uint64_t originMoves = 0;
        // The origin's search count at the last estimate or search.
        std::uint64_t originSearches = 0;
        std::uint64_t offersOf = 0; // the origin's search count when offeredLouder_ was set
    } seen_;
    SearchScheduler scheduler_;
    PathSet set_;
    std::optional<std::size_t> main_;
    std::int32_t status_ = EARSHOT_PATH_OFF;
    Estimate estimate_ = Estimate::none;
    bool behind_ = true;         // the paths have not been followed since the last change
    bool offeredLouder_ = false; // the origin's search seems to have a louder path
    bool sightChanged_ = false;  // line of sight has changed since the occlusion rays were cast
    float followWork_ = 0;       // this cost and the next are running means
    float searchWork_ = 0;
    float apart_ = 0;  // metres between the ends
    float moved_ = 0;  // metres moved by both ends in this update
    Vec3 position_{0}; // this position and the next are from the last update
    Vec3 originPosition_{0};
    double settledAt_ = 0;
    PathSmoother smoother_;

    // The remaining fields are mostly read only in an update that casts rays.
    Endpoint endpoint_;
    CarriedPoint estimatedAt_; // the source's place at the last estimate
    CarriedPoint searchedFor_; // the listener's place at the last search
    double sourceMovedAt_ = -infinity;
    std::uint64_t scopeVersion_ = 0;
    std::uint64_t ignored_ = 0; // a hash of the source's ignored objects
    SourceSearch search_;
};

} // namespace earshot::detail
