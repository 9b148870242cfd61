// The renderer's inner loops, compiled for each instruction set and chosen at run time.
#pragma once

#include "render/history.h"

namespace earshot::detail {

// How far a glide has come at each frame: min(1, progress + step * (frame + 1)).
struct Ramp {
    float progress = 0;
    float step = 0;
};

// The gains at which a signal is mixed into a channel's rows. They change by `step` every
// `gainStepFrames`.
inline constexpr std::size_t gainStepFrames = 16;
struct MixGains {
    Bands gains, step;
};

// Recursive filters cannot be vectorised over time, so eight signals are filtered side by side.
inline constexpr std::size_t laneCount = 8;
struct alignas(32) Lanes : std::array<float, laneCount> {};

// A second-order allpass, as a state-variable filter, which stays precise even for 88 Hz at a rate
// of 192 kHz.
struct Allpass {
    Lanes tangent, damping;
    Lanes input, memory; // the weights of the input and the state in twice the bandpass output
};

// One level of the crossover's tree, which joins pairs of rows. The sum of its two branches, `mild`
// and `sharp` with `pole`, is a lowpass; their difference is the highpass that complements it.
struct JoinFilters {
    static constexpr std::size_t mostMatches = 3;

    Allpass mild, sharp;
    Lanes pole;
    // These allpasses match the result's phase to that of the rows that went through other splits.
    std::array<Allpass, mostMatches> matches;
    std::size_t matchCount;

    // The number of state values with `count` matching allpasses: one for the lowpass, and two for
    // each allpass.
    static constexpr std::size_t statesWith(std::size_t count) { return 1 + 2 * (2 + count); }
    std::size_t stateCount() const { return statesWith(matchCount); }
};
struct JoinPairs {
    std::array<Row*, laneCount> low; // these also take the results
    std::array<const Row*, laneCount> high;
    std::size_t count;
    std::array<Lanes, JoinFilters::statesWith(JoinFilters::mostMatches)> state;
};

inline constexpr std::size_t reverbLineCount = 16;
using LineSignals = std::array<const float*, reverbLineCount>;
using LineGains = std::array<float, reverbLineCount>;

// A gain and two first-order shelves for each of eight reverb lines.
struct LineLoss {
    Lanes gain;
    Lanes low;  // gain added below the low corner
    Lanes high; // the share lost above the high corner
};
struct Shelves {
    float lowPole = 0, highPole = 0;
    Lanes lowState{}, highState{};
};

// The arguments of `scatter`, which mixes sixteen signals through a Hadamard matrix of 1 and -1, at
// gains that ramp across the chunk.
struct Scattering {
    LineSignals signals;
    const LineGains* from;
    const LineGains* to;
    const LineSignals* added; // null, or more signals, which go in at the gains of lineMixing
    std::array<float*, reverbLineCount> outputs;
    std::size_t outputCount;
};

// With these gains the matrix conserves energy. The signs come from a bent function, so that a
// signal common to all lines is spread evenly, not sent to one line.
inline constexpr LineGains lineMixing = [] {
    constexpr unsigned negated = 0x7888;
    LineGains gains{};
    for (std::size_t line = 0; line < reverbLineCount; ++line) {
        gains[line] = (negated >> line & 1U) != 0 ? -0.25F : 0.25F;
    }
    return gains;
}();

struct FilterKernels {
    // Lowpasses each pair's low row, and adds its high row, highpassed.
    void (*join)(const JoinFilters& filters, JoinPairs& pairs, std::size_t frames);
    // Filters eight signals into eight rows, while the loss moves from one value to another.
    void (*absorb)(const float* const* signals, const LineLoss& from, const LineLoss& to,
                   Shelves& shelves, std::size_t frames, Row* rows);
    void (*scatter)(const Scattering& scattering, std::size_t frames);
};

FilterKernels fastestFilterKernels();

struct Kernels : FilterKernels {
    // Copies and pads samples, and replaces any that is NaN or huge with 0. Returns false if all
    // are 0.
    bool (*clean)(const float* samples, std::size_t frames, float* out);
    // Returns the sum of the squares of the samples.
    float (*energy)(const float* samples, std::size_t frames);
    // Multiplies the samples by the ramp.
    void (*applyRamp)(const float* samples, std::size_t frames, Ramp ramp, Row& out);
    // Adds each signal to each of a channel's rows, at its gain for that row. This overwrites
    // `gains`.
    void (*mix)(const float* const* signals, MixGains* gains, std::size_t count, std::size_t frames,
                Row* rows);
    // Adds samples to a row, at a gain that moves across the chunk.
    void (*addFading)(const float* samples, float from, float to, std::size_t frames, Row& out);
    // Reads the latest chunk through a delay that glides. Delays are at least one frame.
    void (*glide)(const History& history, double from, double to, std::size_t frames, Row& out);
    // Adds the latest chunk, filtered, to `out`.
    void (*convolve)(const History& history, const float* taps, std::size_t tapCount,
                     std::size_t frames, Row& out);
};

Kernels fastestKernels();

} // namespace earshot::detail
