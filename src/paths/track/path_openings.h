// Computes the effect of the openings along paths. A narrow opening loses energy, and two paths
// through the same opening count as one. Each opening is weighted by how far the path turns there,
// so the sound does not jump when a bend appears.
#pragma once

#include "paths/shorten/opening_finder.h"

namespace earshot::detail {

// From this many metres of detour, narrow openings and separate paths have their full effect.
inline constexpr float fullDetour = 0.2F;

// A path's chain, with the doors that it goes through.
struct PathView {
    const Chain& chain;
    Obstacles obstacles;
};

// Returns the natural logarithm of the factor by which a path's openings divide its energy.
float narrowingOf(const Level& level, const PathView& view, OpeningFinder& finder);

// Returns 1 for fully separate paths, down to 0 if they share an opening or run side by side.
float separationOf(const Level& level, const PathView& a, const PathView& b, OpeningFinder& finder);

} // namespace earshot::detail
