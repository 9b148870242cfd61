#pragma once

#include "paths/track/path_smoother.h"
#include "paths/track/source_search.h"

namespace earshot::detail {

// How much work a source's paths get in one update.
enum class Service : std::uint8_t {
    coast,   // no ray: its paths are measured to the new ends
    economy, // it is served now and then, so a path that has been disturbed gives way to an
             // estimate
    full
};

// The paths between one source and one listener.
class PathTracker {
public:
    // What it could do in this update, in units of about a ray's work; 0 for nothing.
    struct Demand {
        std::uint32_t follow = 0;
        std::uint32_t search = 0;
        bool first = false;    // it is new or has jumped, and has no answer yet
        bool final = false;    // the search is the one that settles it
        bool optional = false; // the search would only replace an estimate that is good enough
        bool rough = false;    // it has no answer, or only one that may be audibly wrong

        bool behindDoors = false; // it may become far louder at any moment

        bool any() const { return follow > 0 || search > 0 || first; }
    };
    struct Plan {
        Service service = Service::full;
        bool search = true;       // it runs the search that is due
        bool searchIfLost = true; // or else a source that loses its last path takes an estimate
    };
    // For an answer with no search.
    static constexpr Plan cheapPlan{Service::full, false, false};
    struct Outcome {
        std::uint32_t followWork = 0;
        std::uint32_t searchWork = 0;
        bool searched = false;
        bool needsMapping = false;
    };

    // The next update() settles it: new, started or teleported. See SearchScheduler for `turn`.
    void reset(std::uint32_t turn, double time);
    // The same, but for a source that is near where it was, whose paths are a good start.
    void resettle();

    // Something has changed in an update that it takes no part in.
    void noteBehind() { behind_ = true; }

    // `sourceChanged`: it has moved, or its traits have.
    Demand demand(const PathContext& context, const SearchOrigin& origin,
                  const RoutedSource& source, bool sourceChanged);
    Outcome update(const PathContext& context, const SearchOrigin& origin,
                   const RoutedSource& source, Plan plan, PathScratch& scratch);
    // Call after each update() whose status is answered().
    const Hearing& hear(const PathContext& context, const SearchOrigin& origin,
                        const RoutedSource& source, const StraightLine& straight);
    // With no demand either, update() and hear() would change nothing.
    bool steady() const { return !answered(status_) || smoother_.steady(); }

    // With no demand either, it will have none until the level, an end or the origin changes.
    bool atRest(const SearchOrigin& origin) const { return steady() && scheduler_.atRest(origin); }

    std::int32_t status() const { return status_; } // EARSHOT_PATH_*
    bool estimated() const { return estimate_ != Estimate::none; }
    bool trusted() const { return estimate_ != Estimate::rough; }
    // Whether its points are those of tight, clear paths between the ends as they are now.
    bool exact() const { return !estimated() && !behind_; }
    // Roughly the share of the open sound's amplitude that its paths carry.
    float gain(const RoutedSource& source) const;
    // Whether its main path goes only a little out of its way, past no door or narrow opening.
    bool hasShortOpenPath() const;
    std::uint32_t pathCount() const;
    // The points of a path, source first; path 0 carries most of the sound.
    void points(std::uint32_t path, Vector<Vec3>& out) const;
    // The share of that path's energy that the size of its openings leaves.
    float keptByOpenings(std::uint32_t path) const { return heardPath(path).keptByOpenings(); }

    // Starts to bring what update() and hear() read into the cache.
    void prefetch() const;

private:
    using Due = SearchScheduler::Due;
    enum class Estimate : std::uint8_t { none, rough, trusted };
    // What one update() works with.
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

    // In units of about a ray's work: what a step costs beside its rays.
    static constexpr std::uint32_t workPerFollow = 3;
    static constexpr std::uint32_t workPerEstimate = 25;
    static constexpr std::uint32_t workPerSearch = 50;
    // The weight of the latest measure in a running mean.
    static constexpr float latestShare = 0.25F;
    // Seconds after a change to the level for which a new path is taken to be due to it.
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
    const Path& heardPath(std::uint32_t path) const; // under pathCount()
    PathEnds roughEnds(const RoutedSource& source) const;
    float mainLoudness(const PathEnds& ends) const;
    bool inDeepShadow() const { return main_ && set_.paths[*main_].detour(apart_) >= deepShadow; }
    void conclude(const PathContext& context, const SearchOrigin& origin, const PathEnds& ends,
                  bool inVolume);
    std::int32_t judge(const PathContext& context) const;

    // What every update reads.
    struct Seen {
        std::uint64_t levelVersion = 0;
        std::uint64_t settingsVersion = 0;
        std::uint64_t originMoves = 0;
        std::uint64_t originSearches = 0; // when it last took an estimate
        std::uint64_t offersOf = 0;       // the origin's searches, when it last set offeredLouder_
    } seen_;
    SearchScheduler scheduler_;
    PathSet set_;
    std::optional<std::size_t> main_;
    std::int32_t status_ = EARSHOT_PATH_OFF;
    Estimate estimate_ = Estimate::none;
    bool behind_ = true;         // it has coasted since it was last served
    bool offeredLouder_ = false; // the origin's search seems to have a louder way
    bool sightChanged_ = false;  // since the occlusion rays were last cast
    float followWork_ = 0;       // these two are running means
    float searchWork_ = 0;
    float apart_ = 0;  // metres between the ends
    float moved_ = 0;  // by both ends, in this update
    Vec3 position_{0}; // the source's and the origin's, in the last update
    Vec3 originPosition_{0};
    double settledAt_ = 0;
    PathSmoother smoother_;

    // What only a served update reads.
    Endpoint endpoint_;
    CarriedPoint estimatedAt_; // the source's place
    CarriedPoint searchedFor_; // the listener's
    double sourceMovedAt_ = -infinity;
    std::uint64_t scopeVersion_ = 0;
    std::uint64_t ignored_ = 0; // a hash
    SourceSearch search_;
};

} // namespace earshot::detail
