// The reflected sound of one source at one listener. Energies and gains are against the source's
// own at 1 m in the open, with air absorption, and before its gain and its distance model.
#pragma once

#include <earshot/results.h>

#include "acoustics/sound_speed.h"
#include "base/bands.h"
#include "base/vec.h"

namespace earshot::detail {

// All bounces, with every surface taken to reflect by Lambert's law.
struct Reverb {
    Bands energy = 0;
    Bands mirrored = 0;  // the part of `energy` that bounced once, and specularly
    Bands decayTime = 0; // seconds
    Vec3f heading{0};    // the mean direction that it comes from, not normalised
    float onset = 0;     // seconds from emission before which almost no energy arrives
    float unmapped = 0;  // the share that is missing, because its surfaces have no zones yet
};

// A mirror reflection.
struct Echo {
    std::uint32_t id = 0;
    std::uint32_t bounces = 1;
    float distance = 0;        // the metres travelled
    Vec3f direction{0, 0, -1}; // from the listener
    Bands gains = 0;           // including the source's cone
};

} // namespace earshot::detail
