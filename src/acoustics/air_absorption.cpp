// ISO 9613-1: classical absorption, plus the relaxation of oxygen and of nitrogen.
#include "acoustics/air_absorption.h"

namespace earshot::detail {

Bands airLossPerMetre(double celsius, double humidity) {
    const double kelvin = celsius + 273.15;
    const double warmth = kelvin / 293.15;
    const double saturation = std::pow(10.0, 4.6151 - 6.8346 * std::pow(273.16 / kelvin, 1.261));
    const double vapour = humidity * saturation; // percent of the molecules
    const double oxygenHertz = 24 + 4.04e4 * vapour * (0.02 + vapour) / (0.391 + vapour);
    const double nitrogenHertz =
        (9 + 280 * vapour * std::exp(-4.170 * (1 / std::cbrt(warmth) - 1))) / std::sqrt(warmth);

    Bands loss;
    for (std::size_t band = 0; band < bandCount; ++band) {
        // The standard's tables are for the exact centres, such as 7943 Hz for "8 kHz".
        const double octaves = static_cast<double>(band) - kilohertzBand;
        const double squared = std::pow(1000 * std::pow(10.0, 0.3 * octaves), 2);
        const double oxygen =
            0.01275 * std::exp(-2239.1 / kelvin) / (oxygenHertz + squared / oxygenHertz);
        const double nitrogen =
            0.1068 * std::exp(-3352.0 / kelvin) / (nitrogenHertz + squared / nitrogenHertz);
        loss[band] = static_cast<float>(
            8.686 * squared *
            (1.84e-11 * std::sqrt(warmth) + std::pow(warmth, -2.5) * (oxygen + nitrogen)));
    }
    return loss;
}

} // namespace earshot::detail
