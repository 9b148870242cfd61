// The renderer's buffers and channels. Voices are not filtered one by one. Each adds its samples,
// at a gain for each band, into *rows* that all voices share. The eight rows of a channel are then
// filtered and joined once.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "base/bands.h"

namespace earshot::detail {

// Blocks are rendered in chunks, short enough for the rows to stay in the first-level cache.
inline constexpr std::size_t chunkFrames = 256;

// Kernels work on whole tiles of this many frames, so they may read and write past a chunk's end.
inline constexpr std::size_t tileFrames = 32;
constexpr std::size_t paddedFrames(std::size_t frames) {
    return (frames + tileFrames - 1) / tileFrames * tileFrames;
}

// The samples of one band for one chunk. The 16 extra floats leave room for a SIMD vector that
// starts at the last frame, and keep the rows from all falling into the same few cache sets.
struct alignas(64) Row : std::array<float, chunkFrames + 16> {};

inline constexpr std::uint32_t mostOutputs = 16;
// The reverbs of fixed decay times that reflections are shared among.
inline constexpr std::uint32_t decayClassCount = 13;
// The most reverbs for the surroundings and the environments together.
inline constexpr std::uint32_t mostPlainReverbs = 33;

// Each channel has a row for each band.
enum Channel : std::uint32_t {
    firstDryChannel = 0,
    // Dry sound from all round. It is decorrelated on its way to the outputs.
    sideChannel = firstDryChannel + mostOutputs,
    // Echoes, and the part of the reverb that has a direction.
    firstWetChannel,
    // The rest are the reverbs' inputs.
    firstDecayChannel = firstWetChannel + mostOutputs,
    firstReverbChannel = firstDecayChannel + decayClassCount,
    channelLimit = firstReverbChannel + mostPlainReverbs
};

// Where the host wants its output: frame t of a channel is at channels[channel][t * stride].
struct Destination {
    std::array<float*, mostOutputs> channels{};
    std::size_t stride = 1;
};

} // namespace earshot::detail
