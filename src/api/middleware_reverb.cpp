#include "api/middleware_reverb.h"

#include <algorithm>
#include <cassert>
#include <cfloat>
#include <cmath>
#include <span>

#include "api/middleware_input.h"
#include "base/vec.h"
#include "reflections/reflected.h"

namespace earshot::detail {
namespace {

constexpr std::size_t band250 = kilohertzBand - 2;
// Seconds. A decay time of 0 counts as this, so that it has a logarithm.
constexpr float leastDecayTime = 0.01F;

struct ControlRange {
    float least, greatest;

    float clamp(double value) const {
        return static_cast<float>(std::clamp<double>(value, least, greatest));
    }
};

struct EffectRanges {
    ControlRange decayTime, lfRatio, hfRatio, gainLf, gainHf, preDelay;
};

constexpr ControlRange anyValue{0, FLT_MAX};
constexpr ControlRange noControl{1, 1};
constexpr ControlRange fmodShelf{0.01585F, 3.981F};  // -36 to 12 dB
constexpr ControlRange wwiseShelf{0.02512F, 39.81F}; // -32 to 32 dB

// By EARSHOT_REVERB_*. docs/middleware.md names the sources.
constexpr std::array<EffectRanges, 4> effectRanges{{
    {anyValue, anyValue, anyValue, anyValue, anyValue, anyValue},
    // EFX has no gainHf here, because each source's send filter already sets its treble.
    {{0.1F, 20}, {0.1F, 2}, {0.1F, 2}, {0, 1}, noControl, {0, 0.3F}},
    {{0.1F, 20}, noControl, {0.1F, 1}, fmodShelf, noControl, {0, 0.3F}},
    {{0.2F, 10}, noControl, {0.1F, 2}, wwiseShelf, wwiseShelf, {0, 1}},
}};

Bands bandsOfResult(const float (&values)[EARSHOT_BAND_COUNT]) {
    Bands bands;
    std::ranges::copy(values, bands.values.begin());
    return bands;
}

double middleOf(const Bands& values) {
    return (double{values[kilohertzBand - 1]} + values[kilohertzBand]) / 2;
}

// The result's own decay times, blended towards those of its environments by their shares.
Bands decayTimesOf(const EarshotResult& result) {
    float sent = 0;
    float logarithms = 0;
    for (const EarshotSend& send : std::span(result.sends, result.send_count)) {
        sent += send.amount;
        logarithms += send.amount * std::log(std::max(send.decay_time, leastDecayTime));
    }
    Bands times = max(bandsOfResult(result.reverb.decay_times), leastDecayTime);
    if (sent > 0) {
        const float drawn = std::exp(logarithms / std::max(sent, 1.F));
        for (float& time : times.values) {
            time = drawn * std::pow(time, std::max(1 - sent, 0.F));
        }
    }
    return times;
}

// Sums over the results that feed one effect, each weighted by its energy.
class ReverbMix {
public:
    void add(const EarshotResult& result, const Bands& gains) {
        const auto squared = [](double gain) { return gain * gain; };
        const double energy = squared(middleOf(gains));
        energy_ += energy;
        lowEnergy_ += squared(gains[band250]);
        highEnergy_ += squared(atFiveKilohertz(gains));

        const Bands times = decayTimesOf(result);
        logDecay_ += energy * std::log(middleOf(times));
        logLowDecay_ += energy * std::log(double{times[band250]});
        logHighDecay_ += energy * std::log(double{atFiveKilohertz(times)});

        const EarshotReverb& reverb = result.reverb;
        const double dryDelay = dryDistance(result) / result.units_per_metre / soundSpeed;
        preDelay_ += energy * std::max(reverb.delay - dryDelay, 0.0);
        const double focused = energy * (1 - reverb.spread);
        pan_ += focused * Vec3(reverb.direction.x, reverb.direction.y, reverb.direction.z);
        localPan_ += focused * Vec3(reverb.local.x, reverb.local.y, reverb.local.z);
    }

    EarshotReverbEffect effect(const EffectRanges& ranges) const {
        // With nothing to hear, this gives ratios of 1 and a decay of a second.
        const bool silent = energy_ == 0;
        const auto mean = [&](double sum) { return silent ? 0 : sum / energy_; };
        const auto tone = [&](double energy) { return silent ? 1 : std::sqrt(energy / energy_); };
        const auto direction = [&](const Vec3& sum) {
            // Rounding must not take a pan's length past 1.
            const Vec3f pan(silent ? Vec3(0) : sum / std::max(energy_, glm::length(sum)));
            return EarshotDirection{pan.x, pan.y, pan.z};
        };
        EarshotReverbEffect effect{};
        effect.level = anyValue.clamp(std::sqrt(energy_));
        effect.decay_time = ranges.decayTime.clamp(std::exp(mean(logDecay_)));
        effect.decay_lf_ratio = ranges.lfRatio.clamp(std::exp(mean(logLowDecay_ - logDecay_)));
        effect.decay_hf_ratio = ranges.hfRatio.clamp(std::exp(mean(logHighDecay_ - logDecay_)));
        effect.gain_lf = ranges.gainLf.clamp(tone(lowEnergy_));
        effect.gain_hf = ranges.gainHf.clamp(tone(highEnergy_));
        effect.pre_delay = ranges.preDelay.clamp(mean(preDelay_));
        effect.pan = direction(pan_);
        effect.local_pan = direction(localPan_);
        return effect;
    }

private:
    double energy_ = 0, lowEnergy_ = 0, highEnergy_ = 0;
    double logDecay_ = 0, logLowDecay_ = 0, logHighDecay_ = 0;
    double preDelay_ = 0;
    Vec3 pan_{0}, localPan_{0};
};

} // namespace

ReverbChoice chooseReverb(const EarshotResult& result, const EarshotMiddlewareDef& def) {
    if (result.reflections == 0 || def.reverb_count == 1) {
        return {};
    }
    const double along = std::log(middleOf(decayTimesOf(result)) / def.shortest_decay) /
                         std::log(double{def.longest_decay} / def.shortest_decay);
    const double place = std::clamp(along, 0.0, 1.0) * (def.reverb_count - 1);
    const std::uint32_t index = std::min(static_cast<std::uint32_t>(place), def.reverb_count - 2);
    // A sound blends between two effects only in the middle half of the range between them, so that
    // many sounds feed only one.
    const double blend = std::clamp(2 * (place - index) - 0.5, 0.0, 1.0);
    assert(index + 1 < def.reverb_count);
    return blend < 1 ? ReverbChoice{index, static_cast<float>(blend)} : ReverbChoice{index + 1, 0};
}

Bands reverbGains(const EarshotResult& result, const EarshotMiddlewareDef& def) {
    const bool apart = result.reflections != 0 && def.separate_echoes != 0;
    return bandsOfResult(apart ? result.reverb.gains : result.wet);
}

double dryDistance(const EarshotResult& result) {
    double energy = 0;
    double weighed = 0;
    for (const EarshotArrival& arrival : std::span(result.arrivals, result.arrival_count)) {
        const double gain = arrival.gains[kilohertzBand];
        energy += gain * gain;
        weighed += gain * gain * arrival.distance;
    }
    return energy > 0 ? weighed / energy : result.distance;
}

float atFiveKilohertz(const Bands& values) {
    constexpr float toward8k = 0.3219281F; // log2(5 / 4) of an octave above the 4 kHz band
    return std::pow(values[6], 1 - toward8k) * std::pow(values[7], toward8k);
}

} // namespace earshot::detail

using namespace earshot::detail;

EarshotStatus earshot_reverb_effect_init(EarshotReverbEffect* effect, size_t size) {
    return initStruct(__func__, effect, size, EarshotReverbEffect{});
}

EarshotStatus earshot_results_to_reverb(const EarshotResult* results, uint32_t count, size_t stride,
                                        const EarshotMiddlewareDef* def, uint32_t index,
                                        EarshotReverbEffect* effect) {
    return guarded(__func__, [&] {
        const EarshotMiddlewareDef setup = readMiddlewareDef(def);
        requireRange(index, 0, setup.reverb_count - 1, "index");
        const GivenStructs given(results, count, stride, "results");
        ReverbMix mix;
        for (std::uint32_t i = 0; i < count; ++i) {
            const EarshotResult result = given[i];
            if (result.reflections == 0) {
                continue;
            }
            checkResult(result);
            const ReverbChoice choice = chooseReverb(result, setup);
            if (index == choice.index || index == choice.index + 1) {
                const float share = index == choice.index ? 1 - choice.blend : choice.blend;
                mix.add(result, reverbGains(result, setup) * share);
            }
        }
        writeStruct(effect, mix.effect(effectRanges[setup.reverb_kind]), "effect");
    });
}
