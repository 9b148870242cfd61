#include "paths/search/listener_search.h"

namespace earshot::detail {
namespace {

// For changeHeardWithin seconds after a change to the level, searches are at most periodAfterChange
// seconds apart. The change is then heard promptly, whatever interval the host set.
constexpr double changeHeardWithin = 0.5;
constexpr double periodAfterChange = 0.2;
// A deterministic world collects a routine search after this many seconds, so that the search can
// run in parallel with the updates in between.
constexpr double deterministicLag = 0.04;
// A listener counts as stopped after this many seconds without moving.
constexpr double stoppedAfter = 0.05;
constexpr double clockRounding = 1e-9;

// After a teleport, the update itself runs a search of this many labels, with the doors within this
// many metres. That covers a few rooms in each direction, in about a millisecond.
constexpr std::size_t nearbyLabels = 1500;
constexpr double nearbyRadius = 16;
// While things move, the search keeps rivals for at least this many labels, enough for a house.
constexpr std::size_t taperedLabels = 2000;

// The flood gives only rough paths, so it is reused while the listener walks this many metres. A
// large flood is reused for longer, which keeps the cost per metre constant.
constexpr double floodServesWithin = 3;
constexpr double boxesPerMetre = 10'000;
constexpr std::size_t floodServesForCorners = 24;
// A trail this long means that the host's job system is not running our searches.
constexpr std::size_t longestTrail = 256;

} // namespace

class ListenerSearch::SearchTask final : public Task {
public:
    SearchTask(const PathContext& context, const CarriedPoint& origin, const SearchScope& scope,
               SearchSnapshot::Extent extent)
        : Task(Lane::listeners),
          snapshot(makeShared<SearchSnapshot>(context, origin, scope, extent)),
          meshGraphs_(context.nav.meshGraphs) {}

    std::shared_ptr<SearchSnapshot> snapshot;

private:
    Steps run() override {
        meshGraphs_->age();
        // Skip doors far beyond the level's graph, since their nodes would have nothing to join.
        co_yield snapshot->run(snapshot->graph().fixed().coverage.radius + 4 * NodeCell::size);
    }

    std::shared_ptr<MeshGraphs> meshGraphs_;
};

class ListenerSearch::FloodTask final : public Task {
public:
    FloodTask() : Task(Lane::listeners) {}

    std::shared_ptr<const AirMap> air;
    std::shared_ptr<const Level> level;
    Vec3 origin{0};
    double reach = 0;
    Vector<Vec3> goals;
    std::shared_ptr<const Flood> flood; // if set beforehand, the task only checks the goals
    Vector<Segment> unmapped;

private:
    Steps run() override {
        if (!flood) {
            const std::shared_ptr<Flood> fresh = makeShared<Flood>(air, *level, origin);
            const std::span<const Vec3> everywhere;
            co_yield fresh->run(*level, reach, everywhere);
            flood = fresh;
        }
        co_yield flood->findUnmapped(*level, goals, unmapped);
    }
};

void ListenerSearch::Trail::extend(const PathContext& context, const CarriedPoint& before,
                                   const Vec3& now) {
    if (!corners_.empty() &&
        context.level->blocked(corners_.back().in(*context.level), now, context.solids())) {
        corners_.push_back(before);
    }
}

void ListenerSearch::forget() {
    const auto drop = [](auto& series) {
        if (series.task) {
            series.task->cancel();
        }
        series = {};
    };
    drop(graph_);
    drop(air_);
    origin_.snapshot = nullptr;
    origin_.flood = nullptr;
    hadFullSearchHere_ = false;
    origin_.trailFromSnapshot = origin_.trailFromFlood = {};
}

void ListenerSearch::move(const PathContext& context, const Vec3& position, bool teleported) {
    // Clear the spans: the trails may be reallocated, and search() may throw before resetting them.
    origin_.trailFromSnapshot = origin_.trailFromFlood = {};
    Endpoint& endpoint = origin_.endpoint;
    const CarriedPoint before = endpoint.carried();
    const Vec3 wasAt = endpoint.position();
    if (teleported) {
        endpoint.reset();
    }
    endpoint.update(context, position, {.holdsInSolid = true});
    origin_.movedAt = teleported             ? -infinity
                      : endpoint.moved() > 0 ? context.time
                                             : origin_.movedAt;
    origin_.crossedAt = endpoint.crossed() ? context.time : origin_.crossedAt;
    origin_.moves += teleported || endpoint.place() != before.world || position != wasAt ? 1 : 0;
    if (teleported || endpoint.crossed() || graph_.trail.corners().size() > longestTrail ||
        air_.trail.corners().size() > longestTrail) {
        forget();
    } else if (endpoint.moved() > 0) {
        for (Trail* trail : {&graph_.trail, &graph_.taskTrail, &air_.trail, &air_.taskTrail}) {
            trail->extend(context, before, endpoint.place());
        }
    }

    const Bounds range = Bounds::spanning(position, position).grown(context.settings.maxLength);
    const ChangeLog& changes = context.level->changes();
    if (levelVersion_ != 0 && changes.touch(range, levelVersion_, ChangeKind::obstacle)) {
        origin_.changedAt = context.time;
        changeUnsearched_ = true;
        if (changes.touch(range, levelVersion_, ChangeKind::mapped)) {
            origin_.mapsChangedAt = context.time;
        }
    }
    levelVersion_ = context.level->version();
}

bool ListenerSearch::graphIsFromHere(const PathContext& context) const {
    const SearchSnapshot* snapshot = origin_.snapshot.get();
    return snapshot != nullptr && graph_.scopeVersion == context.scopeVersion &&
           &snapshot->graph().fixed() == context.nav.graph.get() &&
           origin_.endpoint.isAt(snapshot->origin(), *context.level);
}

// Runs a small search at once, so that the near, loud sources need not wait for the full search.
void ListenerSearch::searchNearby(const PathContext& context) {
    const Vec3& place = origin_.endpoint.place();
    if (!SearchGraph::isQuickToBuild(context, Bounds{place, place}.grown(nearbyRadius))) {
        return;
    }
    SearchScope scope;
    scope.rivals = false;
    scope.mostLabels = nearbyLabels;
    scope.exactWithin = alwaysExactWithin;
    const auto snapshot = makeShared<SearchSnapshot>(context, origin_.endpoint.carried(), scope,
                                                     SearchSnapshot::Extent::nearby);
    snapshot->run(nearbyRadius).finish();
    origin_.snapshot = snapshot;
    graph_.trail.start(snapshot->origin());
    ++origin_.searches;
}

void ListenerSearch::takeInGraph() {
    const std::shared_ptr<SearchTask> task = std::exchange(graph_.task, nullptr);
    graph_.startedAt = task->failed() ? -infinity : graph_.startedAt;
    changeUnsearched_ = changeUnsearched_ || task->failed();
    task->rethrowFailure();
    origin_.snapshot = task->snapshot;
    std::swap(graph_.trail, graph_.taskTrail);
    graph_.taskTrail.clear();
    ++origin_.searches;
    ++taken_.count;
    taken_.seconds += task->seconds();
}

void ListenerSearch::searchGraph(const PathContext& context, Jobs& jobs) {
    const bool newMaps = !origin_.snapshot || graph_.scopeVersion != context.scopeVersion ||
                         &origin_.snapshot->graph().fixed() != context.nav.graph.get();
    if (graph_.task && context.deterministic &&
        (newMaps || context.time - graph_.startedAt >= deterministicLag - clockRounding)) {
        jobs.finish(*graph_.task);
        takeInGraph();
    } else if (graph_.task && !context.deterministic && graph_.task->done()) {
        takeInGraph();
    }
    const bool jumped = !origin_.snapshot && !graph_.task;
    if (jumped && !context.deterministic) {
        searchNearby(context);
    }
    const bool fromHere = graphIsFromHere(context);
    const bool full = fromHere && origin_.snapshot->isFull();
    // A stopped listener gets one full search, and another once the level is still too.
    const bool hadFull = full || (fromHere && hadFullSearchHere_);
    const bool wantsFull = context.time - origin_.movedAt > stoppedAfter &&
                           (!hadFull || context.time - origin_.changedAt > stoppedAfter);
    const bool stale = !fromHere || changeUnsearched_ || (wantsFull && !full);
    const bool early = jumped || (newMaps && context.deterministic);
    if (graph_.task || !stale ||
        (!early && context.time - graph_.startedAt < origin_.searchPeriod - clockRounding)) {
        return;
    }

    SearchScope scope;
    // Rivals take most of a search's time, so skip them after a teleport, when far sources wait.
    scope.rivals = context.deterministic || !jumped;
    const bool tapered = scope.rivals && !wantsFull;
    if (tapered) {
        scope.mostLabels = taperedLabels;
        scope.leastReach = loudReach_ + ShortestPathTree::window;
    }
    if (tapered || !scope.rivals) {
        scope.exactWithin = std::max(alwaysExactWithin, scope.leastReach);
    }
    auto task = makeShared<SearchTask>(context, origin_.endpoint.carried(), scope,
                                       tapered ? SearchSnapshot::Extent::tapered
                                               : SearchSnapshot::Extent::full);
    graph_.taskTrail.start(origin_.endpoint.carried());
    const bool waits = context.deterministic && early;
    if (!waits) {
        jobs.start(task);
    }
    graph_.task = task;
    graph_.startedAt = context.time;
    changeUnsearched_ = false;
    graph_.scopeVersion = context.scopeVersion;
    if (waits) {
        jobs.finish(*task);
        takeInGraph();
    }
}

bool ListenerSearch::floodServes(const PathContext& context) const {
    const Flood* flood = origin_.flood.get();
    if (flood == nullptr || &flood->air() != context.nav.air.get() ||
        air_.scopeVersion != context.scopeVersion) {
        return false;
    }
    const bool walking = context.time - origin_.movedAt < stoppedAfter &&
                         flood->entries().count > 0 &&
                         air_.trail.corners().size() < floodServesForCorners;
    const bool aboard = origin_.endpoint.carried().carrier != 0;
    return glm::distance(flood->origin(), origin_.endpoint.place()) <=
           (walking || aboard ? std::max(floodServesWithin, flood->air().boxCount() / boxesPerMetre)
                              : 0);
}

void ListenerSearch::takeInFlood() {
    const std::shared_ptr<FloodTask> task = std::exchange(air_.task, nullptr);
    goalsUnchecked_ = goalsUnchecked_ || task->failed();
    task->rethrowFailure();
    if (origin_.flood != task->flood) {
        origin_.flood = task->flood;
        std::swap(air_.trail, air_.taskTrail);
        ++origin_.floods;
        ++origin_.searches;
    }
    air_.taskTrail.clear();
    awaitsMapping_ = !task->unmapped.empty();
    unmapped_.insert(unmapped_.end(), task->unmapped.begin(), task->unmapped.end());
}

void ListenerSearch::searchAir(const PathContext& context, Jobs& jobs, Goals goals) {
    if (air_.task && air_.task->done()) {
        takeInFlood();
    }
    const AirMap& air = *context.nav.air;
    const bool serves = floodServes(context);
    goalsUnchecked_ = goalsUnchecked_ && air.hasUnmapped();
    const bool early = !origin_.flood || air_.scopeVersion != context.scopeVersion ||
                       (&origin_.flood->air() != &air && (context.deterministic || awaitsMapping_));
    if (air_.task || (serves && !goalsUnchecked_) ||
        (!serves && !early && !goalsUnchecked_ &&
         context.time - air_.startedAt < origin_.searchPeriod - clockRounding)) {
        return;
    }

    auto task = makeShared<FloodTask>();
    task->air = context.nav.air;
    task->level = context.level;
    task->origin = origin_.endpoint.place();
    task->reach = context.floodReach();
    task->flood = serves ? origin_.flood : nullptr;
    if (air.hasUnmapped()) {
        goals(task->goals);
    }
    air_.taskTrail.start({task->origin});
    if (!context.deterministic) {
        jobs.start(task);
    }
    air_.task = task;
    air_.startedAt = serves ? air_.startedAt : context.time;
    air_.scopeVersion = context.scopeVersion;
    goalsUnchecked_ = false;
    if (context.deterministic) {
        jobs.finish(*task);
        takeInFlood();
    }
}

void ListenerSearch::search(const PathContext& context, Jobs& jobs, Goals goals) {
    origin_.trailFromSnapshot = origin_.trailFromFlood = {};
    if (context.nav.air) {
        // An air map rebuilt after an edit may contain a new path, so it counts as a change too.
        if (origin_.flood && &origin_.flood->air() != context.nav.air.get() &&
            context.time - origin_.mapsChangedAt < changeHeardWithin) {
            origin_.mapsChangedAt = context.time;
        }
        origin_.searchPeriod =
            context.time - std::max(origin_.changedAt, origin_.mapsChangedAt) < changeHeardWithin
                ? std::min(context.settings.interval, periodAfterChange)
                : context.settings.interval;
        searchGraph(context, jobs);
        searchAir(context, jobs, goals);
    }
    origin_.trailFromSnapshot = graph_.trail.corners();
    origin_.trailFromFlood = air_.trail.corners();
    const bool fromHere = graphIsFromHere(context);
    const bool full = fromHere && origin_.snapshot->isFull();
    hadFullSearchHere_ = full || (fromHere && hadFullSearchHere_);
    origin_.searchedHere = hadFullSearchHere_ && floodServes(context) &&
                           (origin_.flood->origin() == origin_.endpoint.place() ||
                            origin_.endpoint.carried().carrier != 0);
    origin_.upToDate = origin_.searchedHere && full && !graph_.task && !changeUnsearched_;
}

bool ListenerSearch::needsMapping(const PathContext& context) const {
    return context.nav.air && context.nav.air->hasUnmapped() && (!origin_.flood || awaitsMapping_);
}

} // namespace earshot::detail
