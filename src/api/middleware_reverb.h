// How results with reflections share a middleware's few reverb effects.
#pragma once

#include <cstdint>

#include <earshot/middleware.h>

#include "base/bands.h"

namespace earshot::detail {

// Effect `index` takes 1 - blend of a sound's amplitude, and the next takes `blend`.
struct ReverbChoice {
    std::uint32_t index = 0;
    float blend = 0;
};

// These take a result and a def that are already checked.
ReverbChoice chooseReverb(const EarshotResult& result, const EarshotMiddlewareDef& def);
// The part of `wet` that goes to a reverb effect.
Bands reverbGains(const EarshotResult& result, const EarshotMiddlewareDef& def);
// In the host's units: the mean over the arrivals by energy, which does not jump as they come and
// go.
double dryDistance(const EarshotResult& result);

// The value at 5 kHz, where middleware sets its high shelves.
float atFiveKilohertz(const Bands& values);

} // namespace earshot::detail
