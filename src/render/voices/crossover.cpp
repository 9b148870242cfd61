// Each split is a fifth-order doubly complementary pair: two allpasses in parallel (Regalia, Mitra
// and Vaidyanathan, "The digital all-pass filter: a versatile signal processing building block").
#include "render/voices/crossover.h"

#include <numbers>

namespace earshot::detail {
namespace {

double warped(double hertz, double rate) { return std::tan(std::numbers::pi * hertz / rate); }

Allpass allpassAt(double tangent, double damping) {
    const double memory = 2 / (1 + tangent * (tangent + damping));
    return {static_cast<float>(tangent), static_cast<float>(damping),
            static_cast<float>(memory * tangent), static_cast<float>(memory)};
}

} // namespace

Splits designSplits(float rate) {
    Splits splits{};
    for (std::size_t band = 0; band < splits.size(); ++band) {
        const double below = warped(bandHertz[band], rate);
        const double above = warped(bandHertz[band + 1], rate);
        const double tangent = std::sqrt(below * above);
        // Highpass over lowpass is s (s² + a)(s² + b) / ((1 + a s²)(1 + b s²)). Zero `a` falls on
        // the nearest centre, and `b` balances the leak at the next two.
        const double a = below / above;
        const double b = 0.09 * std::pow(2 * a, 2);
        // The poles lie on the unit circle, where u = s + 1/s solves u² + p u + q = 0.
        const double p = a * b - 1;
        const double q = a + b - a * b - 1;
        const double root = std::sqrt(p * p - 4 * q);
        splits[band] = {allpassAt(tangent, (root - p) / 2), allpassAt(tangent, (root + p) / 2),
                        static_cast<float>(tangent / (1 + tangent))};
    }
    return splits;
}

float lowpassPole(float hertz, float rate) {
    const double tangent = warped(hertz, rate);
    return static_cast<float>(tangent / (1 + tangent));
}

} // namespace earshot::detail
