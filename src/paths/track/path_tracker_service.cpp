// The part of PathTracker that casts rays: following the paths, estimating, and searching.
#include "paths/track/path_tracker.h"

namespace earshot::detail {
namespace {

// An estimate is redone once its source has moved this many metres.
constexpr double estimateServesWithin = 0.5;
// The paths from a search may no longer be the best once the listener has moved this many metres.
constexpr double searchServesWithin = 3;
// A source within this many metres may come into view through any gap, so its line of sight is
// always tested.
constexpr float nearSource = 10;

} // namespace

// Follows every live path to the current ends. Returns true if a path was lost.
bool PathTracker::followPaths(Step& step) {
    const PathContext& context = step.request.context;
    const PathEnds& ends = step.request.ends;
    bool lost = false;
    for (Path& path : set_.paths) {
        if (path.estimated()) {
            path.coast(*context.level, ends);
        }
        if (!path.live() || path.estimated()) {
            continue;
        }
        const float passed = path.passed()[kilohertzBand];
        const std::uint64_t doors = path.doors();
        path.follow(context, ends, step.wrapsSlim(path), step.scratch.shortener);
        step.outcome.followWork += workPerFollow;
        lost = lost || !path.live();
        const bool shut = path.live() ? path.weight > 0 && passed != path.passed()[kilohertzBand]
                                      : context.level->version() != seen_.levelVersion;
        if (shut) {
            smoother_.allowStep();
        }
        // A heard path was lost or now crosses a door, so search soon for an alternative.
        if (path.weight > 0 && (!path.live() || (path.doors() != doors && path.doors() != 0))) {
            set_.forgetAttempts();
            scheduler_.hurry();
        }
    }
    return lost;
}

void PathTracker::lookStraight(Step& step) {
    const PathContext& context = step.request.context;
    const PathEnds& ends = step.request.ends;
    PathShortener& shortener = step.scratch.shortener;
    shortener.collision.obstacles = context.solids();
    if (set_.hasDirect() || shortener.collision.blocked(ends.source, ends.listener)) {
        return;
    }
    // If a slim mover blocks the line and a nearly straight path exists, that path already wraps
    // it.
    const bool wrapped =
        context.level->hasSlimMovers() &&
        context.level->blocked(
            ends.source, ends.listener,
            {.layers = context.settings.layers, .resting = false, .moving = false});
    if (wrapped && !estimated() && set_.shortestLength() < ends.distance + deepShadow) {
        return;
    }
    step.scratch.straight.assign({Bend::loose(ends.source), Bend::loose(ends.listener)});
    Path path(step.scratch.straight, context, ends, shortener.openings);
    if (wrapped) {
        path.follow(context, ends, true, shortener);
    }
    if (path.live()) {
        set_.add(std::move(path));
    }
    const double changedAt = step.request.origin.changedAt;
    if (changedAt > settledAt_ && context.time - changedAt < openedWithin) {
        smoother_.allowStep();
    }
    if (estimated() && set_.hasOpenPath()) {
        set_.loseEstimates();
        estimate_ = Estimate::none;
    }
}

void PathTracker::search(Step& step, Due kind) {
    const PathContext& context = step.request.context;
    const SearchOrigin& origin = step.request.origin;
    const std::uint32_t workBefore = step.scratch.shortener.work();
    const bool usual = kind == Due::routine && !estimated() && !search_.isCold(origin);
    const float shortestBefore = set_.shortestLength();
    search_.run(step.request, kind, sourceMovedAt_, step.scratch);
    if (context.level->hasSlimMovers()) {
        followPaths(step); // searches ignore slim movers, so wrap the new paths around them
    }
    constexpr float rounding = 0.01F; // metres
    if (set_.shortestLength() < shortestBefore - rounding && origin.mapsChangedAt > settledAt_ &&
        context.time - origin.mapsChangedAt < openedWithin) {
        smoother_.allowStep();
    }
    scheduler_.noteSearched(context, origin, kind);
    searchedFor_ = origin.endpoint.carried();
    estimate_ = Estimate::none;
    seen_.originSearches = origin.searches;
    offeredLouder_ = false;
    seen_.offersOf = origin.searches;
    step.outcome.searched = true;
    step.outcome.searchWork = workPerSearch + step.scratch.shortener.work() - workBefore;
    searchWork_ +=
        usual ? latestShare * (static_cast<float>(step.outcome.searchWork) - searchWork_) : 0;
}

// Replaces the paths with an estimate. Returns false if there is no estimate as good as `least`.
bool PathTracker::estimate(Step& step, Estimate least) {
    const SearchRequest& request = step.request;
    std::optional<PathEstimator::Estimate> found = step.scratch.estimator.estimate(request);
    step.outcome.followWork += workPerEstimate;
    seen_.originSearches = request.origin.searches;
    estimatedAt_ = endpoint_.carried();
    if (!found || (least == Estimate::trusted && !found->trusted)) {
        return false;
    }
    const float passedBefore = main_ ? set_.paths[*main_].passed()[kilohertzBand] : 0;
    if (passedBefore != found->path.passed()[kilohertzBand]) {
        smoother_.allowStep();
    }
    set_.setAside(step.scratch.earlier);
    set_.add(std::move(found->path));
    set_.inherit(step.scratch.earlier, false);
    main_.reset();
    estimate_ = found->trusted ? Estimate::trusted : Estimate::rough;
    scheduler_.noteEstimated();
    return true;
}

// Whether an estimate would be cheaper or more accurate than following the paths.
bool PathTracker::isBetterEstimated(const SearchRequest& request) const {
    if (estimated() || !main_) {
        return false;
    }
    // A door may have swung across the path, or a fast listener may have dragged it far off course.
    const Level& level = *request.context.level;
    return (inDeepShadow() && set_.paths[*main_].isTouched(level, ChangeKind::obstacle)) ||
           (seen_.originSearches != request.origin.searches && !set_.hasDirect() &&
            glm::distance(searchedFor_.in(level), request.ends.listener) > searchServesWithin);
}

// Whether a source that gets no search needs a new estimate: its estimate is stale, it has no path,
// or it is new and has only a direct path through a door.
bool PathTracker::needsEstimate(const SearchRequest& request) const {
    const bool stale = seen_.originSearches != request.origin.searches ||
                       glm::distance(estimatedAt_.in(*request.context.level), endpoint_.place()) >
                           estimateServesWithin;
    const bool lacksWayRound = scheduler_.fresh() && set_.hasDirect() && !set_.isOpenInSight();
    return stale && (estimated() || isPathless() || lacksWayRound);
}

// Whether the source has no path, and no search has shown that none exists.
bool PathTracker::isPathless() const {
    return std::isinf(set_.shortestLength()) &&
           search_.failure().value_or(EARSHOT_PATH_NOT_READY) == EARSHOT_PATH_NOT_READY;
}

void PathTracker::estimateOrExplain(Step& step) {
    if (estimate(step, Estimate::rough)) {
        return;
    }
    estimate_ = estimated() ? Estimate::rough : estimate_;
    scheduler_.hurry();
    if (isPathless()) {
        search_.explain(step.request);
    }
}

void PathTracker::serve(Step& step) {
    const PathContext& context = step.request.context;
    const SearchOrigin& origin = step.request.origin;
    Due due = scheduler_.due(context, origin);
    const bool canSearch = origin.snapshot || origin.flood;
    const bool searches = step.plan.search && canSearch && (due != Due::no || estimated());
    // A source with a long detour cannot come into view within one update, so it mostly skips its
    // line-of-sight ray.
    const bool mayBeInSight = !inDeepShadow() || apart_ < nearSource || due != Due::no ||
                              seen_.levelVersion != context.level->version();

    if (!searches && step.plan.service == Service::economy && isBetterEstimated(step.request)) {
        estimate(step, Estimate::trusted);
    }
    const bool lost = followPaths(step);
    if (mayBeInSight || lost) {
        lookStraight(step);
    }

    const bool bereft = (lost || step.crossed) && !set_.hasHeardPath();
    if (bereft) {
        search_.retry();
        scheduler_.hurry();
        due = scheduler_.due(context, origin);
    }
    if (searches || (bereft && canSearch && step.plan.searchIfLost)) {
        search(step, due == Due::no ? Due::routine : due);
        return;
    }
    if (canSearch && (bereft || needsEstimate(step.request))) {
        estimateOrExplain(step);
    }
}

} // namespace earshot::detail
