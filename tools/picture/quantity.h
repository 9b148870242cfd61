// What a map or a plot shows of a result, and the colours that stand for it.
#pragma once

#include "picture/figure.h"

#include <earshot/results.h>

namespace earshot::picture {

inline constexpr double silentDecibels = -200;

double decibels(double gain);
// The mean energy of the bands, in dB: what pink noise would lose.
double levelOf(const float* gains);
// Seconds: the mean of 500 Hz and 1 kHz, by which rooms are usually compared.
double decayTimeOf(const EarshotReverb& reverb);

struct Quantity {
    enum class Kind { Dry, Wet, Occlusion, Obstruction, RouteLength, Reverb, DecayTime };
    Kind kind = Kind::Dry;
    std::optional<size_t> band; // none for all together

    bool inDecibels() const {
        return kind == Kind::Dry || kind == Kind::Wet || kind == Kind::Reverb;
    }
    bool hasBands() const { return inDecibels() || kind == Kind::DecayTime; }
    bool needsReflections() const { return kind == Kind::Reverb || kind == Kind::DecayTime; }
    // NaN for a route's length if there is no route, and for a decay time if there is no reverb.
    double of(const EarshotResult& result) const;
    std::string title() const;
    const char* unit() const;
};

// From dark at 0 to bright at 1, rising evenly in lightness.
Color heatColor(double share);

} // namespace earshot::picture
