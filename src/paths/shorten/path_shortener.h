// Pulls a path tight over the level's real edges. Each step keeps every leg clear, so a path is
// usable whenever the work stops.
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
    // So far, in units of about a ray's work.
    std::uint32_t work() const { return collision.rays + openings.calls; }

    // These four need a chain whose legs are clear.
    void tighten(Chain& chain, bool thorough);
    // For one that was tight before its listener moved. The far bends stay if they nearly would.
    void tightenTail(Chain& chain);
    // Drags an end to a new place, wrapping what is in the way. False if the path cannot follow.
    bool moveEnd(Chain& chain, bool listener, const Vec3& to);
    // Drags an inner point to `target`, or as near as it can get. Gives its index afterwards.
    std::size_t move(Chain& chain, std::size_t i, Bend target, bool sliding);

    // Slides the bends and drops the slack ones with no ray cast: the best that they could give.
    void guess(Chain& chain);
    bool clear(std::span<const Bend> chain) const;
    // Steps round whatever has come across a leg. False, with the chain as it was, if there is no
    // short way.
    bool repair(Chain& chain);
    // Where a guess cuts the next edge of a thick jamb, adds the bend that it lacks.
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
    Vector<std::uint8_t> blocked_; // by point: one of its proposed legs is
    Chain before_;
    Chain after_;
};

} // namespace earshot::detail
