// What is measured of a load, and the targets that it is held to.
#pragma once

#include "table.h"

#include <map>

namespace bench {

// Times are CPU times. Shares are of the results of all frames, unless they say otherwise.
enum class Figure {
    FirstRoute,  // from the first update until some source has a route with a bend
    UpdateMean,  // on the caller's thread
    UpdateP99,   // the 99th percentile of the same
    CallsMean,   // of the game's other calls in a frame
    ProcessMean, // of a frame, on all threads
    Destroy,     // of the world, on all threads
    PeakMemory,  // growth of the resident set
    LongestWait, // of a source for an answer, in the game's time
    Answered,    // the share that is direct, found, unreachable or too_long
    Routed,      // the share that is direct or found
    Off,         // the share of the last frame's results over 6 dB from what they settle to
    Block64P99,  // of rendering a block of that many frames
    Block128P99,
    Block512Mean,
};

// Times are in seconds, and memory in MiB. A figure that was never reached is left out.
using Figures = std::map<Figure, double>;

struct Target {
    Figure figure;
    double limit; // in the unit that the table prints: see figures.cpp
};
using Targets = std::vector<Target>;

// Targets are for a machine on which one raw ray takes this long.
inline constexpr double usualRaySeconds = 0.12e-6;

// Twice the time and memory, which is what a load with reflections may take.
Targets doubled(Targets targets);

// Two cells: the figures beside their targets, and whether all are met. CPU times are scaled from
// a machine with the given ray to the usual one.
Cells judge(const Figures& figures, const Targets& targets, double raySeconds);

} // namespace bench
