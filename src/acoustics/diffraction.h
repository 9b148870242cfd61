// What a path loses by going round things, from its detour: its length less the straight distance.
#pragma once

#include "acoustics/sound_speed.h"
#include "base/bands.h"

namespace earshot::detail {

// Metres. A path with less of a detour is as good as any way round a pillar.
inline constexpr float shortDetour = 0.5F;

// The share of energy left. The loss is 10 log10(1 + 20 N) for the Fresnel number N: within a
// decibel of Kurze and Anderson's screen from 10 to 20 dB, but 0 dB at the shadow's edge, where
// theirs steps by 5.
template <class Hertz> Hertz diffractedEnergyAt(const Hertz& hertz, float detour) {
    // About 8 tanh(detour / 8): the loss levels off at 27 dB at 500 Hz, so a path stays audible.
    const float x = std::min(detour / 8, 3.F);
    const float levelled = 8 * x * (27 + x * x) / (27 + 9 * x * x);
    return 1.F / (1.F + hertz * (40 * levelled / soundSpeed));
}

// In every band. `strength` scales the decibels.
inline Bands diffractedEnergy(float detour, float strength) {
    const Bands energy = diffractedEnergyAt(bandHertz, detour);
    return strength == 1
               ? energy
               : eachBand(energy, strength, [](float a, float b) { return std::pow(a, b); });
}

// 0 in line of sight, and towards 1 for a long or winding way. `turning` is in radians.
inline float pathObstructionOf(float detour, float distance, float turning) {
    // The turn of a single bend with this detour does not step when one path replaces another.
    const float straightness = distance / (distance + detour + 1e-9F);
    const float singleBend = 2 * std::sqrt(std::max(0.F, 1 - straightness * straightness));
    return detour > 0 ? 1 - std::exp(-detour / 12 - (0.75F * singleBend + 0.25F * turning) / 6) : 0;
}

} // namespace earshot::detail
