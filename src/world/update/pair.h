// One source as one listener hears it.
#pragma once

#include "world/ambience/ambience.h"
#include "world/update/crossfade.h"
#include "world/update/pair_paths.h"
#include "world/update/pair_rays.h"

namespace earshot::detail {

// What reaches a listener by the rays alone.
Hearing heardByRays(const Placement& at, const Blockage& blockage, std::int32_t pathStatus);

struct Pair {
    bool playing = false;
    std::uint32_t epoch = 0;
    // The same, but it stays when the host's first rays come in, which are nothing to reflections.
    std::uint32_t startEpoch = 0;
    // Its amplitude at the listener, times its priority. Work goes to the loudest pairs first.
    float loudness = 0;
    Placement placement;
    PairPaths paths;
    std::shared_ptr<Ambience> ambience;   // if Ambience::serves() it, in place of paths.tracker
    std::shared_ptr<Crossfade> crossfade; // made when any other area first changes sides
    mutable std::optional<Bands> air;     // kept once a result has needed it
    Blockage blockage;
    PairRays rays;

    // It is loud if it has this share of all the energy at its listener: 20 dB less. So few can be.
    static constexpr float loudShare = 0.01F;
    bool isLoudAmong(float energy) const { return loudness * loudness >= loudShare * energy; }

    // Leaves it clear, with no rays and no paths.
    void clear();
    void stop() {
        clear();
        playing = false;
    }
    // What reaches the listener, by paths or by rays alone.
    Hearing heard() const;
    // The tracker of its main path, if it has one, and the point that is followed from.
    const PathTracker* tracker() const;
    RoutedSource tracked(const SourceView& source) const;
};

} // namespace earshot::detail
