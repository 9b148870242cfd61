#include "audio/sounds.h"

#include <array>
#include <cmath>
#include <complex>
#include <cstdint>
#include <numbers>

namespace earshot::audio {
namespace {

constexpr double fullTurn = 2 * std::numbers::pi;

// Random numbers from -1 to 1, in the same sequence on every system.
class Dice {
public:
    double roll() {
        state_ = state_ * 6364136223846793005U + 1442695040888963407U;
        return static_cast<double>(state_ >> 32U) / 2147483648.0 - 1;
    }

private:
    uint64_t state_ = 1;
};

Samples silence(double seconds) { return Samples(static_cast<size_t>(seconds * sampleRate)); }

struct Partial {
    double hertz, amplitude;
    double attack, decay; // time constants
};

// Adds a decaying partial. A tail that passes the end wraps to the start, so that the sound loops.
void strike(Samples& samples, double time, const Partial& partial) {
    const auto start = static_cast<size_t>(time * sampleRate);
    const auto length = static_cast<size_t>(12 * partial.decay * sampleRate);
    const std::complex<double> turn = std::polar(std::exp(-1 / (partial.decay * sampleRate)),
                                                 fullTurn * partial.hertz / sampleRate);
    std::complex<double> wave = partial.amplitude;
    for (size_t n = 0; n < length; ++n, wave *= turn) {
        const double t = static_cast<double>(n) / (sampleRate * partial.attack);
        const double rise = t < 5 ? 1 - std::exp(-t * t) : 1;
        samples[(start + n) % samples.size()] += static_cast<float>(rise * wave.imag());
    }
}

Samples tone() {
    Samples samples = silence(1);
    for (size_t n = 0; n < samples.size(); ++n) {
        const double t = static_cast<double>(n) / sampleRate;
        samples[n] = static_cast<float>(0.25 * std::sin(fullTurn * 1000 * t));
    }
    return samples;
}

// Lowpasses two octaves apart, each with half the gain of the one below, fall 3 dB an octave.
Samples pinkNoise(double seconds, double lowestHertz, double gain) {
    Samples samples = silence(seconds);
    Samples white = samples;
    Dice dice;
    for (float& sample : white) {
        sample = static_cast<float>(dice.roll());
    }
    for (int stage = 0; std::ldexp(lowestHertz, 2 * stage) < sampleRate / 2.0; ++stage) {
        const double hertz = std::ldexp(lowestHertz, 2 * stage);
        const double share = 1 - std::exp(-fullTurn * hertz / sampleRate);
        const double weight = gain * std::sqrt(1000 / hertz);
        double low = 0;
        // The first pass is not heard. It leaves the filter as it is at the loop's end, to hide the
        // seam.
        for (const double heard : {0.0, weight}) {
            for (size_t n = 0; n < samples.size(); ++n) {
                low += share * (white[n] - low);
                samples[n] += static_cast<float>(heard * low);
            }
        }
    }
    return samples;
}

Samples clicks() {
    Samples samples = silence(0.5);
    samples[0] = 0.5F;
    return samples;
}

// Plucked arpeggios over four chords, with partials in every band.
Samples melody() {
    constexpr double beat = 0.25;
    // Semitones from the A at 220 Hz: a bass note, then a chord.
    constexpr std::array<std::array<int, 5>, 4> bars{
        {{-12, 0, 7, 12, 15}, {-16, 3, 8, 12, 15}, {-9, 3, 7, 10, 19}, {-14, 2, 5, 10, 17}}};
    constexpr std::array<size_t, 8> order{1, 2, 3, 4, 3, 2, 4, 3};
    Samples samples = silence(beat * bars.size() * order.size());
    const auto pluck = [&](double time, int semitones, double decay) {
        const double hertz = 220 * std::exp2(semitones / 12.0);
        for (int harmonic = 1; harmonic <= 20 && harmonic * hertz < 9000; ++harmonic) {
            strike(samples, time,
                   {harmonic * hertz, 0.13 / std::pow(harmonic, 1.2), 0.004,
                    decay / (0.75 + 0.25 * harmonic)});
        }
    };
    double time = 0;
    for (const auto& bar : bars) {
        pluck(time, bar[0], 0.7);
        for (const size_t note : order) {
            pluck(time, bar[note], 0.3);
            time += beat;
        }
    }
    return samples;
}

// A hiss, and drops that ring at many pitches.
Samples rain() {
    constexpr double seconds = 6;
    Samples samples = pinkNoise(seconds, 300, 0.035);
    Dice dice;
    for (int drop = 0; drop < 900; ++drop) {
        const double time = (dice.roll() + 1) * seconds / 2;
        const double hertz = 2400 * std::exp2(1.4 * dice.roll());
        strike(samples, time, {hertz, 0.09 * std::pow(dice.roll(), 3), 0.0006, 9 / hertz});
    }
    return samples;
}

} // namespace

std::optional<Samples> builtInSound(const std::string& name) {
    using Maker = std::pair<const char*, Samples (*)()>;
    const std::array<Maker, 5> makers{{{"tone", tone},
                                       {"noise", [] { return pinkNoise(8, 16, 0.09); }},
                                       {"clicks", clicks},
                                       {"melody", melody},
                                       {"rain", rain}}};
    for (const auto& [known, make] : makers) {
        if (name == known) {
            return make();
        }
    }
    return std::nullopt;
}

} // namespace earshot::audio
