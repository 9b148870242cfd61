#include "reflections/field/moments.h"

#include "reflections/reflected.h"

namespace earshot::detail {
namespace {

// Energy falls by 60 dB in this many time constants, which is 6 ln 10.
constexpr float constantsPerDecay = 13.8155F;
constexpr float faintest = 1e-30F;

struct Spread {
    Bands mean, deviation; // metres
    Bands tail;            // the third cumulant over twice the second
};

Spread spreadOf(const Moments& moments) {
    const Bands scale = 1 / max(moments[0], faintest);
    const Bands mean = moments[1] * scale;
    const Bands square = moments[2] * scale;
    constexpr float leastVariance = 1e-4F;
    const Bands variance = max(square - mean * mean, leastVariance);
    const Bands third = moments[3] * scale - mean * (3 * variance + mean * mean);
    return {mean, sqrt(variance), third / (2 * variance)};
}

} // namespace

// For a single exponential decay, the deviation and the tail both equal its time constant. Sound
// that builds up through several rooms has a deviation above its tail, and T30 lies between the
// two.
//
// A slow decay under a fast one has a tail above its deviation. T30 then follows the slow decay,
// whose constant nears two thirds of the tail as its share gets small. Once that share is below the
// 35 dB that T30 spans, like a far cliff's echo under the ground's, T30 follows the fast decay
// again.
Bands decayTimesOf(const Moments& moments) {
    const Spread spread = spreadOf(moments);
    const Bands& deviation = spread.deviation;
    constexpr float leastTail = 0.1F; // a share of the deviation, for sound that comes in one burst
    const Bands tail = max(spread.tail, leastTail * deviation);
    const Bands constant = eachBand(deviation, tail, [](float sigma, float tau) {
        if (tau <= sigma) {
            return std::sqrt(sigma * tau);
        }
        constexpr float lostShare = 1e-3F, heardShare = 6e-3F;
        const float slowShare = 9 * sigma * sigma / (8 * tau * tau);
        const float heard =
            std::clamp((slowShare - lostShare) / (heardShare - lostShare), 0.F, 1.F);
        return sigma + heard * 2 * (tau - sigma) / 3;
    });
    return eachBand(min(constant * (constantsPerDecay / soundSpeed), longestDecayTime), moments[0],
                    [](float seconds, float energy) { return energy > 0 ? seconds : 0.F; });
}

float onsetOf(const Moments& moments) {
    const Spread spread = spreadOf(moments);
    constexpr float deviations = 3;
    return std::max(spread.mean[kilohertzBand] - deviations * spread.deviation[kilohertzBand],
                    0.F) /
           soundSpeed;
}

} // namespace earshot::detail
