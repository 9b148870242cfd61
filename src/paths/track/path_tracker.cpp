#include "paths/track/path_tracker.h"

#include <cassert>

#include "acoustics/diffraction.h"
#include "base/prefetch.h"

namespace earshot::detail {
namespace {

// The assumed cost of each step before it has been measured, in units of about one ray.
constexpr std::uint32_t usualEstimate = 45;
constexpr std::uint32_t usualColdSearch = 250;
constexpr std::uint32_t usualFullSearch = 500;

// A path that seems to carry this many times the energy (3 dB more) makes a search urgent.
constexpr float worthSearching = 2;
// A first answer within this many seconds of a teleport is still applied without a fade.
constexpr double settlesWithin = 0.1;

PathEnds endsOf(const CarriedPoint& place, const SearchOrigin& origin, const RoutedSource& source) {
    const CarriedPoint& other = origin.endpoint.carried();
    return {place.world,    other.world,    glm::distance(place.world, other.world),
            place,          other,          source.attenuation,
            source.ignored, origin.isSound, source.cone != nullptr};
}

} // namespace

void PathTracker::reset(std::uint32_t turn, double time) {
    scheduler_.reset(turn);
    set_.clear();
    main_.reset();
    endpoint_.reset();
    search_.reset();
    status_ = EARSHOT_PATH_OFF;
    estimate_ = Estimate::none;
    seen_.originSearches = 0;
    followWork_ = workPerFollow + 1;
    searchWork_ = 2 * workPerSearch;
    settledAt_ = time;
    sourceMovedAt_ = -infinity;
    resettle();
}

void PathTracker::resettle() {
    scheduler_.restart();
    smoother_.settle();
    behind_ = true;
}

void PathTracker::prefetch() const {
    detail::prefetch(&smoother_, sizeof smoother_);
    detail::prefetch(set_.paths.data(), set_.paths.size() * sizeof(Path));
}

// Whether the level has changed where it matters to a source whose ends stand still.
bool PathTracker::isTouched(const PathContext& context, const SearchOrigin& origin) {
    const Level& level = *context.level;
    if (seen_.levelVersion == level.version()) {
        return false;
    }
    constexpr double margin = 0.1; // metres
    const ChangeKind least = inDeepShadow() ? ChangeKind::obstacle : ChangeKind::slimMover;
    if (level.changes().touch({position_, origin.endpoint.place()}, margin, seen_.levelVersion,
                              least) ||
        std::ranges::any_of(set_.paths, [&](const Path& path) {
            return path.live() && !path.estimated() && path.isTouched(level, ChangeKind::slimMover);
        })) {
        return true;
    }
    for (Path& path : set_.paths) {
        path.noteUntouched(level);
    }
    seen_.levelVersion = level.version();
    return false;
}

// Whether the origin's search may stop short of this source, as the small first search does after a
// teleport or a move through a surface. Following would lose the paths, so they are kept as they
// are until the next search.
bool PathTracker::awaitsSearch(const SearchOrigin& origin) const {
    constexpr float mostGrowth = 2; // the factor by which a path may have lengthened
    return main_ && origin.snapshot &&
           mostGrowth * set_.paths[*main_].length() > origin.snapshot->widest().completeBelow();
}

PathTracker::Demand PathTracker::demand(const PathContext& context, const SearchOrigin& origin,
                                        const RoutedSource& source, bool sourceChanged) {
    Demand demand;
    if (awaitsSearch(origin)) {
        behind_ = true;
        return demand;
    }
    const bool news = seen_.originSearches != origin.searches;
    const bool unanswered = status_ == EARSHOT_PATH_OFF || status_ == EARSHOT_PATH_NOT_READY ||
                            status_ == EARSHOT_PATH_PENDING;
    demand.first = status_ == EARSHOT_PATH_OFF ||
                   (unanswered && news && context.time - settledAt_ < settlesWithin);
    if ((estimated() || unanswered) && news) {
        demand.follow = usualEstimate;
    } else if (behind_ || sourceChanged || seen_.originMoves != origin.moves ||
               seen_.settingsVersion != context.settingsVersion || isTouched(context, origin)) {
        demand.follow = static_cast<std::uint32_t>(followWork_);
    }

    behind_ = demand.follow > 0;

    // An unreachable source searches new maps at once, in case a path has opened.
    const bool sealed = status_ == EARSHOT_PATH_UNREACHABLE;
    const bool mayHaveOpened =
        sealed && news &&
        context.time - (main_ ? origin.changedAt : origin.mapsChangedAt) < openedWithin;
    if (mayHaveOpened) {
        scheduler_.hurry();
    }
    const Due due = scheduler_.due(context, origin);
    demand.rough = estimate_ == Estimate::rough || unanswered || mayHaveOpened;
    demand.behindDoors = main_ && context.level->hasPassableFaces() &&
                         set_.paths[*main_].passedAtKilohertz() < nearlyOpen;
    demand.final = due == Due::final;
    demand.optional = estimate_ == Estimate::trusted && !demand.final;
    if (due == Due::first || due == Due::final || estimated() ||
        (due == Due::routine && !main_ && unanswered)) {
        demand.search = set_.isOpenInSight() ? workPerSearch : usualFullSearch;
    } else if (due == Due::routine) {
        demand.search = !set_.isOpenInSight() && search_.isCold(origin)
                            ? usualColdSearch
                            : static_cast<std::uint32_t>(searchWork_);
        if (std::exchange(seen_.offersOf, origin.searches) != origin.searches) {
            const PathEnds ends = roughEnds(source);
            offeredLouder_ =
                search_.loudestOffer(origin, ends) > worthSearching * mainLoudness(ends);
        }
        demand.rough = demand.rough || offeredLouder_;
    }
    return demand;
}

void PathTracker::takeSettings(const PathContext& context, const RoutedSource& source) {
    std::uint64_t ignored = 0;
    for (const ObjectId id : source.ignored) {
        ignored += scramble(id);
    }
    if (std::exchange(seen_.settingsVersion, context.settingsVersion) != context.settingsVersion) {
        smoother_.allowStep();
    }
    if (scopeVersion_ == context.scopeVersion && ignored_ == ignored) {
        return;
    }
    // The layers, volume or ignored objects may differ, so treat the whole level as changed.
    scopeVersion_ = context.scopeVersion;
    ignored_ = ignored;
    scheduler_.noteMoved(context.time);
    endpoint_.reset();
    set_.forgetAttempts();
    for (Path& path : set_.paths) {
        path.invalidate();
    }
    smoother_.allowStep();
}

PathEnds PathTracker::moveEnds(const PathContext& context, const SearchOrigin& origin,
                               const RoutedSource& source) {
    endpoint_.update(context, source.position,
                     {.ignored = origin.isSound ? std::span<const ObjectId>() : source.ignored,
                      .insideOut = origin.endpoint.inside(),
                      .buried = status_ == EARSHOT_PATH_IN_SOLID,
                      .rests = context.time - sourceMovedAt_ > SearchScheduler::finalAfter});
    if (endpoint_.moved() > 0) {
        sourceMovedAt_ = context.time;
    }
    if (endpoint_.moved() > 0 || origin.movedAt > scheduler_.movedAt()) {
        scheduler_.noteMoved(endpoint_.moved() > 0 ? context.time : origin.movedAt);
    }
    return endsOf(endpoint_.carried(), origin, source);
}

void PathTracker::coast(const PathContext& context, const SearchOrigin& origin,
                        const RoutedSource& source) {
    // Assume that the source's place in the air has moved by as much as its position.
    const PathEnds ends =
        endsOf({endpoint_.place() + (source.position - endpoint_.position())}, origin, source);
    for (Path& path : set_.paths) {
        if (path.live()) {
            path.coast(*context.level, ends);
        }
    }

    conclude(context, origin, ends, status_ != EARSHOT_PATH_OUTSIDE_VOLUME);
}

PathTracker::Outcome PathTracker::update(const PathContext& context, const SearchOrigin& origin,
                                         const RoutedSource& source, Plan plan,
                                         PathScratch& scratch) {
    // Aboard a vehicle, movement that both ends share does not count.
    const Vec3 carried = origin.endpoint.carried().carrier != 0
                             ? origin.endpoint.position() - originPosition_
                             : Vec3(0);
    moved_ = static_cast<float>(
        origin.endpoint.moved() +
        (status_ == EARSHOT_PATH_OFF ? 0 : glm::distance(position_ + carried, source.position)));
    position_ = source.position;
    originPosition_ = origin.endpoint.position();
    if (plan.service == Service::coast) {
        assert(status_ != EARSHOT_PATH_OFF && !plan.search);
        coast(context, origin, source);
        return {};
    }

    takeSettings(context, source);
    const PathEnds ends = moveEnds(context, origin, source);
    CollisionContext& collision = scratch.shortener.collision;
    collision.level = context.level.get();
    collision.crackWidth = context.crackWidth();
    collision.rays = scratch.shortener.openings.calls = 0;
    Step step{{context, origin, ends, set_, scratch.shortener},
              plan,
              scratch,
              endpoint_.crossed() || origin.crossedAt >= context.time,
              {}};
    if (step.crossed) {
        set_.forgetAttempts();
        smoother_.allowStep();
        search_.retry();
    }

    const std::optional<std::uint64_t> sightBefore = set_.doorsInSight();
    const bool inVolume = context.inVolume(ends.source) && context.inVolume(ends.listener);
    if (inVolume) {
        serve(step);
    } else {
        set_.clear();
        search_.retry();
        estimate_ = Estimate::none;
        scheduler_.noteIdle(origin);
    }
    set_.mergeTwins();
    set_.measureSeparations(context, scratch.shortener.openings);
    estimate_ = set_.hasEstimate() ? estimate_ : Estimate::none;
    sightChanged_ = sightChanged_ || set_.doorsInSight() != sightBefore;
    seen_.levelVersion = context.level->version();
    seen_.originMoves = origin.moves;
    behind_ = false;
    conclude(context, origin, ends, inVolume);

    Outcome& outcome = step.outcome;
    outcome.followWork +=
        1 + scratch.shortener.work() - (outcome.searched ? outcome.searchWork - workPerSearch : 0);
    outcome.needsMapping = search_.takeNeedsMapping();
    followWork_ += latestShare * (static_cast<float>(outcome.followWork) - followWork_);
    return outcome;
}

void PathTracker::conclude(const PathContext& context, const SearchOrigin& origin,
                           const PathEnds& ends, bool inVolume) {
    apart_ = static_cast<float>(ends.distance);
    set_.dropFaded();
    main_ = set_.weigh(ends);
    status_ = inVolume ? judge(context) : EARSHOT_PATH_OUTSIDE_VOLUME;
    if (!main_ && inVolume && context.nav.air && !origin.snapshot && !origin.flood) {
        status_ = EARSHOT_PATH_PENDING;
    }
    if (!answered(status_) && context.time - settledAt_ >= settlesWithin) {
        smoother_.fadeIn();
    } else if (status_ == EARSHOT_PATH_TOO_LONG) {
        smoother_.allowStep();
    }
}

std::int32_t PathTracker::judge(const PathContext& context) const {
    if (!main_) {
        return context.nav.air ? search_.failure().value_or(EARSHOT_PATH_PENDING)
                               : EARSHOT_PATH_NOT_READY;
    }
    const Path& path = set_.paths[*main_];
    // A new search stops at maxLength without meeting the path's doors, and says TOO_LONG. A path
    // that was kept from before must give the same status, so length is tested before doors.
    if (!path.direct() && path.length() > context.settings.maxLength) {
        return EARSHOT_PATH_TOO_LONG;
    }
    if (path.doors() != 0 && greatest(path.passed()) == 0) {
        return EARSHOT_PATH_UNREACHABLE;
    }
    return path.direct() ? EARSHOT_PATH_DIRECT : EARSHOT_PATH_FOUND;
}

const Hearing& PathTracker::hear(const PathContext& context, const SearchOrigin& origin,
                                 const RoutedSource& source, const StraightLine& straight) {
    assert(answered(status_));
    const Vec3 line =
        (source.position - origin.endpoint.position()) * (origin.isSound ? -1.0 : 1.0);
    const double distance = glm::length(line);
    // Rays cast before line of sight was lost or gained no longer describe the walls, so ignore
    // their gains. At the edge of a shadow the paths carry nearly all the sound until the next
    // cast.
    sightChanged_ = sightChanged_ && !straight.current;
    const StraightLine unknown{.gains = 0,
                               .blockage = straight.blockage,
                               .current = false,
                               .shareInSight = straight.shareInSight,
                               .directionInSight = straight.directionInSight};
    Hearing& hearing = smoother_.update(context, set_.paths, sightChanged_ ? unknown : straight,
                                        {source, static_cast<float>(distance),
                                         distance > 1e-9 ? Vec3f(line / distance) : Vec3f(0, 0, -1),
                                         apart_, moved_});
    const bool routed = main_ && (status_ == EARSHOT_PATH_DIRECT || status_ == EARSHOT_PATH_FOUND);
    hearing.pathLength = routed ? set_.paths[*main_].length() : 0;
    if (status_ != EARSHOT_PATH_FOUND) {
        hearing.pathObstruction = routed ? 0 : 1;
    }
    return hearing;
}

// Fills in only the fields that loudnessOf() reads.
PathEnds PathTracker::roughEnds(const RoutedSource& source) const {
    PathEnds ends;
    ends.distance = apart_;
    ends.attenuation = source.attenuation;
    return ends;
}

float PathTracker::mainLoudness(const PathEnds& ends) const {
    return main_ ? loudnessOf(set_.paths[*main_].length(), set_.paths[*main_].passedAtKilohertz(),
                              ends)
                 : 0;
}

float PathTracker::gain(const RoutedSource& source) const {
    const PathEnds ends = roughEnds(source);
    return std::sqrt(mainLoudness(ends) / loudnessOf(apart_, 1, ends));
}

bool PathTracker::hasShortOpenPath() const {
    return status_ == EARSHOT_PATH_FOUND && main_ && estimate_ != Estimate::rough &&
           set_.paths[*main_].passedAtKilohertz() == 1 &&
           set_.paths[*main_].detour(apart_) < shortDetour;
}

std::uint32_t PathTracker::pathCount() const {
    if (status_ != EARSHOT_PATH_DIRECT && status_ != EARSHOT_PATH_FOUND) {
        return 0;
    }
    return static_cast<std::uint32_t>(std::ranges::count_if(set_.paths, [&](const Path& path) {
        return path.weight > 0 || (main_ && &path == &set_.paths[*main_]);
    }));
}

const Path& PathTracker::heardPath(std::uint32_t path) const {
    assert(main_ && path < pathCount());
    const std::size_t main = main_.value_or(0);
    std::size_t index = main;
    for (std::size_t i = 0; path > 0; ++i) {
        if (i != main && set_.paths[i].weight > 0) {
            index = i;
            --path;
        }
    }
    return set_.paths[index];
}

void PathTracker::points(std::uint32_t path, Vector<Vec3>& out) const {
    out.clear();
    if (!main_ || path >= pathCount()) {
        return;
    }
    for (const Bend& bend : heardPath(path).chain()) {
        out.push_back(bend.at);
    }
}

} // namespace earshot::detail
