// A taut string is tied at a pivot, and its far end moves along a line: which edges does it wrap?
// Rays alone answer that, so it needs no knowledge of how triangles join.
#pragma once

#include "paths/shorten/cross_section.h"

namespace earshot::detail {

// What paths are pulled tight against.
struct CollisionContext {
    const Level* level = nullptr;
    Obstacles obstacles;
    double crackWidth = 0;
    mutable CrackDetector cracks;
    mutable std::uint32_t rays = 0; // cast so far: a measure of work that is the same on every run

    bool blocked(const Vec3& from, const Vec3& to) const {
        ++rays;
        return level->blocked(from, to, obstacles);
    }
    std::optional<Hit> firstHit(const Vec3& from, const Vec3& to) const {
        ++rays;
        return level->firstHit(from, to, obstacles);
    }

    // Looks a little past a bend, which could otherwise slide into the plane of a sheet unseen.
    bool clear(const Bend& from, const Bend& to) const;
};

struct Swept {
    enum class Outcome { reached, stopped, failed };
    Outcome outcome = Outcome::reached;
    Vec3 end{0}; // if stopped: how far the far end got
};

// The string from `pivot` to `from` must be clear. Appends the bends that it takes on, pivot's
// end first, as its far end goes to `to`. A `sliding` bend stops at a surface in its own way.
Swept sweep(const CollisionContext& collision, const Vec3& pivot, const Vec3& from, const Bend& to,
            bool sliding, Chain& bends);

} // namespace earshot::detail
