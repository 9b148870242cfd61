// Estimates the size, openness and reverb decay time of the space around a point by bouncing rays.
#pragma once

#include "geometry/level.h"

namespace earshot::detail {

struct Surroundings {
    float meanFreePath = 0; // metres; 0 with nothing around
    float openness = 1;     // the share of sound that leaves for the sky
    Bands decayTimes = 0;   // seconds to fall 60 dB
};

// The rays are a fixed set, so the same level and point always give the same answer. They hit only
// objects on `layers`. `airLossPerMetre` is in dB.
Surroundings estimateSurroundings(const Level& level, std::uint32_t layers, const Vec3& point,
                                  const Bands& airLossPerMetre);

} // namespace earshot::detail
