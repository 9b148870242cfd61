// Which rays a source asks for, and where they run.
#pragma once

#include <earshot/sources.h>

#include "occlusion/part_in_sight.h"
#include "occlusion/ray_end.h"
#include "occlusion/small_things.h"

namespace earshot::detail {

struct RayRequest {
    std::int32_t mode = EARSHOT_OCCLUSION_SINGLE_RAY; // never IGNORE
    Vec3 source{0};
    std::span<const Vec3> probes; // in the world; with none, probes mode casts the centre ray
    RayFilter filter;
    // With pathing, probes mode also casts the source's own centre ray, and the next four apply.
    bool pathing = false;
    double radius = 0;            // metres
    double surfaceDepth = 0;      // metres inside a solid from which an end is brought out
    std::uint32_t pathLayers = 0; // of those solids
    DetourLoss detourLoss{};      // round small things
    // Where paths answer, the centre ray alone is heard, and the others need only their values.
    bool centreOnlyHeard = false;

    bool usesProbes() const { return mode == EARSHOT_OCCLUSION_PROBES && !probes.empty(); }
    // The rays that make up the source's result.
    std::uint32_t patternSize() const;
    // Those, and any centre ray beside them.
    std::uint32_t rayCount() const { return patternSize() + (usesProbes() && pathing ? 1 : 0); }
    SourceSize size() const {
        return pathing ? SourceSize{source, radius, usesProbes() ? probes : std::span<const Vec3>()}
                       : SourceSize{};
    }
    // Those, and the rays that find how much of the source is in sight.
    std::uint32_t cost() const { return rayCount() + size().rayCount(); }
    // Where a ray starts before it is spread.
    const Vec3& start(std::size_t ray) const {
        return usesProbes() && ray < probes.size() ? probes[ray] : source;
    }
};

inline constexpr std::uint32_t outerRayCount = 4;

// Right, left, above and below, as seen along the line.
std::array<Vec3, outerRayCount> outerOffsets(const Vec3& from, const Vec3& to);

// For a tracer that can only cast rays. Appends the request's rayCount() rays, and then, for each
// end of each outer ray, a feeler that runs out to it from the centre ray's.
void planBlindRays(const RayRequest& request, const Vec3& listener, Vector<Segment>& rays);
// Given what all of those found, lays each outer ray that ends past a surface on the centre ray.
void foldBlindRays(std::int32_t mode, std::span<Segment> rays, std::span<Transmission> found);

} // namespace earshot::detail
