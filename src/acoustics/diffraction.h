// The loss of a path that bends round obstacles. It depends on the detour, which is the path's
// length less the straight distance.
#pragma once

#include "acoustics/sound_speed.h"
#include "base/bands.h"

namespace earshot::detail {

// Metres. A detour below this counts as short, like that of a path round a pillar.
inline constexpr float shortDetour = 0.5F;

// Metres of detour. Below it, a path must be tight to millimetres for its loss to be right.
inline constexpr float shallowShadow = 0.5F;

// The metres by which a detour can grow before the top band loses another 0.2 dB.
inline float audibleExcess(float detour) {
    constexpr float halfEnergyAt = soundSpeed / (40 * 8000); // metres of detour, at 8 kHz
    return 0.05F * (detour + halfEnergyAt);
}

// The share of energy left after a detour in metres. The loss is 10 log10(1 + 20 N) for the Fresnel
// number N. That is within a decibel of Kurze and Anderson's barrier formula from 10 to 20 dB, but
// is 0 dB at the shadow's edge, where their formula jumps by 5 dB.
template <class Hertz> Hertz diffractedEnergyAt(const Hertz& hertz, float detour) {
    // This approximates 8 tanh(detour / 8), so the loss levels off (at 27 dB at 500 Hz) and a long
    // path stays audible.
    const float x = std::min(detour / 8, 3.F);
    const float levelled = 8 * x * (27 + x * x) / (27 + 9 * x * x);
    return 1.F / (1.F + hertz * (40 * levelled / soundSpeed));
}

// The share of energy left in each band. `strength` scales the loss in decibels.
inline Bands diffractedEnergy(float detour, float strength) {
    const Bands energy = diffractedEnergyAt(bandHertz, detour);
    return strength == 1
               ? energy
               : eachBand(energy, strength, [](float a, float b) { return std::pow(a, b); });
}

// Returns 0 in line of sight, and nearly 1 for a long or winding path. `turning` is the sum of the
// path's bends, in radians.
inline float pathObstructionOf(float detour, float distance, float turning) {
    // `turning` can jump when one path replaces another, so most of the weight goes to the angle of
    // a single bend with the same detour, which cannot.
    const float straightness = distance / (distance + detour + 1e-9F);
    const float singleBend = 2 * std::sqrt(std::max(0.F, 1 - straightness * straightness));
    return detour > 0 ? 1 - std::exp(-detour / 12 - (0.75F * singleBend + 0.25F * turning) / 6) : 0;
}

} // namespace earshot::detail
