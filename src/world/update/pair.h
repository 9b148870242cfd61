// A pair is one source as one listener hears it. Its state lasts from update to update.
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
    // Like `epoch`, but unchanged when the host's first rays arrive, because reflections do not use
    // those.
    std::uint32_t startEpoch = 0;
    // The pair's amplitude at the listener, times its priority. Work goes to the loudest pairs
    // first.
    float loudness = 0;
    Placement placement;
    PairPaths paths;
    std::shared_ptr<Ambience> ambience;   // replaces paths.tracker if Ambience::serves() the source
    std::shared_ptr<Crossfade> crossfade; // for any other area, once its nearest point has jumped
    mutable std::optional<Bands> air;     // the gains of air absorption, cached for results
    Blockage blockage;
    PairRays rays;

    // A pair is loud if it has this share of all the energy at its listener, 20 dB less. At most a
    // hundred pairs can therefore be loud.
    static constexpr float loudShare = 0.01F;
    bool isLoudAmong(float energy) const { return loudness * loudness >= loudShare * energy; }

    // Turns off the rays and the paths, which leaves the pair unoccluded.
    void clear();
    void stop() {
        clear();
        playing = false;
    }
    // What reaches the listener, by paths or by rays alone.
    Hearing heard() const;
    // The tracker of the main path, or null, and the point source that this tracker follows.
    const PathTracker* tracker() const;
    RoutedSource tracked(const SourceView& source) const;
};

} // namespace earshot::detail
