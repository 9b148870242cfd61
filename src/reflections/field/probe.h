// Finds the surfaces round a point by casting rays in all directions. A survey uses a few rays to
// judge the place. A probe uses many to find which zones the point sees.
#pragma once

#include "reflections/field/moments.h"
#include "reflections/zones/zone_graph.h"

namespace earshot::detail {

// The hits of a few rays, which say what kind of place a point is in, and where its sound first
// bounces.
struct Survey {
    static constexpr std::uint32_t usualRays = 48;

    struct Hit {
        Vec3f offset; // from the origin to just off the surface
        Vec3f normal;
        float scattering;
        Bands reflectance;
        std::uint32_t ray; // its index, which has the same direction in all surveys of one size
    };

    Survey() = default;
    Survey(const SurfaceTracer& tracer, const Vec3& from, std::uint32_t rayCount);

    // Eyring's decay times, in seconds, for a room like the one that the survey saw.
    Bands decayTimes(const Bands& airLossPerMetre) const;
    // How many rays a probe needs here, so that no ray stands for much more area than a window.
    std::uint32_t raysNeeded() const;

    Vec3 origin{0};
    std::uint32_t rays = 0;
    float sky = 1;            // the share of rays that meet nothing
    float meanDistance = 0;   // this and the next two are means over the rays that hit
    float squareDistance = 0; // the mean square
    Bands reflectance = 0;
    Vector<Hit> hits;
};

// Where one ray of a probe ends.
struct ProbeHit {
    Vec3f offset; // as in a survey
    std::uint8_t facing;
    std::uint32_t zone = ZoneGraph::none;
};

// These two coroutines pause after about each millisecond of rays.
Steps castProbe(const SurfaceTracer& tracer, Vec3 origin, std::uint32_t rays,
                Vector<ProbeHit>& hits);
Steps findZones(const SurfaceTracer& tracer, const ZoneGraph& graph, Vec3 origin,
                std::span<ProbeHit> hits);

// The zones that a source sees. A probe stays valid until the source moves or the zones change.
struct Probe {
    struct Share {
        std::uint32_t zone;
        float share;    // of all directions
        float distance; // metres, on average
    };

    Probe() = default;
    // This constructor reorders `hits`.
    Probe(std::span<ProbeHit> hits, std::uint32_t rayCount, const Vec3& origin);

    // Renumbers the zones for another graph. Returns the share of directions that are now only
    // roughly right.
    float renumber(const ZoneGraph& before, const ZoneGraph& after,
                   std::span<const std::uint32_t> matches);

    std::uint32_t rays = 0;
    float unmapped = 0; // the share of directions that end on a surface with no zone
    Vector<Share> shares;
    Vector<std::pair<TileKey, float>> unmappedTiles; // those surfaces' tiles, with their shares
};

} // namespace earshot::detail
