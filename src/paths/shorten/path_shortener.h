// Pulls a path tight over the level's real edges. Tightening alternates between sliding the bends
// along their edges and removing slack bends, and adds a bend wherever a moving leg meets an edge.
// Each step keeps every leg clear, so the path is usable whenever the work stops.
#pragma once

#include "paths/shorten/corners.h"
#include "paths/shorten/edge_point_solver.h"
#include "paths/shorten/opening_finder.h"
#include "paths/shorten/sweep.h"

namespace earshot::detail {

class PathShortener {
public:
    CollisionContext collision;
    OpeningFinder openings;
    // The work done so far, in units of about one ray.
    std::uint32_t work() const { return collision.rays + openings.calls; }

    // This function and the next three require a chain whose legs are clear.
    void tighten(Chain& chain, bool thorough);
    // Retightens a chain whose listener has moved. Only the last few bends move, unless the others
    // come under noticeable tension.
    void tightenTail(Chain& chain);
    // Drags an end to a new place, wrapping any obstacles. Returns false if the path cannot follow.
    bool moveEnd(Chain& chain, bool listener, const Vec3& to);
    // Drags an inner point as near to `target` as it can go, and returns the point's new index.
    std::size_t move(Chain& chain, std::size_t i, Bend target, bool sliding);

    // Slides the bends and drops the slack ones without casting rays. The result is optimistic.
    void guess(Chain& chain);
    bool clear(std::span<const Bend> chain) const;
    // Adds loose points around any obstacle that now blocks a leg. Returns false, leaving the chain
    // unchanged, if there is no short detour.
    bool repair(Chain& chain);
    // Adds the bends that a guess() lacks where it cuts through a thick jamb. Returns true if all
    // the legs are then clear.
    bool complete(Chain& chain);

private:
    bool stepRoundAll(Chain& chain) const;
    bool dropSlackBends(Chain& chain);
    bool drop(Chain& chain, std::size_t i);
    bool leaveCorner(Chain& chain, std::size_t i);
    bool mergePair(Chain& chain, std::size_t i) const;
    bool slide(Chain& chain);

    bool thorough_ = false;
    EdgePointSolver solver_;
    CornerFinder corners_;
    Chain proposal_;
    Chain best_;
    Chain tail_;
    Vector<std::uint8_t> blocked_; // by point: whether either of its proposed legs is blocked
    Chain before_;
    Chain after_;
};

} // namespace earshot::detail
