// One source as one listener hears it.
#pragma once

#include "occlusion/ray_group.h"
#include "paths/path_system.h"
#include "world/objects/settings.h"
#include "world/objects/source.h"
#include "world/update/crossfade.h"

namespace earshot::detail {

// What follows from the two positions alone.
struct Placement {
    Vec3 position{0};
    Vec3f direction{0, 0, -1};
    float distance = 0;
    float distanceGain = 0;
    float cone = 1;
};

Placement place(const SourceView& source, const Vec3& listener);

// Whether a source costs any ray or search.
inline bool needsRays(const SourceView& source, const Placement& at, const Settings& settings) {
    return source.traits->rayMode != EARSHOT_OCCLUSION_IGNORE && at.distanceGain > 0 &&
           at.distance <= settings.maxDistance;
}

struct Pair {
    // What an update reads of a pair at rest comes first.
    bool live = false;       // it was playing
    bool busy = false;       // there is work left, even if nothing more changes
    bool traced = false;     // it has rays
    bool routed = false;     // it has paths too
    bool settling = false;   // this update starts its rays and paths afresh
    bool changed = false;    // its results must be worked out again
    bool raysStale = false;  // something changed since its rays were cast
    bool raysDue = false;    // and their turn has come
    bool raysUrgent = false; // and its paths need them now
    bool mayCast = true;     // as the budgets allow
    bool maySearch = true;
    bool following = false; // its paths were followed in this update
    std::uint8_t pathCount = 0;
    std::int32_t pathStatus = EARSHOT_PATH_OFF;
    std::shared_ptr<PathTracker> tracker; // made when it is first routed
    const Hearing* hearing = nullptr;     // the tracker's, if that answered

    Placement placement;
    mutable std::optional<Bands> air; // kept once a result has needed it
    std::uint32_t epoch = 0;
    std::uint32_t raysCast = 0;
    std::uint64_t castAt = 0;
    std::uint32_t rayWait = 0, searchWait = 0; // updates spent over budget
    std::shared_ptr<Crossfade> crossfade;      // made when an area first changes sides
    std::uint64_t awaitedBatch = 0;            // of the host's physics
    bool neverAnswered = false;
    Blockage blockage;
    RayGroup rays;

    // Leaves it clear, with no rays and no paths.
    void untrace();
    void unpath();

    // Whether its rays would find nothing new.
    bool raysCurrent(const Level& level, const SourceView& source, const RayEnd& listener,
                     const Conventions& host) const;
    // Returns the number cast.
    std::uint32_t castRays(const Level& level, const SourceView& source, const RayEnd& listener,
                           const Conventions& host);
    void takeBlockage(const SourceTraits& traits, const Settings& settings);
    StraightLine straightLine() const;
    RoutedSource routedSource(const SourceTraits& traits) const {
        return {placement.position, &traits.attenuation, traits.ignored};
    }

    // What reaches the listener, by paths or by rays alone.
    Hearing heard() const;
};

using ProbePlaces = std::array<Vec3, EARSHOT_MAX_PROBES>;
// A source's rays from `position`. The request borrows `probes`.
RayRequest aimedRequest(const SourceView& source, const Vec3& position, const Conventions& host,
                        ProbePlaces& probes);

// How many rays castRays() takes.
std::uint32_t rayCost(const SourceTraits& traits);

} // namespace earshot::detail
