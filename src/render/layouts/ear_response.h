// A compact head-related transfer function for one direction: an energy for each ear at sixteen
// frequencies, and the time between the ears.
#pragma once

#include "base/bands.h"

namespace earshot::detail {

// An ear has a row for each band, and as many again that resolve the pinna's peaks and notches
// within the top two bands.
inline constexpr std::size_t earRowCount = 2 * bandCount;
using EarGains = std::array<float, earRowCount>;
inline constexpr EarGains earRowHertz{63,   125,  250,  500,  1000, 2000,  4100,  8500,
                                      3200, 5100, 6200, 7300, 9800, 11300, 13200, 15500};
inline constexpr std::array<std::size_t, earRowCount> earRowBand{0, 1, 2, 3, 4, 5, 6, 7,
                                                                 6, 6, 7, 7, 7, 7, 7, 7};

// What the two ears get from one direction. Hearing takes little else from a response's phase than
// the time between the ears (Kistler and Wightman, 1992).
struct EarResponse {
    std::array<EarGains, 2> energy{}; // left, right
    float leftLag = 0;                // seconds by which the left ear is later than the right
};

inline constexpr float longestEarLag = 0.0012F;

} // namespace earshot::detail
