#include "picture/quantity.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace earshot::picture {

double decibels(double gain) {
    return gain > 0 ? std::max(20 * std::log10(gain), silentDecibels) : silentDecibels;
}

double levelOf(const float* gains) {
    double energy = 0;
    for (size_t band = 0; band < EARSHOT_BAND_COUNT; ++band) {
        energy += double{gains[band]} * gains[band];
    }
    return decibels(std::sqrt(energy / EARSHOT_BAND_COUNT));
}

double decayTimeOf(const EarshotReverb& reverb) {
    return (double{reverb.decay_times[3]} + reverb.decay_times[4]) / 2;
}

double Quantity::of(const EarshotResult& result) const {
    if (inDecibels()) {
        const float* gains = kind == Kind::Dry ? result.dry : result.wet;
        return band ? decibels(gains[*band]) : levelOf(gains);
    }
    if (kind == Kind::DecayTime) {
        if (levelOf(result.reverb.gains) <= silentDecibels) {
            return NAN;
        }
        return band ? result.reverb.decay_times[*band] : decayTimeOf(result.reverb);
    }
    if (kind == Kind::RouteLength) {
        const bool routed =
            result.path_status == EARSHOT_PATH_DIRECT || result.path_status == EARSHOT_PATH_FOUND;
        return routed ? result.path_length : NAN;
    }
    return kind == Kind::Occlusion ? result.occlusion : result.obstruction;
}

std::string Quantity::title() const {
    constexpr std::array titles{"Level",        "Reverb send",  "Occlusion", "Obstruction",
                                "Route length", "Reverb level", "Decay time"};
    constexpr std::array bands{"63 Hz", "125 Hz", "250 Hz", "500 Hz",
                               "1 kHz", "2 kHz",  "4 kHz",  "8 kHz"};
    return titles.at(static_cast<size_t>(kind)) +
           (band ? std::string(" at ") + bands.at(*band) : "");
}

const char* Quantity::unit() const {
    return inDecibels()                ? "dB"
           : kind == Kind::RouteLength ? "m"
           : kind == Kind::DecayTime   ? "s"
                                       : "";
}

Color heatColor(double share) {
    constexpr std::array<std::array<double, 3>, 7> stops{{{6, 6, 20},
                                                          {42, 18, 92},
                                                          {108, 30, 122},
                                                          {178, 52, 104},
                                                          {232, 98, 62},
                                                          {250, 170, 50},
                                                          {253, 246, 176}}};
    const double place = std::clamp(share, 0.0, 1.0) * (stops.size() - 1);
    const size_t below = std::min(static_cast<size_t>(place), stops.size() - 2);
    const auto channel = [&](size_t index) {
        return static_cast<uint8_t>(std::lround(std::lerp(
            stops[below][index], stops[below + 1][index], place - static_cast<double>(below))));
    };
    return {channel(0), channel(1), channel(2), 255};
}

} // namespace earshot::picture
