// Finds the edges that a taut string wraps when one end is tied at a pivot and the other end moves
// along a line. The method uses only ray casts, so it needs no triangle adjacency.
#pragma once

#include "paths/shorten/cross_section.h"

namespace earshot::detail {

// The obstacles that paths are pulled tight against.
struct CollisionContext {
    const Level* level = nullptr;
    Obstacles obstacles;
    double crackWidth = 0;
    mutable CrackDetector cracks;
    mutable std::uint32_t rays = 0; // counts the rays cast, as a repeatable measure of work

    bool blocked(const Vec3& from, const Vec3& to) const {
        ++rays;
        return level->blocked(from, to, obstacles);
    }
    std::optional<Hit> firstHit(const Vec3& from, const Vec3& to) const {
        ++rays;
        return level->firstHit(from, to, obstacles);
    }

    // Tests a leg and slightly past its end, or a bend could slide into a thin sheet undetected.
    bool clear(const Bend& from, const Bend& to) const;
};

struct Swept {
    enum class Outcome { reached, stopped, failed };
    Outcome outcome = Outcome::reached;
    Vec3 end{0}; // if stopped: how far the far end got
};

// Moves the string's far end from `from` to `to`, and appends the bends that form, starting at the
// pivot. The string must be clear at the start. A `sliding` end stops at any surface that it hits.
Swept sweep(const CollisionContext& collision, const Vec3& pivot, const Vec3& from, const Bend& to,
            bool sliding, Chain& bends);

} // namespace earshot::detail
