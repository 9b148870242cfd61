// The renderer's inner loops, compiled for each instruction set and chosen at run time.
#pragma once

#include "render/signal.h"
#include "render/voices/history.h"

namespace earshot::detail {

// How far a glide has come at each frame: min(1, progress + step * (frame + 1)).
struct Ramp {
    float progress = 0;
    float step = 0;
};

// Recursive filters cannot be vectorised over time, so eight signals are filtered side by side.
inline constexpr std::size_t laneCount = 8;
struct alignas(32) Lanes : std::array<float, laneCount> {};

// A second-order allpass, as a state-variable filter: precise even at 88 Hz in 192 kHz.
struct Allpass {
    float tangent, damping;
    float input, memory; // what each adds to twice the bandpass
};

// The sum of its two branches, `mild` and `sharp` with `pole`, is a lowpass; their difference is
// the highpass that complements it.
struct Split {
    Allpass mild, sharp;
    float pole;
};
using Splits = std::array<Split, bandCount - 1>;
using CrossoverState = std::array<Lanes, 7 * 5 + 10 * 2>;

inline constexpr std::size_t reverbLineCount = 16;
using LineSignals = std::array<const float*, reverbLineCount>;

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

struct Kernels {
    // Copies and pads samples, with 0 for any that is NaN or absurd. False if all are 0.
    bool (*clean)(const float* samples, std::size_t frames, Row& out);
    // Fills two rows: with the samples, and with the samples times the ramp. The samples may
    // already be the first row.
    void (*split)(const float* samples, std::size_t frames, Ramp ramp, Row* pair);
    // Adds each signal to each row, at its gain for that row. Rows come in fours.
    void (*mix)(const Row* const* signals, const EarGains* gains, std::size_t count,
                std::size_t frames, Row* rows, std::size_t rowCount);
    // Adds samples to a row, at a gain that moves across the chunk.
    void (*addFading)(const float* samples, float from, float to, std::size_t frames, Row& out);
    // Reads the latest chunk through a delay that glides. Delays are at least one frame.
    void (*glide)(const History& history, double from, double to, std::size_t frames, Row& out);
    // Adds the latest chunk, filtered, to `out`.
    void (*convolve)(const History& history, const float* taps, std::size_t tapCount,
                     std::size_t frames, Row& out);
    // Joins the band rows of eight channels, each into the first of its own rows.
    void (*joinBands)(const std::array<Row*, laneCount>& channels, const Splits& splits,
                      CrossoverState& state, std::size_t frames);
    // Filters eight signals into eight rows, while the loss moves from one value to another.
    void (*absorb)(const float* const* signals, const LineLoss& from, const LineLoss& to,
                   Shelves& shelves, std::size_t frames, Row* rows);
    // Mixes every line into every other, keeping their energy. `added` may be null.
    void (*scatter)(const LineSignals& signals, const LineSignals* added, std::size_t frames,
                    Row* rows);
};

Kernels fastestKernels();

} // namespace earshot::detail
