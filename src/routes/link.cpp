#include "routes/link.h"

#include <utility>

#include "base/scramble.h"

namespace earshot::detail {

void Link::reset(std::uint32_t turn) {
    constexpr std::uint32_t goldenRatio = 0x9E3779B9U;
    phase_ = static_cast<float>((turn * goldenRatio) >> 8U) / (1U << 24U);
    set_.clear();
    main_.reset();
    anchor_.reset();
    sight_.forget();
    searched_ = {};
    failure_.reset();
    status_ = EARSHOT_PATH_OFF;
    resettle();
}

void Link::resettle() {
    settling_ = true;
    blend_.settle();
}

bool Link::searchDue(const Frame& frame, const Ear& ear) const {
    if (ear.standing() == nullptr) {
        return false;
    }
    if (settling_ || overdue_ || (!main_ && !failure_ && status_ != EARSHOT_PATH_OUTSIDE_VOLUME)) {
        return true;
    }
    if (!unfinished_ && !provisional_ && earSearches_ == ear.searches()) {
        return false;
    }
    // Each link has its own moment in the period.
    const double period = frame.searchPeriod();
    const double turns = frame.time / period + phase_;
    return !(period > frame.seconds) || turns - std::floor(turns) < frame.seconds / period;
}

// True if a route was lost.
bool Link::followRoutes(const Frame& frame, const RouteEnds& ends, Tightener& tightener) {
    bool lost = false;
    for (Route& route : set_.routes) {
        if (!route.live()) {
            continue;
        }
        const float passed = route.passed()[kilohertzBand];
        const std::uint64_t doors = route.doors();
        const Route::Followed followed = route.follow(frame, ends, levelVersion_, tightener);
        if (followed == Route::Followed::lost) {
            lost = true;
            if (route.weight > 0) {
                set_.forgetVerdicts();
                overdue_ = true;
            }
            if (frame.level->version() != levelVersion_) {
                blend_.allowStep();
            }
        } else if (passed != route.passed()[kilohertzBand] && route.weight > 0) {
            blend_.allowStep();
            if (route.doors() != doors) {
                // There may be a way round the door that it has come to cross.
                set_.forgetVerdicts();
                overdue_ = true;
            }
        }
    }
    return lost;
}

void Link::addStraight(const Frame& frame, const RouteEnds& ends, RouteScratch& scratch) {
    scratch.straight.assign({Bend::loose(ends.source), Bend::loose(ends.listener)});
    set_.add(scratch.straight, frame, ends);
}

void Link::lookStraight(const Frame& frame, const RouteEnds& ends, RouteScratch& scratch) {
    if (!set_.hasDirect() && !frame.level->blocked(ends.source, ends.listener, frame.solids())) {
        addStraight(frame, ends, scratch);
        if (openedBy(frame, frame.levelChangedAt)) {
            blend_.allowStep();
        }
    }
}

Link::Followed Link::follow(const Frame& frame, const Ear& ear, const RoutedSource& source,
                            bool maySearch, RouteScratch& scratch) {
    std::uint64_t ignored = 0;
    for (const ObjectId id : source.ignored) {
        ignored += scramble(id);
    }
    if (std::exchange(settingsVersion_, frame.settingsVersion) != frame.settingsVersion) {
        blend_.allowStep();
    }
    if (scopeVersion_ != frame.scopeVersion || ignored != ignored_) {
        // The layers, the volume or what it ignores may differ: as if the whole level had changed.
        ignored_ = ignored;
        unfinished_ = true;
        set_.forgetVerdicts();
        anchor_.reset();
        levelVersion_ = frame.level->version() + 2;
        scopeVersion_ = frame.scopeVersion;
        blend_.allowStep();
    }
    settledAt_ = settling_ ? frame.time : settledAt_;
    const Anchor& listener = ear.anchor();
    anchor_.update(frame, source.position,
                   {.ignored = ear.isSound() ? std::span<const ObjectId>() : source.ignored,
                    .insideOut = listener.inside(),
                    .buried = status_ == EARSHOT_PATH_IN_SOLID});
    const RouteEnds ends{anchor_.place(), listener.place(),
                         glm::distance(anchor_.place(), listener.place()), source.ignored,
                         ear.isSound()};
    const bool moved = anchor_.moved() > 0 || earMoves_ != ear.moves();
    const bool changed = moved || levelVersion_ != frame.level->version();
    moved_ = static_cast<float>(anchor_.moved() + listener.moved());
    apart_ = static_cast<float>(ends.distance);
    if (moved) {
        movedAt_ = frame.time;
        sourceMovedAt_ = anchor_.moved() > 0 ? frame.time : sourceMovedAt_;
        unfinished_ = true;
    }
    const bool crossed = anchor_.crossed() || listener.crossed();
    if (crossed) {
        set_.forgetVerdicts();
        blend_.allowStep();
        failure_.reset();
    }

    Followed followed;
    Terrain& terrain = scratch.tightener.terrain;
    terrain.level = frame.level.get();
    terrain.obstacles = frame.solids();
    terrain.crackWidth = frame.crackWidth();
    const bool inVolume = frame.inVolume(ends.source) && frame.inVolume(ends.listener);
    if (inVolume) {
        const bool lost = changed && followRoutes(frame, ends, scratch.tightener);
        const bool due = searchDue(frame, ear);
        // Far down a winding way, sight cannot come without warning, and the rays give it.
        constexpr float nearSight = 1.5F;
        constexpr float nearby = 10;
        if (settling_ || due || lost || straightClear_ || !answered(status_) ||
            (changed &&
             (apart_ < nearby || (main_ && set_.routes[*main_].length() < apart_ + nearSight)))) {
            lookStraight(frame, ends, scratch);
        }
        const bool bereft =
            (lost || crossed) && std::ranges::none_of(set_.routes, [](const Route& route) {
                return route.live() && route.weight > 0;
            });
        if (bereft) {
            searched_.triedFlood = 0;
            failure_.reset();
        }
        if (const Standing* standing = ear.standing(); standing != nullptr && (due || bereft)) {
            const bool cold = doorsInSight_ != 0 && (readyToFinish(frame, ear) ||
                                                     !sight_.holdsFor(*standing->atlas->graph));
            followed.searched =
                settling_ || bereft || (maySearch && (!cold || frame.mayColdSearch()));
            overdue_ = !followed.searched;
        }
        if (followed.searched) {
            search(frame, ear, ends, scratch);
        }
    } else {
        set_.clear();
        failure_.reset();
        overdue_ = unfinished_ = provisional_ = false;
        earSearches_ = ear.searches();
    }
    set_.mergeTwins();
    set_.dropFaded();
    main_ = weigh(set_.routes, ends.distance);

    const std::int32_t status = inVolume ? judge(frame, ear) : EARSHOT_PATH_OUTSIDE_VOLUME;
    if (!answered(status)) {
        blend_.fadeIn();
    } else if (status == EARSHOT_PATH_TOO_LONG) {
        blend_.allowStep();
    }
    status_ = status;

    std::optional<std::uint64_t> doorsInSight;
    for (const Route& route : set_.routes) {
        doorsInSight = route.live() && route.direct() ? route.doors() : doorsInSight;
    }
    followed.sightChanged = doorsInSight != doorsInSight_;
    doorsInSight_ = doorsInSight;
    levelVersion_ = frame.level->version();
    earMoves_ = ear.moves();
    settling_ = false;
    return followed;
}

std::int32_t Link::judge(const Frame& frame, const Ear& ear) const {
    if (main_) {
        const Route& route = set_.routes[*main_];
        if (route.doors() != 0 && greatest(route.passed()) == 0) {
            return EARSHOT_PATH_UNREACHABLE;
        }
        if (route.direct()) {
            return EARSHOT_PATH_DIRECT;
        }
        return route.length() > frame.settings.maxLength ? EARSHOT_PATH_TOO_LONG
                                                         : EARSHOT_PATH_FOUND;
    }
    if (!frame.atlas) {
        return EARSHOT_PATH_NOT_READY;
    }
    return ear.standing() != nullptr ? failure_.value_or(EARSHOT_PATH_PENDING)
                                     : EARSHOT_PATH_PENDING;
}

const Hearing& Link::hear(const Frame& frame, const Ear& ear, const RoutedSource& source,
                          const StraightLine& straight) {
    const Vec3 line = (source.position - ear.anchor().position()) * (ear.isSound() ? -1.0 : 1.0);
    const double distance = glm::length(line);
    straightClear_ = !straight.crossesSolid;
    Hearing& hearing =
        blend_.update(frame, set_.routes, straight,
                      {source.attenuation, static_cast<float>(distance),
                       distance > 1e-9 ? Vec3f(line / distance) : Vec3f(0, 0, -1), apart_, moved_});
    const bool routed = main_ && (status_ == EARSHOT_PATH_DIRECT || status_ == EARSHOT_PATH_FOUND);
    hearing.pathLength = routed ? set_.routes[*main_].length() : 0;
    if (status_ != EARSHOT_PATH_FOUND) {
        hearing.pathObstruction = routed ? 0 : 1;
    }
    return hearing;
}

bool Link::atRest(const Frame& frame, const Ear& ear) const {
    return !settling_ && earMoves_ == ear.moves() && levelVersion_ == frame.level->version() &&
           settingsVersion_ == frame.settingsVersion &&
           (answered(status_) ? blend_.steady() : status_ >= EARSHOT_PATH_OUTSIDE_VOLUME) &&
           !searchDue(frame, ear);
}

std::uint32_t Link::routeCount() const {
    const bool routed = status_ == EARSHOT_PATH_DIRECT || status_ == EARSHOT_PATH_FOUND;
    return routed ? static_cast<std::uint32_t>(std::ranges::count_if(
                        set_.routes,
                        [&](const Route& route) {
                            return route.weight > 0 || (main_ && &route == &set_.routes[*main_]);
                        }))
                  : 0;
}

void Link::points(std::uint32_t route, Vector<Vec3>& out) const {
    out.clear();
    if (!main_ || route >= routeCount()) {
        return;
    }
    std::size_t index = *main_;
    for (std::size_t i = 0; route > 0; ++i) {
        if (i != *main_ && set_.routes[i].weight > 0) {
            index = i;
            --route;
        }
    }
    for (const Bend& bend : set_.routes[index].chain()) {
        out.push_back(bend.at);
    }
}

} // namespace earshot::detail
