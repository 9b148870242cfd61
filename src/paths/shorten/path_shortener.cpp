#include "paths/shorten/path_shortener.h"

#include <numbers>

namespace earshot::detail {
namespace {

constexpr std::size_t longestChain = 512;
constexpr double leastPull = 0.003;

Chain::iterator iteratorAt(Chain& chain, std::size_t i) {
    return chain.begin() + static_cast<std::ptrdiff_t>(i);
}

// Reverses bends that were found from the listener's end, so that they run from the source.
void turnRound(Chain& bends) {
    std::ranges::reverse(bends);
    for (Bend& bend : bends) {
        bend.side = -bend.side;
    }
}

// Stops the bend from sliding any farther towards `beyond`, a value of `t` that it cannot reach.
void limitSliding(Bend& bend, double beyond) {
    (beyond > bend.t ? bend.high : bend.low) = static_cast<float>(bend.t);
}

} // namespace

void PathShortener::tighten(Chain& chain, bool thorough) {
    thorough_ = thorough;
    for (Bend& bend : chain) {
        bend.stuck = false;
    }
    dropSlackBends(chain);
    // Dragging bends one at a time can lengthen a path, and a bend can alternate between the two
    // edges of a corner. So stop when the length no longer falls, and keep the shortest chain seen.
    double least = infinity;
    int idle = 0;
    for (int round = 0; round < 32 && chain.size() > 2; ++round) {
        const double length = lengthOf(chain);
        // Over a finely curved surface, the last few millimetres take most of the work.
        const double worthwhile = std::max(3e-4, thorough ? 0 : 5e-4 * length);
        idle = length < least - worthwhile ? 0 : idle + 1;
        if (idle == 3) {
            break;
        }
        if (length < least) {
            least = length;
            best_ = chain;
        }
        const bool freely = slide(chain);
        // A bend that was stuck in a corner may come free now that the other bends have moved.
        if (std::abs(lengthOf(chain) - length) > 0.005) {
            for (Bend& bend : chain) {
                bend.stuck = bend.stuck && !bend.atLimit();
            }
        }
        if (!dropSlackBends(chain) && freely) {
            break;
        }
    }
    if (lengthOf(chain) > least + 1e-3) {
        chain = best_;
    }
}

void PathShortener::tightenTail(Chain& chain) {
    constexpr std::size_t freeBends = 3;
    constexpr double mostPull = 0.02;
    if (chain.size() >= freeBends + 5) {
        const std::size_t pinned = chain.size() - freeBends - 2;
        tail_.assign(iteratorAt(chain, pinned), chain.end());
        tighten(tail_, false);
        chain.resize(pinned);
        chain.insert(chain.end(), tail_.begin(), tail_.end());
        const Bend& bend = chain[pinned];
        const Legs legs(chain, pinned);
        const double pull = bend.pull(legs.in, legs.out);
        const bool stopped = pull > 0 ? bend.t >= bend.high - 1e-4 : bend.t <= bend.low + 1e-4;
        if (bend.slack(legs.in, legs.out) < 0 && (stopped || std::abs(pull) < mostPull)) {
            return;
        }
    }
    tighten(chain, false);
}

bool PathShortener::dropSlackBends(Chain& chain) {
    bool changed = false;
    std::size_t work = 4 * chain.size() + 32;
    for (std::size_t i = 1; i + 1 < chain.size() && work > 0;) {
        const Bend& bend = chain[i];
        const Legs legs(chain, i);
        bool acted = i + 2 < chain.size() && mergePair(chain, i);
        if (!acted && !bend.stuck) {
            if (!bend.held() || bend.offEdge() || bend.slack(legs.in, legs.out) >= 0) {
                acted = drop(chain, i);
            } else if (bend.atLimit() && std::abs(bend.pull(legs.in, legs.out)) > leastPull) {
                acted = leaveCorner(chain, i);
            }
        }
        if (acted) {
            changed = true;
            --work;
            // A loose point that could not be removed may come free now that its neighbour changed.
            for (Bend* beside : {&chain[i - 1], &chain[i]}) {
                beside->stuck = beside->stuck && beside->held();
            }
            i = std::max<std::size_t>(1, i - 1);
        } else {
            ++i;
        }
    }
    return changed;
}

// Removes a point, and inserts the bends on the edges that the path wraps without it.
bool PathShortener::drop(Chain& chain, std::size_t i) {
    before_.clear();
    Bend& bend = chain[i];
    const Swept swept = sweep(collision, chain[i - 1].at, bend.at, chain[i + 1], false, before_);
    const bool cameBack = before_.size() == 1 &&
                          (bend.held() ? !bend.offEdge() && before_[0].edge.inLineWith(bend.edge)
                                       : !before_[0].held());
    if (swept.outcome != Swept::Outcome::reached || cameBack ||
        chain.size() + before_.size() > longestChain) {
        bend.stuck = true;
        return false;
    }

    chain.insert(chain.erase(iteratorAt(chain, i)), before_.begin(), before_.end());
    return true;
}

// Tries to shorten the path by moving a bend in the corner of an opening onto another edge there.
bool PathShortener::leaveCorner(Chain& chain, std::size_t i) {
    chain[i].stuck = true;
    const Bend bend = chain[i];
    const Legs legs(chain, i);
    const Vec3 outward = towards(bend.onEdge(), bend.at);
    const auto leavesBy = [&](const Vec3& step) {
        proposal_ = chain;
        Bend aside = Bend::loose(bend.at + step);
        aside.edge.gap = bend.edge.gap;
        const std::size_t moved = move(proposal_, i, aside, false);
        if (proposal_[moved].held() || !drop(proposal_, moved)) {
            return false;
        }
        // On a finely curved rim the gain is too small to measure until the bend has slid on.
        const bool left = std::ranges::none_of(
            before_, [&](const Bend& found) { return found.edge.inLineWith(bend.edge); });
        return lengthOf(proposal_) < lengthOf(chain) + (left ? bend.edge.gap / 2 : -2e-5);
    };
    const Corner corner = corners_.at(*collision.level, collision.obstacles, bend);
    for (std::uint32_t index = 0; index < corner.count; ++index) {
        const Vec3 line(corner.lines[index]);
        const Vec3 exit = glm::dot(line, outward) < 0 ? -line : line;
        // A thorough pass also tries seams across flat faces, which can free a bend on a rough
        // mesh.
        if ((thorough_ || (corner.sharp >> index & 1U) != 0) &&
            glm::dot(exit, legs.out - legs.in) > leastPull &&
            leavesBy(exit * (16.0 * bend.edge.gap))) {
            chain = proposal_;
            return true;
        }
    }
    return false;
}

// Merges two consecutive bends that lie on the same edge or in the same corner.
bool PathShortener::mergePair(Chain& chain, std::size_t i) const {
    const double gap = std::max(chain[i].edge.gap, chain[i + 1].edge.gap);
    if (!chain[i].held() || !chain[i + 1].held()) {
        return false;
    }
    const bool twins = chain[i].edge.inLineWith(chain[i + 1].edge);
    if (!twins && lengthSquared(chain[i].onEdge() - chain[i + 1].onEdge()) > 36 * gap * gap) {
        return false;
    }
    for (std::size_t keep = 0; keep < 2; ++keep) {
        for (const double shift : {0.0, 4 * gap, -4 * gap}) {
            Bend one = chain[i + keep];
            one.t += shift;
            EdgePointSolver::standOff(chain[i - 1], one, chain[i + 2]);
            if (collision.clear(chain[i - 1], one) && collision.clear(one, chain[i + 2])) {
                if (shift != 0) {
                    limitSliding(one, one.t - shift);
                }
                chain[i] = one;
                chain.erase(iteratorAt(chain, i + 1));
                return true;
            }
            if (twins) {
                break;
            }
        }
    }
    return false;
}

// Slides the bends towards the solver's positions. Returns true if no leg was blocked, or if
// dragging the blocked bends changed nothing.
bool PathShortener::slide(Chain& chain) {
    proposal_ = chain;
    solver_.slide(proposal_);
    for (std::size_t i = 1; i < chain.size(); ++i) {
        // Too small a change is not worth its rays.
        if (lengthSquared(proposal_[i].at - chain[i].at) <= 4e-8) {
            proposal_[i] = chain[i];
        }
    }
    const auto moves = [&](std::size_t i) { return proposal_[i].at != chain[i].at; };
    blocked_.assign(chain.size(), 0);
    bool free = true;
    for (std::size_t i = 1; i < chain.size(); ++i) {
        if ((moves(i - 1) || moves(i)) && !collision.clear(proposal_[i - 1], proposal_[i])) {
            blocked_[i - 1] = blocked_[i] = 1;
            free = false;
        }
    }
    if (free) {
        std::copy(proposal_.begin(), proposal_.end(), chain.begin());
        return true;
    }

    // Runs of unobstructed bends jump to their new positions. The others are dragged one at a time,
    // last first, so that inserted bends do not shift the remaining indices.
    const double length = lengthOf(chain);
    const std::size_t count = chain.size();
    for (std::size_t begin = 1, end = 1; begin + 1 < count; begin = ++end) {
        while (end + 1 < count && blocked_[end] == 0) {
            ++end;
        }
        if (end > begin &&
            (!moves(begin - 1) || collision.clear(chain[begin - 1], proposal_[begin])) &&
            (!moves(end) || collision.clear(proposal_[end - 1], chain[end]))) {
            std::copy(iteratorAt(proposal_, begin), iteratorAt(proposal_, end),
                      iteratorAt(chain, begin));
        }
    }
    for (std::size_t i = count - 2; i >= 1; --i) {
        if (moves(i)) {
            move(chain, i, proposal_[i], true);
        }
    }
    return chain.size() == count && std::abs(lengthOf(chain) - length) < 1e-6;
}

std::size_t PathShortener::move(Chain& chain, std::size_t i, Bend target, bool sliding) {
    const Vec3 from = chain[i].at;
    const double wanted = target.t;
    for (int attempt = 0; attempt < 3 && chain.size() < longestChain; ++attempt) {
        before_.clear();
        after_.clear();
        Swept swept = sweep(collision, chain[i - 1].at, from, target, sliding, before_);
        if (swept.outcome == Swept::Outcome::reached) {
            swept = sweep(collision, chain[i + 1].at, from, target, sliding, after_);
        }
        if (swept.outcome == Swept::Outcome::reached) {
            turnRound(after_);
            chain[i] = target;
            chain.insert(iteratorAt(chain, i + 1), after_.begin(), after_.end());
            chain.insert(iteratorAt(chain, i), before_.begin(), before_.end());
            return i + before_.size();
        }
        if (swept.outcome == Swept::Outcome::failed || !sliding) {
            break;
        }
        target.at = swept.end;
        target.t = glm::dot(swept.end - target.edge.origin, target.edge.along);
        if (std::abs(wanted - target.t) > 1e-4) {
            limitSliding(target, wanted);
        }
    }
    return i;
}

bool PathShortener::moveEnd(Chain& chain, bool listener, const Vec3& to) {
    Bend& end = listener ? chain.back() : chain.front();
    const Vec3& pivot = chain[listener ? chain.size() - 2 : 1].at;
    const Vec3 from = end.at;
    end.at = end.edge.origin = to;
    if (!collision.blocked(pivot, to)) {
        return true;
    }
    before_.clear();
    if (sweep(collision, pivot, from, end, false, before_).outcome != Swept::Outcome::reached ||
        chain.size() > longestChain) {
        return false;
    }
    if (!listener) {
        turnRound(before_);
    }
    chain.insert(iteratorAt(chain, listener ? chain.size() - 1 : 1), before_.begin(),
                 before_.end());
    return true;
}

void PathShortener::guess(Chain& chain) {
    for (std::size_t count = 0; count != chain.size();) {
        solver_.slide(chain);
        count = chain.size();
        for (std::size_t i = count - 2; i >= 1; --i) {
            const Legs legs(chain, i);
            if (chain[i].held() && (chain[i].slack(legs.in, legs.out) >= 0 ||
                                    chain[i].edge.inLineWith(chain[i + 1].edge))) {
                chain.erase(iteratorAt(chain, i));
            }
        }
    }
}

bool PathShortener::clear(std::span<const Bend> chain) const {
    for (std::size_t i = 1; i < chain.size(); ++i) {
        if (!collision.clear(chain[i - 1], chain[i])) {
            return false;
        }
    }
    return true;
}

bool PathShortener::repair(Chain& chain) {
    proposal_ = chain;
    const bool clear = stepRoundAll(proposal_);
    if (clear) {
        chain = proposal_;
    }
    return clear;
}

bool PathShortener::stepRoundAll(Chain& chain) const {
    const auto stepRound = [&](std::size_t i, const Vec3& struck) {
        const Vec3 ray = unitOr(chain[i].at - chain[i - 1].at, Vec3(1, 0, 0));
        const Vec3 right = perpendicular(ray);
        for (const double radius : {0.04, 0.15, 0.5, 1.2}) {
            for (int turn = 0; turn < 8; ++turn) {
                const double angle = turn * std::numbers::pi / 4;
                const Vec3 aside =
                    right * std::cos(angle) + glm::cross(ray, right) * std::sin(angle);
                Bend via = Bend::loose(struck + aside * radius);
                via.edge.gap = 0.01F;
                if (collision.clear(chain[i - 1], via) && collision.clear(via, chain[i])) {
                    chain.insert(iteratorAt(chain, i), Bend::loose(via.at));
                    return true;
                }
            }
        }
        return false;
    };
    int spare = 2;
    for (std::size_t i = chain.size() - 1; i >= 1; --i) {
        const Vec3 from = chain[i - 1].at;
        const Vec3 to = chain[i].at;
        const auto hit = collision.firstHit(from, to);
        if (!hit || stepRound(i, from + (to - from) * hit->along)) {
            continue;
        }
        // The obstacle may have covered a bend, as a door covers the jamb that it swings against.
        const Bounds covered = hit->body->bounds.grown(0.01);
        const std::size_t lost =
            i + 1 < chain.size() && covered.contains(to) && chain[i].edge.body != hit->body->id
                ? i
                : i - 1;
        if (lost == 0 || spare-- == 0 || !covered.contains(chain[lost].at)) {
            return false;
        }
        chain.erase(iteratorAt(chain, lost));
        i = chain.size();
    }
    return true;
}

// A point put in after a bend is pulled tight at once. Otherwise tightening would take out that
// bend first, and the long leg that is left could swing across to another opening.
bool PathShortener::complete(Chain& chain) {
    const auto standingOff = [](const Bend& bend) {
        Bend off = Bend::loose(bend.at + towards(bend.onEdge(), bend.at) * 0.1);
        off.edge.gap = bend.edge.gap;
        return off;
    };
    for (std::size_t i = chain.size() - 1; i >= 1; --i) {
        if (collision.clear(chain[i - 1], chain[i])) {
            continue;
        }
        const Bend a = standingOff(chain[i - 1]);
        const Bend b = standingOff(chain[i]);
        const bool leaves = collision.clear(chain[i - 1], a);
        const bool arrives = collision.clear(b, chain[i]);
        if (leaves && collision.clear(a, chain[i])) {
            chain.insert(iteratorAt(chain, i), a);
            drop(chain, i);
        } else if (arrives && collision.clear(chain[i - 1], b)) {
            chain.insert(iteratorAt(chain, i), b);
        } else if (leaves && arrives && collision.clear(a, b)) {
            chain.insert(iteratorAt(chain, i), {a, b});
            drop(chain, i);
        } else {
            return false;
        }
    }
    return true;
}

} // namespace earshot::detail
