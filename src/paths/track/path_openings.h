// What the openings on a path do to it: narrow ones take energy, and shared ones make two paths
// count once. An opening counts as far as the path turns there, so that a new bend makes no step.
#pragma once

#include "paths/shorten/opening_finder.h"

namespace earshot::detail {

// Metres of detour from which an opening's size, and a second way, count in full.
inline constexpr float fullDetour = 0.2F;

// A path's chain, with the doors that it goes through.
struct Way {
    const Chain& chain;
    Obstacles obstacles;
};

// The natural logarithm of the factor by which its openings lower a path's energy.
float narrowingOf(const Level& level, const Way& way, OpeningFinder& finder);

// 1 for two paths that are separate ways, and 0 if they pass the same opening or run side by side.
float separationOf(const Level& level, const Way& a, const Way& b, OpeningFinder& finder);

} // namespace earshot::detail
