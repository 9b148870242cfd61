#pragma once

#include <span>

#include "base/memory.h"
#include "base/vec.h"
#include "render/signal.h"

namespace earshot::detail {

// What the two ears get from one direction. Hearing takes little else from a response's phase than
// the time between the ears (Kistler and Wightman, 1992).
struct EarResponse {
    std::array<EarGains, 2> energy{}; // left, right
    float leftLag = 0;                // seconds by which the left ear is later than the right
};

inline constexpr float longestEarLag = 0.0012F;

struct Measurement {
    Vec3f direction; // x right, y up, z behind
    EarResponse response;
};

// A SOFA file's far-field measurements: at least one. Throws Failure.
Vector<Measurement> readSofa(std::span<const char> bytes);

} // namespace earshot::detail
