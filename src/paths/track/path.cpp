#include "paths/track/path.h"

#include <cassert>

#include "acoustics/diffraction.h"
#include "paths/track/door_tally.h"

namespace earshot::detail {
namespace {

// A door within this many metres of a path may cover the gap that the path goes through.
constexpr double touchMargin = 0.1;
constexpr double roundingMargin = 0.01;
// Bends count as moving rigidly if the length between them changes by under this many metres each.
constexpr double rigidTolerance = 1e-4;

// Sliding moves every bend and costs a ray per leg, so it waits until a leg would turn by this many
// radians. The threshold is a degree, or more for a silent rival or a loose bend.
constexpr double heardStrain = 0.018;
constexpr double unheardStrain = 0.06;
constexpr double looseStrain = 0.05;

double middleLengthOf(const Chain& chain) {
    return lengthOf(std::span(chain).subspan(1, chain.size() - 2));
}

} // namespace

Path::Path(const Chain& chain, const PathContext& context, const PathEnds& ends,
           OpeningFinder& openings)
    : chain_(chain), levelVersion_(context.level->version()), source_(ends.carriedSource),
      listener_(ends.carriedListener) {
    assert(chain.size() >= 2 && chain.front().at == ends.source &&
           chain.back().at == ends.listener);
    noteTightened(context);
    measureShape(*context.level);
    measureDoors(context, ends, true);
    measureOpenings(context, openings);
    coast(*context.level, ends);
}

Path Path::estimate(const Chain& chain, const Bands& passed, float narrowing,
                    const PathContext& context, const PathEnds& ends) {
    assert(chain.size() > 2);
    Path path(chain);
    path.state_ = State::estimated;
    path.passed_ = passed;
    path.doors_ = passed == Bands(1) ? 0 : 1;
    path.measureShape(*context.level);
    path.narrowing_ = narrowing;
    path.coast(*context.level, ends);
    return path;
}

Obstacles Path::obstacles(const PathContext& context) const {
    return {.layers = context.settings.layers,
            .slim = slim_ == Slim::clear,
            .doors = true,
            .passed = passedDoors_};
}

bool Path::isTouched(const Level& level, ChangeKind least) const {
    const ChangeLog& changes = level.changes();
    Bounds all = bounds_;
    all.add(chain_.back().at);
    if (!changes.touch(all.grown(moverReach), levelVersion_, least)) {
        return false;
    }
    for (std::size_t i = 1; i < chain_.size(); ++i) {
        // An object that moves near a bend may change the size of the bend's opening.
        const Vec3& at = chain_[i].at;
        if (changes.touch({chain_[i - 1].at, at}, touchMargin, levelVersion_, least) ||
            (chain_[i].held() && changes.touch({at, at}, ChangeLog::widestMargin, levelVersion_,
                                               ChangeKind::obstacle))) {
            return true;
        }
    }
    return false;
}

// Moves each bend with its edge, and loosens a bend whose edge has gone. Returns true if the path
// may need tightening, which it does not if all the bends moved rigidly together in the volume.
bool Path::followEdges(const PathContext& context, bool wrapsSlim) {
    const Level& level = *context.level;
    const double lengthBefore = middleLengthOf(chain_);
    std::size_t moved = 0;
    bool freed = false;
    for (std::size_t i = 1; i + 1 < chain_.size(); ++i) {
        Bend& bend = chain_[i];
        const Body* body = bend.held() ? level.find(bend.edge.body) : nullptr;
        const bool stays =
            body != nullptr && (wrapsSlim || !body->moving || !body->slim || body->door);
        const std::optional<Edge> edge =
            stays ? bend.edge.on(*body, context.settings.layers) : std::nullopt;
        if (!edge) {
            bend = Bend::loose(bend.at);
            freed = true;
        } else if (!edge->liesAs(bend.edge)) {
            const Vec3 standOff = bend.at - bend.onEdge();
            bend.edge = *edge;
            bend.at = bend.onEdge() + standOff;
            ++moved;
            freed = freed || !context.inVolume(bend.at);
        }
    }
    const bool rigid = !freed && moved == chain_.size() - 2 &&
                       std::abs(middleLengthOf(chain_) - lengthBefore) <
                           rigidTolerance * static_cast<double>(moved);
    for (std::size_t i = 1; i + 1 < chain_.size(); ++i) {
        Bend& bend = chain_[i];
        if (moved > 0) {
            EdgePointSolver::standOff(chain_[i - 1], bend, chain_[i + 1]);
        }
        // The surface that stopped the bend from sliding may have gone.
        if (!rigid && (bend.atLimit() || bend.stuck) &&
            level.changes().touch(Bounds::spanning(bend.at, bend.at).grown(roundingMargin),
                                  levelVersion_, ChangeKind::obstacle)) {
            bend.low = Bend().low;
            bend.high = Bend().high;
            freed = true;
        }
    }
    return freed || (moved > 0 && !rigid);
}

bool Path::legsClear(ChangeKind least, const CollisionContext& collision) const {
    const ChangeLog& changes = collision.level->changes();
    for (std::size_t i = 1; i < chain_.size(); ++i) {
        if (changes.touch({chain_[i - 1].at, chain_[i].at}, roundingMargin, levelVersion_, least) &&
            !collision.clear(chain_[i - 1], chain_[i])) {
            return false;
        }
    }
    return true;
}

// Tries to go around a new obstacle. Failing that, the path passes through slim movers (such as a
// person in a doorway), then through doors too, and otherwise is lost.
void Path::repair(PathShortener& shortener) {
    Obstacles& obstacles = shortener.collision.obstacles;
    if (shortener.repair(chain_)) {
        return;
    }
    if (std::exchange(obstacles.slim, false)) {
        slim_ = Slim::passing;
        if (shortener.repair(chain_)) {
            return;
        }
    }
    obstacles.doors = false;
    if (!shortener.collision.level->hasPassableFaces() || !shortener.repair(chain_)) {
        lose();
    }
}

bool Path::strained(std::size_t i, const Tension& tension, float detour) const {
    const Bend& bend = chain_[i];
    const Legs legs(chain_, i);
    if (!bend.held()) {
        return std::abs(glm::distance(legs.in, legs.out) - tension.pull) > looseStrain;
    }
    const double strain = std::abs(bend.pull(legs.in, legs.out) - tension.pull);
    if (bend.slack(legs.in, legs.out) > tension.slack ||
        strain > (weight > 0 ? heardStrain : unheardStrain)) {
        return true;
    }
    if (detour > shallowShadow || weight == 0 || bend.atLimit()) {
        return false;
    }
    // Near the edge of a shadow, the length that sliding would save can be heard sooner.
    const double in = glm::distance(chain_[i - 1].at, bend.at);
    const double out = glm::distance(bend.at, chain_[i + 1].at);
    return strain * strain * in * out > 2 * (in + out) * audibleExcess(detour);
}

bool Path::slack(std::size_t i, const Tension& tension) const {
    const Legs legs(chain_, i);
    return chain_[i].slack(legs.in, legs.out) > tension.slack;
}

void Path::noteTightened(const PathContext& context) {
    const auto tensionAt = [&](std::size_t i) -> Tension {
        const Legs legs(chain_, i);
        if (!chain_[i].held()) {
            return {static_cast<float>(glm::distance(legs.in, legs.out)), 0};
        }
        // A slack bend that could not be removed is left alone until its slack grows by half.
        const auto slack = static_cast<float>(chain_[i].slack(legs.in, legs.out));
        return {static_cast<float>(chain_[i].pull(legs.in, legs.out)),
                slack < 0 ? 0 : 1.5F * slack + 2e-4F};
    };
    if (chain_.size() > 2) {
        first_ = tensionAt(1);
        last_ = tensionAt(chain_.size() - 2);
    }
    if (!std::ranges::all_of(chain_, [&](const Bend& bend) { return context.inVolume(bend.at); })) {
        lose();
    }
}

void Path::follow(const PathContext& context, const PathEnds& ends, bool wrapsSlim,
                  PathShortener& shortener) {
    assert(live() && !estimated());
    const Level& level = *context.level;
    const ChangeKind least = wrapsSlim ? ChangeKind::slimMover : ChangeKind::obstacle;
    const bool letsGoOfSlim = !wrapsSlim && slim_ == Slim::clear && level.hasSlimMovers();
    const bool touched = letsGoOfSlim || isTouched(level, least);
    const bool testsSlim = wrapsSlim && level.hasSlimMovers() &&
                           (slim_ == Slim::untested || (slim_ == Slim::passing && touched));
    slim_ = !wrapsSlim ? Slim::untested : level.hasSlimMovers() ? slim_ : Slim::clear;
    const bool sourceMoved = chain_.front().at != ends.source;
    const bool listenerMoved = chain_.back().at != ends.listener;
    if (!touched && !testsSlim && !sourceMoved && !listenerMoved) {
        noteUntouched(level);
        coast(level, ends);
        return;
    }

    // Move the bends with their edges, and then the ends, which wrap whatever they pass.
    CollisionContext& collision = shortener.collision;
    collision.obstacles = obstacles(context);
    if (touched) {
        chain_.front() = Bend::loose(sourceMoved ? source_.in(level) : ends.source);
        chain_.back() = Bend::loose(listenerMoved ? listener_.in(level) : ends.listener);
    }
    const bool freed = touched && followEdges(context, wrapsSlim);
    const std::size_t count = chain_.size();
    bool clear = !sourceMoved || shortener.moveEnd(chain_, false, ends.source);
    clear = (!listenerMoved || shortener.moveEnd(chain_, true, ends.listener)) && clear;
    source_ = ends.carriedSource;
    listener_ = ends.carriedListener;

    // Go around any obstacle that has moved across the path.
    if (testsSlim) {
        slim_ = Slim::clear;
        collision.obstacles.slim = true;
    }
    clear =
        clear && (testsSlim ? shortener.clear(chain_) : !touched || legsClear(least, collision));
    // If the level has not changed, a path that cannot follow its end has met a crack or dead end.
    if (!clear && !touched && !testsSlim) {
        lose();
    } else if (!clear) {
        repair(shortener);
    }
    if (!live()) {
        return;
    }
    state_ = chain_.size() == 2 ? State::tight : State::followed;
    levelVersion_ = level.version();

    const auto detourNow = [&] {
        return static_cast<float>(glm::distance(ends.source, chain_[1].at) + middleLength_ +
                                  glm::distance(chain_[count - 2].at, ends.listener) -
                                  ends.distance);
    };
    const bool reshaped =
        freed || !clear || chain_.size() != count ||
        (count > 2 && (((sourceMoved || touched) && strained(1, first_, detourNow())) ||
                       ((listenerMoved || touched) && strained(count - 2, last_, detourNow()))));
    if (reshaped) {
        // When only the listener's end gains or loses a bend, the far bends rarely move. Many paths
        // do that in the same update, so tighten just the tail.
        if (freed || !clear || sourceMoved ||
            (chain_.size() == count && !slack(count - 2, last_))) {
            shortener.tighten(chain_, false);
        } else {
            shortener.tightenTail(chain_);
        }
        noteTightened(context);
    }
    if (reshaped || touched || sourceMoved) {
        measureShape(level);
    }
    if (reshaped || touched || (sourceMoved && doorAtSource_) ||
        (listenerMoved && doorAtListener_)) {
        measureDoors(context, ends, !collision.obstacles.doors);
    }
    // Moving an end creates no opening, but can change the turn at the existing narrow openings.
    if (reshaped || touched || narrowing_ > 0) {
        measureOpenings(context, shortener.openings);
    }
    coast(level, ends);
}

void Path::finish(const PathContext& context, const PathEnds& ends, PathShortener& shortener) {
    if (state_ != State::followed) {
        return;
    }
    shortener.collision.obstacles = obstacles(context);
    shortener.tighten(chain_, true);
    state_ = State::tight;
    noteTightened(context);
    measureShape(*context.level);
    measureDoors(context, ends, false);
    measureOpenings(context, shortener.openings);
    coast(*context.level, ends);
}

void Path::measureShape(const Level& level) {
    direct_ = chain_.size() == 2;
    middleLength_ = 0;
    middleTurning_ = 0;
    bounds_ = {chain_[0].at, chain_[0].at};
    for (std::size_t i = 1; i + 1 < chain_.size(); ++i) {
        const Vec3 leg = chain_[i].at - chain_[i - 1].at;
        const double length = glm::length(leg);
        const Vec3f direction(leg / std::max(length, 1e-12));
        middleLength_ += i > 1 ? length : 0;
        middleTurning_ += i > 1 ? glm::distance(direction, lastButOne_) : 0;
        lastButOne_ = direction;
        bounds_.add(chain_[i].at);
    }
    const auto carried = [&](const Bend& bend) {
        const Body* body = level.hasMovingSolids() ? level.find(bend.edge.body) : nullptr;
        return CarriedPoint::on(body != nullptr && body->moving ? body : nullptr, bend.at);
    };
    firstBend_ = carried(chain_[1]);
    lastBend_ = carried(chain_[chain_.size() - 2]);
}

void Path::measureDoors(const PathContext& context, const PathEnds& ends, bool mayCrossAny) {
    DoorTally tally(*context.level, context.settings.layers, ends.ignored);
    doorAtSource_ = doorAtListener_ = false;
    if (context.level->hasPassableFaces()) {
        // A path goes around the doors that it did not cross before, so most paths skip this loop.
        for (std::size_t i = 1; i < chain_.size() && (mayCrossAny || !passedDoors_.empty()); ++i) {
            doorAtListener_ = tally.addLeg(chain_[i - 1].at, chain_[i].at);
            doorAtSource_ = i == 1 ? doorAtListener_ : doorAtSource_;
        }
        for (std::size_t i = 1; i + 1 < chain_.size(); ++i) {
            tally.addChink(chain_[i - 1], chain_[i], chain_[i + 1], context.crackWidth());
        }
    }
    passed_ = tally.energy();
    doors_ = tally.hash();
    tally.listDoors(passedDoors_);
}

void Path::measureOpenings(const PathContext& context, OpeningFinder& openings) {
    narrowing_ = direct_ ? 0 : narrowingOf(*context.level, view(context), openings);
}

void Path::coast(const Level& level, const PathEnds& ends) {
    const Vec3 first = direct_ ? ends.listener : firstBend_.in(level);
    const Vec3 lastLeg = ends.listener - (direct_ ? ends.source : lastBend_.in(level));
    const double length = glm::length(lastLeg);
    const Vec3f direction = length > 1e-9 ? Vec3f(lastLeg / length) : Vec3f(0, 0, 1);
    length_ = static_cast<float>(
        direct_ ? length : glm::distance(ends.source, first) + middleLength_ + length);
    turning_ = direct_ ? 0 : middleTurning_ + glm::distance(direction, lastButOne_);
    const Vec3f leaving = ends.reversed || ends.directional
                              ? Vec3f(unitOr(first - ends.source, Vec3(0, 0, -1)))
                              : Vec3f(0);
    arrival_ = ends.reversed ? leaving : -direction;
    departure_ = !ends.directional ? Vec3f(0) : ends.reversed ? -direction : leaving;
    kept_ = narrowing_ > 0
                ? std::exp(-narrowing_ * std::min(1.F, detour(ends.distance) / fullDetour))
                : 1;
}

} // namespace earshot::detail
