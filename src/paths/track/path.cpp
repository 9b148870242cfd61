#include "paths/track/path.h"

namespace earshot::detail {
namespace {

std::uint64_t doorBitsOf(std::span<const ObjectId> objects) {
    std::uint64_t bits = 0;
    for (const ObjectId id : objects) {
        bits |= doorBit(id);
    }
    return bits;
}

// A door that two legs share is crossed once.
void addPassage(Passage& total, const Passage& leg) {
    const bool afterSameDoor = leg.doors != 0 && (leg.doors & ~total.doors) == 0;
    total.energy = afterSameDoor ? min(total.energy, leg.energy) : total.energy * leg.energy;
    total.doors |= leg.doors;
}

} // namespace

Path::Path(std::uint32_t id, const Chain& chain, const PathContext& frame, const PathEnds& ends)
    : chain_(chain), id_(id) {
    noteTension();
    measureAll(frame, ends);
}

bool Path::touches(const Bounds& change) const {
    const Bounds near = change.grown(0.1);
    const std::size_t last = chain_.size() - 1;
    for (std::size_t i = near.overlaps(bounds_) ? 1 : last; i <= last; ++i) {
        if (near.touchedBy(chain_[i - 1].at, chain_[i].at)) {
            return true;
        }
    }
    return false;
}

void Path::survey(const Level& level, const PathEnds& ends) {
    const auto stayed = [](const Vec3& from, const Vec3& to) {
        return lengthSquared(to - from) < Vicinity::leeway * Vicinity::leeway;
    };
    if (vicinity_.dirtyVersion == level.dirtyVersion() && stayed(vicinity_.source, ends.source) &&
        stayed(vicinity_.listener, ends.listener)) {
        return;
    }
    const Vec3& source = chain_.front().at;
    const Vec3& listener = chain_.back().at;
    if (!stayed(source, ends.source) || !stayed(listener, ends.listener)) {
        vicinity_ = {};
        return;
    }
    const auto doorsBy = [&](const Vec3& from, const Vec3& to) {
        constexpr double margin = Vicinity::leeway + 0.01;
        return std::ranges::any_of(level.dirtyRegions(),
                                   [&](const Bounds& region) {
                                       return region.grown(margin).touchedBy(from, to);
                                   }) ||
               (level.hasPassableFaces() && level.hasPassableNear(from, to, margin));
    };
    vicinity_ = {source,
                 listener,
                 level.dirtyVersion(),
                 std::ranges::any_of(
                     level.dirtyRegions(),
                     [&](const Bounds& region) { return touches(region.grown(Vicinity::leeway)); }),
                 doorsBy(source, chain_[1].at),
                 doorsBy(chain_[chain_.size() - 2].at, listener)};
}

// A bend goes with its edge if that has moved, and comes loose if that has gone. True if any
// could now lie better.
bool Path::followEdges(const PathContext& frame, std::uint64_t levelVersion) {
    bool freed = false;
    for (std::size_t i = 1; i + 1 < chain_.size(); ++i) {
        Bend& bend = chain_[i];
        if (!bend.held() || !frame.changedSince(levelVersion, [&](const Bounds& change) {
                return change.grown(0.01).contains(bend.at);
            })) {
            continue;
        }
        const std::optional<Edge> edge = bend.edge.in(*frame.level, frame.settings.layers);
        if (!edge) {
            bend = Bend::loose(bend.at);
            freed = true;
            continue;
        }
        const bool moved = !edge->liesAs(bend.edge);
        freed = freed || moved || bend.atLimit() || bend.stuck;
        bend.edge = *edge;
        bend.low = Bend().low;
        bend.high = Bend().high;
        if (moved) {
            EdgePointSolver::standOff(chain_[i - 1], bend, chain_[i + 1]);
        }
    }
    return freed || std::any_of(chain_.begin() + 1, chain_.end() - 1,
                                [](const Bend& bend) { return !bend.held(); });
}

bool Path::legsClear(const PathContext& frame, std::uint64_t levelVersion,
                     const CollisionContext& collision) const {
    for (std::size_t i = 1; i < chain_.size(); ++i) {
        const bool touched = frame.changedSince(levelVersion, [&](const Bounds& change) {
            return change.grown(0.01).touchedBy(chain_[i - 1].at, chain_[i].at);
        });
        if (touched && !collision.clear(chain_[i - 1], chain_[i])) {
            return false;
        }
    }
    return true;
}

// Sliding moves every bend and costs a ray a leg, so it waits until it would turn a leg by a
// degree, and longer for a rival that is not being heard.
bool Path::strained(std::size_t i, const Tension& tension) const {
    const Bend& bend = chain_[i];
    const Legs legs(chain_, i);
    if (!bend.held()) {
        return std::abs(glm::distance(legs.in, legs.out) - tension.pull) > 0.05;
    }
    return bend.slack(legs.in, legs.out) > tension.slack ||
           std::abs(bend.pull(legs.in, legs.out) - tension.pull) > (weight > 0 ? 0.018 : 0.06);
}

bool Path::slack(std::size_t i, const Tension& tension) const {
    const Legs legs(chain_, i);
    return chain_[i].slack(legs.in, legs.out) > tension.slack;
}

void Path::noteTension() {
    const auto tensionAt = [&](std::size_t i) -> Tension {
        const Legs legs(chain_, i);
        if (!chain_[i].held()) {
            return {static_cast<float>(glm::distance(legs.in, legs.out)), 0};
        }
        const auto slack = static_cast<float>(chain_[i].slack(legs.in, legs.out));
        return {static_cast<float>(chain_[i].pull(legs.in, legs.out)),
                slack < 0 ? 0 : 1.5F * slack + 2e-4F};
    };
    if (!direct()) {
        first_ = tensionAt(1);
        last_ = tensionAt(chain_.size() - 2);
    }
}

void Path::noteTightened(const PathContext& frame) {
    vicinity_ = {};
    noteTension();
    live_ = std::ranges::all_of(chain_, [&](const Bend& bend) { return frame.inVolume(bend.at); });
}

Path::Followed Path::follow(const PathContext& frame, const PathEnds& ends,
                            std::uint64_t levelVersion, PathShortener& shortener) {
    const Level& level = *frame.level;
    if (level.hasPassableFaces() || level.version() != levelVersion) {
        survey(level, ends);
    } else {
        vicinity_ = {};
    }
    const bool disturbed = frame.changedSince(levelVersion, [&](const Bounds& change) {
        return vicinity_.dirtyRegions && touches(change);
    });
    const bool sourceMoved = chain_.front().at != ends.source;
    const bool listenerMoved = chain_.back().at != ends.listener;
    if (!disturbed && !sourceMoved && !listenerMoved) {
        return Followed::same;
    }
    solidDoors_ &= ~doorBitsOf(ends.ignored);
    shortener.collision.obstacles.doors = solidDoors_;
    const bool freed = disturbed && followEdges(frame, levelVersion);
    const std::size_t count = chain_.size();
    bool whole = !sourceMoved ||
                 shortener.moveEnd(chain_, false, ends.source, freed || vicinity_.doorsAtSource);
    const bool doorsAtListener = freed || chain_.size() != count || vicinity_.doorsAtListener;
    whole = (!listenerMoved || shortener.moveEnd(chain_, true, ends.listener, doorsAtListener)) &&
            whole;
    if (disturbed && !(whole && legsClear(frame, levelVersion, shortener.collision))) {
        whole = shortener.repair(chain_);
    }
    if (!whole) {
        // What cannot be gone round may be a door to go through.
        shortener.collision.obstacles.doors = solidDoors_ = 0;
        live_ = shortener.clear(chain_);
    }

    const bool reshaped = freed || !whole || chain_.size() != count ||
                          (!direct() && ((sourceMoved && strained(1, first_)) ||
                                         (listenerMoved && strained(count - 2, last_))));
    tight_ = direct();
    if (live_ && reshaped) {
        // Many paths take on or let go of an edge in the same update, which moves no far bend.
        if (freed || !whole || sourceMoved ||
            (chain_.size() == count && !slack(count - 2, last_))) {
            shortener.tighten(chain_, false);
        } else {
            shortener.tightenTail(chain_);
        }
        noteTightened(frame);
    }
    if (!live_) {
        return Followed::lost;
    }
    if (reshaped || sourceMoved) {
        measureShape();
    }
    if (reshaped || disturbed ||
        (sourceMoved && vicinity_.doorsAtSource && solidDoors_ != ~std::uint64_t{0})) {
        measureDoors(frame, ends);
    }
    measureLastLeg(frame, ends);
    return disturbed ? Followed::disturbed : Followed::moved;
}

void Path::finish(const PathContext& frame, const PathEnds& ends, PathShortener& shortener) {
    if (live_ && !tight_) {
        shortener.collision.obstacles.doors = solidDoors_;
        shortener.tighten(chain_, true);
        tight_ = true;
        noteTightened(frame);
        measureAll(frame, ends);
    }
}

void Path::measureShape() {
    innerLength_ = 0;
    innerTurning_ = 0;
    bounds_ = {chain_[0].at, chain_[0].at};
    for (std::size_t i = 1; i + 1 < chain_.size(); ++i) {
        const Vec3 leg = chain_[i].at - chain_[i - 1].at;
        const double length = glm::length(leg);
        const Vec3f direction(leg / std::max(length, 1e-12));
        innerLength_ += length;
        innerTurning_ += i > 1 ? glm::distance(direction, lastButOne_) : 0;
        lastButOne_ = direction;
        bounds_.add(chain_[i].at);
    }
}

void Path::measureDoors(const PathContext& frame, const PathEnds& ends) {
    constexpr double chinkDepth = 0.3;
    const Level& level = *frame.level;
    inner_ = {};
    if (!level.hasPassableFaces()) {
        return;
    }
    const auto passage = [&](const Vec3& from, const Vec3& to) {
        return level.passage(from, to, frame.settings.layers, ends.ignored);
    };
    const std::size_t last = chain_.size() - 1;
    for (std::size_t i = 1; i < last && solidDoors_ != ~std::uint64_t{0}; ++i) {
        addPassage(inner_, passage(chain_[i - 1].at, chain_[i].at));
    }
    // A path that hugs a jamb would slip through the chink round a door: look beside each bend.
    for (std::size_t i = 1; i < last; ++i) {
        const Bend& bend = chain_[i];
        if (!level.hasPassableNear(
                Bounds{bend.at, bend.at}.grown(chinkDepth + frame.crackWidth()))) {
            continue;
        }
        const Vec3 beside = bend.at + towards(bend.onEdge(), bend.at) * frame.crackWidth();
        for (const Vec3& next : {chain_[i - 1].at, chain_[i + 1].at}) {
            const double reach = std::min(chinkDepth, glm::distance(bend.at, next));
            const Passage crossed = passage(beside, beside + towards(bend.at, next) * reach);
            if ((crossed.doors & ~inner_.doors) != 0) {
                addPassage(inner_, crossed);
            }
        }
    }
}

void Path::measureAll(const PathContext& frame, const PathEnds& ends) {
    measureShape();
    measureDoors(frame, ends);
    measureLastLeg(frame, ends);
}

void Path::measureLastLeg(const PathContext& frame, const PathEnds& ends) {
    const Vec3& pivot = chain_[chain_.size() - 2].at;
    const double length = glm::distance(pivot, ends.listener);
    const Vec3f direction =
        length > 1e-9 ? Vec3f((ends.listener - pivot) / length) : Vec3f(0, 0, 1);
    length_ = static_cast<float>(innerLength_ + length);
    turning_ = direct() ? 0 : innerTurning_ + glm::distance(direction, lastButOne_);
    arrival_ =
        ends.reversed ? Vec3f(unitOr(chain_[1].at - chain_[0].at, Vec3(0, 0, -1))) : -direction;

    Passage total = inner_;
    if (solidDoors_ != ~std::uint64_t{0} && vicinity_.doorsAtListener &&
        frame.level->hasPassableFaces()) {
        addPassage(total,
                   frame.level->passage(pivot, ends.listener, frame.settings.layers, ends.ignored));
    }
    solidDoors_ = ~total.doors & ~doorBitsOf(ends.ignored);
    passed_ = total.energy;
    doors_ = total.doors;
}

} // namespace earshot::detail
