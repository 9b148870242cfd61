// Voices are not filtered one by one. Each adds its samples, at a gain for each band, into rows
// that all voices share, and the rows of a channel are filtered and joined once.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "base/bands.h"

namespace earshot::detail {

enum class Output { Mono, Stereo, Binaural };

// Blocks are rendered in chunks, short enough for the rows to stay in the first-level cache.
inline constexpr std::size_t chunkFrames = 256;

// Kernels work on whole tiles, so they read and write up to this many frames.
inline constexpr std::size_t tileFrames = 32;
constexpr std::size_t paddedFrames(std::size_t frames) {
    return (frames + tileFrames - 1) / tileFrames * tileFrames;
}

struct alignas(64) Row : std::array<float, chunkFrames> {};

// An ear has a row for each band, and for binaural as many again, which resolve the pinna's peaks
// and notches within the top two bands.
inline constexpr std::size_t earRowCount = 2 * bandCount;
using EarGains = std::array<float, earRowCount>;
inline constexpr EarGains earRowHertz{63,   125,  250,  500,  1000, 2000,  4100,  8500,
                                      3200, 5100, 6200, 7300, 9800, 11300, 13200, 15500};
inline constexpr std::array<std::size_t, earRowCount> earRowBand{0, 1, 2, 3, 4, 5, 6, 7,
                                                                 6, 6, 7, 7, 7, 7, 7, 7};

// The side channel is decorrelated, added to the left and taken from the right.
enum Channel : std::uint32_t { leftChannel, rightChannel, sideChannel, firstReverbChannel };

constexpr std::size_t firstRowOf(std::size_t channel) {
    return channel <= sideChannel ? channel * earRowCount : (channel + 2) * bandCount;
}

// A bit for each channel.
using ChannelSet = std::uint64_t;
constexpr ChannelSet only(std::size_t channel) { return ChannelSet{1} << channel; }

} // namespace earshot::detail
