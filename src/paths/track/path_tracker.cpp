#include "paths/track/path_tracker.h"

#include <utility>

#include "base/scramble.h"

namespace earshot::detail {

void PathTracker::reset(std::uint32_t turn) {
    constexpr std::uint32_t goldenRatio = 0x9E3779B9U;
    phase_ = static_cast<float>((turn * goldenRatio) >> 8U) / (1U << 24U);
    set_.clear();
    main_.reset();
    endpoint_.reset();
    visible_.forget();
    searched_ = {};
    failure_.reset();
    status_ = EARSHOT_PATH_OFF;
    resettle();
}

void PathTracker::resettle() {
    settling_ = true;
    smoother_.settle();
}

bool PathTracker::searchDue(const PathContext& frame, const ListenerSearch& ear) const {
    if (ear.snapshot() == nullptr) {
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

// True if a path was lost.
bool PathTracker::followPaths(const PathContext& frame, const PathEnds& ends,
                              PathShortener& shortener) {
    bool lost = false;
    for (Path& path : set_.paths) {
        if (!path.live()) {
            continue;
        }
        const float passed = path.passed()[kilohertzBand];
        const std::uint64_t doors = path.doors();
        const Path::Followed followed = path.follow(frame, ends, levelVersion_, shortener);
        if (followed == Path::Followed::lost) {
            lost = true;
            if (path.weight > 0) {
                set_.forgetAttempts();
                overdue_ = true;
            }
            if (frame.level->version() != levelVersion_) {
                smoother_.allowStep();
            }
        } else if (passed != path.passed()[kilohertzBand] && path.weight > 0) {
            smoother_.allowStep();
            if (path.doors() != doors) {
                // There may be a way round the door that it has come to cross.
                set_.forgetAttempts();
                overdue_ = true;
            }
        }
    }
    return lost;
}

void PathTracker::addStraight(const PathContext& frame, const PathEnds& ends,
                              PathScratch& scratch) {
    scratch.straight.assign({Bend::loose(ends.source), Bend::loose(ends.listener)});
    set_.add(scratch.straight, frame, ends);
}

void PathTracker::lookStraight(const PathContext& frame, const PathEnds& ends,
                               PathScratch& scratch) {
    if (!set_.hasDirect() && !frame.level->blocked(ends.source, ends.listener, frame.solids())) {
        addStraight(frame, ends, scratch);
        if (openedBy(frame, frame.levelChangedAt)) {
            smoother_.allowStep();
        }
    }
}

PathTracker::Followed PathTracker::follow(const PathContext& frame, const ListenerSearch& ear,
                                          const RoutedSource& source, bool maySearch,
                                          PathScratch& scratch) {
    std::uint64_t ignored = 0;
    for (const ObjectId id : source.ignored) {
        ignored += scramble(id);
    }
    if (std::exchange(settingsVersion_, frame.settingsVersion) != frame.settingsVersion) {
        smoother_.allowStep();
    }
    if (scopeVersion_ != frame.scopeVersion || ignored != ignored_) {
        // The layers, the volume or what it ignores may differ: as if the whole level had changed.
        ignored_ = ignored;
        unfinished_ = true;
        set_.forgetAttempts();
        endpoint_.reset();
        levelVersion_ = frame.level->version() + 2;
        scopeVersion_ = frame.scopeVersion;
        smoother_.allowStep();
    }
    settledAt_ = settling_ ? frame.time : settledAt_;
    const Endpoint& listener = ear.endpoint();
    endpoint_.update(frame, source.position,
                     {.ignored = ear.isSound() ? std::span<const ObjectId>() : source.ignored,
                      .insideOut = listener.inside(),
                      .buried = status_ == EARSHOT_PATH_IN_SOLID});
    const PathEnds ends{endpoint_.place(), listener.place(),
                        glm::distance(endpoint_.place(), listener.place()), source.ignored,
                        ear.isSound()};
    const bool moved = endpoint_.moved() > 0 || earMoves_ != ear.moves();
    const bool changed = moved || levelVersion_ != frame.level->version();
    moved_ = static_cast<float>(endpoint_.moved() + listener.moved());
    apart_ = static_cast<float>(ends.distance);
    if (moved) {
        movedAt_ = frame.time;
        sourceMovedAt_ = endpoint_.moved() > 0 ? frame.time : sourceMovedAt_;
        unfinished_ = true;
    }
    const bool crossed = endpoint_.crossed() || listener.crossed();
    if (crossed) {
        set_.forgetAttempts();
        smoother_.allowStep();
        failure_.reset();
    }

    Followed followed;
    CollisionContext& collision = scratch.shortener.collision;
    collision.level = frame.level.get();
    collision.obstacles = frame.solids();
    collision.crackWidth = frame.crackWidth();
    const bool inVolume = frame.inVolume(ends.source) && frame.inVolume(ends.listener);
    if (inVolume) {
        const bool lost = changed && followPaths(frame, ends, scratch.shortener);
        const bool due = searchDue(frame, ear);
        // Far down a winding way, sight cannot come without warning, and the rays give it.
        constexpr float nearSight = 1.5F;
        constexpr float nearby = 10;
        if (settling_ || due || lost || straightClear_ || !answered(status_) ||
            (changed &&
             (apart_ < nearby || (main_ && set_.paths[*main_].length() < apart_ + nearSight)))) {
            lookStraight(frame, ends, scratch);
        }
        const bool bereft =
            (lost || crossed) && std::ranges::none_of(set_.paths, [](const Path& path) {
                return path.live() && path.weight > 0;
            });
        if (bereft) {
            searched_.triedFlood = 0;
            failure_.reset();
        }
        if (const SearchSnapshot* standing = ear.snapshot();
            standing != nullptr && (due || bereft)) {
            const bool cold = doorsInSight_ != 0 && (readyToFinish(frame, ear) ||
                                                     !visible_.holdsFor(*standing->nav->graph));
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
    main_ = weigh(set_.paths, ends.distance);

    const std::int32_t status = inVolume ? judge(frame, ear) : EARSHOT_PATH_OUTSIDE_VOLUME;
    if (!answered(status)) {
        smoother_.fadeIn();
    } else if (status == EARSHOT_PATH_TOO_LONG) {
        smoother_.allowStep();
    }
    status_ = status;

    std::optional<std::uint64_t> doorsInSight;
    for (const Path& path : set_.paths) {
        doorsInSight = path.live() && path.direct() ? path.doors() : doorsInSight;
    }
    followed.sightChanged = doorsInSight != doorsInSight_;
    doorsInSight_ = doorsInSight;
    levelVersion_ = frame.level->version();
    earMoves_ = ear.moves();
    settling_ = false;
    return followed;
}

std::int32_t PathTracker::judge(const PathContext& frame, const ListenerSearch& ear) const {
    if (main_) {
        const Path& path = set_.paths[*main_];
        if (path.doors() != 0 && greatest(path.passed()) == 0) {
            return EARSHOT_PATH_UNREACHABLE;
        }
        if (path.direct()) {
            return EARSHOT_PATH_DIRECT;
        }
        return path.length() > frame.settings.maxLength ? EARSHOT_PATH_TOO_LONG
                                                        : EARSHOT_PATH_FOUND;
    }
    if (!frame.nav) {
        return EARSHOT_PATH_NOT_READY;
    }
    return ear.snapshot() != nullptr ? failure_.value_or(EARSHOT_PATH_PENDING)
                                     : EARSHOT_PATH_PENDING;
}

const Hearing& PathTracker::hear(const PathContext& frame, const ListenerSearch& ear,
                                 const RoutedSource& source, const StraightLine& straight) {
    const Vec3 line = (source.position - ear.endpoint().position()) * (ear.isSound() ? -1.0 : 1.0);
    const double distance = glm::length(line);
    straightClear_ = !straight.crossesSolid;
    Hearing& hearing = smoother_.update(frame, set_.paths, straight,
                                        {source.attenuation, static_cast<float>(distance),
                                         distance > 1e-9 ? Vec3f(line / distance) : Vec3f(0, 0, -1),
                                         apart_, moved_});
    const bool routed = main_ && (status_ == EARSHOT_PATH_DIRECT || status_ == EARSHOT_PATH_FOUND);
    hearing.pathLength = routed ? set_.paths[*main_].length() : 0;
    if (status_ != EARSHOT_PATH_FOUND) {
        hearing.pathObstruction = routed ? 0 : 1;
    }
    return hearing;
}

bool PathTracker::atRest(const PathContext& frame, const ListenerSearch& ear) const {
    return !settling_ && earMoves_ == ear.moves() && levelVersion_ == frame.level->version() &&
           settingsVersion_ == frame.settingsVersion &&
           (answered(status_) ? smoother_.steady() : status_ >= EARSHOT_PATH_OUTSIDE_VOLUME) &&
           !searchDue(frame, ear);
}

std::uint32_t PathTracker::pathCount() const {
    const bool routed = status_ == EARSHOT_PATH_DIRECT || status_ == EARSHOT_PATH_FOUND;
    return routed ? static_cast<std::uint32_t>(std::ranges::count_if(
                        set_.paths,
                        [&](const Path& path) {
                            return path.weight > 0 || (main_ && &path == &set_.paths[*main_]);
                        }))
                  : 0;
}

void PathTracker::points(std::uint32_t path, Vector<Vec3>& out) const {
    out.clear();
    if (!main_ || path >= pathCount()) {
        return;
    }
    std::size_t index = *main_;
    for (std::size_t i = 0; path > 0; ++i) {
        if (i != *main_ && set_.paths[i].weight > 0) {
            index = i;
            --path;
        }
    }
    for (const Bend& bend : set_.paths[index].chain()) {
        out.push_back(bend.at);
    }
}

} // namespace earshot::detail
