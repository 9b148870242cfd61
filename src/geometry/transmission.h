// Computes what a straight ray loses to the solids and sheets that it crosses, as the product of
// their gains and the sum of their obstruction values.
#pragma once

#include "geometry/level.h"
#include "geometry/occluder_cache.h"

namespace earshot::detail {

// A `maxHits` above this counts as no limit.
inline constexpr std::uint32_t greatestHitLimit = 256;

// Which crossings count.
struct RayFilter {
    std::uint32_t layers = ~0U;
    std::uint32_t maxHits = 0; // only this many count, nearest the ray's start first; 0: all
    std::span<const ObjectId> ignored;
    bool valueOnly = false; // gains are left at 0, so the ray can stop once its value is 1

    bool admits(const Body& body) const {
        return (body.layerBit & layers) != 0 && !isAmong(body.id, ignored);
    }
};

struct Transmission {
    Bands gains = 1;
    float value = 0;           // the sum of obstruction, capped at 1
    bool crossesSolid = false; // something crossed is not a door or passable

    bool operator==(const Transmission&) const = default;
    void add(const Bands& crossingGains, float crossingValue, bool solid) {
        gains = withoutInaudible(gains * crossingGains);
        value = std::min(1.F, value + crossingValue);
        crossesSolid = crossesSolid || solid;
    }
};

inline constexpr Transmission silenced{0, 1, true};

// `from` is the source's end, and `to` the listener's. This allocates nothing.
Transmission transmit(const Level& level, const Vec3& from, const Vec3& to,
                      const RayFilter& filter);
// This overload is faster for a ray that is cast in every update and keeps its `occluders`.
Transmission transmit(const Level& level, const Vec3& from, const Vec3& to, const RayFilter& filter,
                      OccluderCache& occluders);

// Whether a segment still passes through all the cached faces. See OccluderCache::silence(), which
// may swap some of them.
bool stillSilence(OccluderCache& occluders, const Level& level, const Segment& segment,
                  const RayFilter& filter, double breadth);

struct FaceOnRay {
    const Body* body;
    std::uint32_t face;
    double along; // 0 at the segment's start, 1 at its end
    // The hit is on a front face, clear of its edges and of the segment's ends. No two such hits
    // belong to the same crossing.
    bool sureCrossing;
};

// Offers each obstacle's face that a segment meets, in any order, until `visit` returns true.
bool anyFaceAlong(const Level& level, const Segment& segment, const RayFilter& filter,
                  FunctionRef<bool(const FaceOnRay&)> visit);

} // namespace earshot::detail
