// What a host gives a renderer, checked and in metres.
#pragma once

#include <array>
#include <cstdint>

#include <earshot/results.h>

#include "base/bands.h"
#include "base/vec.h"

namespace earshot::detail {

struct Sound {
    struct Part {
        std::uint32_t id = 0;
        float metres = 0;
        Vec3f direction{0}; // as the listener faces: a unit vector, or zero for none
        Bands gains;
        bool operator==(const Part&) const = default;
    };
    struct Send {
        std::uint64_t environment = 0;
        float amount = 0;
        float decayTime = 0;
        bool operator==(const Send&) const = default;
    };

    std::uint32_t epoch = 0;
    std::uint32_t partCount = 1; // at least one
    std::uint32_t sendCount = 0;
    float spread = 0;
    Bands dry, wet;
    std::array<Part, EARSHOT_MAX_ARRIVALS> parts;
    std::array<Send, EARSHOT_MAX_SENDS> sends;

    bool operator==(const Sound&) const = default;
};

// How a reverb sounds.
struct Space {
    float lowDecay = 1, decay = 1, highDecay = 1; // seconds: below 180 Hz, at 700 Hz, at 4 kHz
    float level = 0;                              // the gain of a steady sound through it

    bool operator==(const Space&) const = default;
};

// What holds for a whole renderer.
struct MixSettings {
    float dry = 1, wet = 1;
    Space surroundings;
    std::uint32_t cuts = 0; // how often the reverb has been cut
};

} // namespace earshot::detail
