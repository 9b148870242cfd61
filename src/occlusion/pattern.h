// The pattern of occlusion rays for one source: a centre ray, that ray with four parallel outer
// rays, or one ray per probe.
#pragma once

#include <earshot/sources.h>

#include "occlusion/part_in_sight.h"
#include "occlusion/ray_end.h"
#include "occlusion/small_things.h"

namespace earshot::detail {

struct RayRequest {
    std::int32_t mode = EARSHOT_OCCLUSION_SINGLE_RAY; // never IGNORE
    Vec3 source{0};
    std::span<const Vec3> probes; // world positions; with none, probes mode casts the centre ray
    RayFilter filter;
    // With pathing, probes mode also casts the centre ray, and the next four fields apply.
    bool pathing = false;
    double radius = 0;            // metres
    double surfaceDepth = 0;      // an end up to this many metres inside a solid is moved out
    std::uint32_t pathLayers = 0; // the layers of those solids
    DetourLoss detourLoss{};      // the cost of going around small objects
    // When paths give the result, only the centre ray needs gains. The others need only values.
    bool centreOnlyHeard = false;

    bool usesProbes() const { return mode == EARSHOT_OCCLUSION_PROBES && !probes.empty(); }
    // The number of rays that make up the source's result.
    std::uint32_t patternSize() const;
    // The pattern's rays, plus the extra centre ray of probes mode with pathing.
    std::uint32_t rayCount() const { return patternSize() + (usesProbes() && pathing ? 1 : 0); }
    SourceSize size() const {
        return pathing ? SourceSize{source, radius, usesProbes() ? probes : std::span<const Vec3>()}
                       : SourceSize{};
    }
    // All the rays, including those that measure how much of the source is visible.
    std::uint32_t cost() const { return rayCount() + size().rayCount(); }
    // Returns where a ray starts, before any outer offset is applied.
    const Vec3& start(std::size_t ray) const {
        return usesProbes() && ray < probes.size() ? probes[ray] : source;
    }
};

inline constexpr std::uint32_t outerRayCount = 4;

// Returns the outer rays' offsets: right, left, above and below, as seen along the line.
std::array<Vec3, outerRayCount> outerOffsets(const Vec3& from, const Vec3& to);

// Plans rays for a tracer that cannot search for nearby faces, such as the host's physics. Appends
// the request's rayCount() rays, then a feeler for each end of each outer ray. A feeler is a short
// ray from the centre ray's end to the outer ray's end.
void planBlindRays(const RayRequest& request, const Vec3& listener, Vector<Segment>& rays);
// Takes the results of planBlindRays(), and replaces each outer ray whose feeler hit a surface with
// the centre ray.
void foldBlindRays(std::int32_t mode, std::span<Segment> rays, std::span<Transmission> found);

} // namespace earshot::detail
