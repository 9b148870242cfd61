// Turns what an update left into what the host reads. Whatever only the host needs is worked out
// here, so a result that nobody asks for costs nothing.
#pragma once

#include "world/world.h"

namespace earshot::detail {

// Returns null if the source was not playing for this listener in the last update.
const Pair* livePair(const Listener& listener, std::uint64_t source);

inline void store(const Bands& bands, float* out) { std::ranges::copy(bands.values, out); }

// Converts the direction of something `distance` metres from the listener into the listener's own
// axes. A third-person listener gets the direction from its camera.
EarshotDirection asFacing(const Viewpoint& viewpoint, Vec3f direction, float distance);

// Everything that the result of a playing source is made from.
struct HeardSound {
    const SourceTraits& traits;
    const Placement& placement;
    const Bands& air; // the gains of air absorption over the straight line
    const Blockage& blockage;
    const Hearing& hearing;
    std::int32_t pathStatus;
    std::uint32_t raysCast;
    std::uint32_t epoch;
};

// These three fill a result that is all zeros.
void describeSound(const World& world, const Viewpoint& viewpoint, const HeardSound& sound,
                   EarshotResult& result);
void describeSilence(const World& world, const Viewpoint& viewpoint, const Placement& at,
                     EarshotResult& result);
void describeResult(const World& world, const Listener& listener, std::uint64_t source,
                    EarshotResult& result);

// The arrays in the returned path last until the next call.
EarshotPath describePath(World& world, std::int32_t status, float obstruction,
                         std::span<const Vec3> points);
EarshotPath describePath(World& world, const Listener& listener, std::uint64_t source);

} // namespace earshot::detail
