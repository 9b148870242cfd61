// Shares results with reflections among a middleware's few reverb effects, by their decay times.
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
// The mean distance of the arrivals in the host's units. It is weighted by energy, so it does not
// jump as arrivals come and go.
double dryDistance(const EarshotResult& result);

// The value at 5 kHz, where middleware sets its high shelves.
float atFiveKilohertz(const Bands& values);

} // namespace earshot::detail
