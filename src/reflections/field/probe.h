// What a point sees of the surfaces round it, found by rays in all directions.
#pragma once

#include "reflections/field/moments.h"
#include "reflections/zones/zone_graph.h"

namespace earshot::detail {

// A few rays. They say what kind of place a point is in, and where its sound first bounces.
struct Survey {
    static constexpr std::uint32_t usualRays = 48;

    struct Hit {
        Vec3f offset; // from the origin to just off the surface
        Vec3f normal;
        float scattering;
        Bands reflectance;
        std::uint32_t ray; // its number, which is the same direction in every survey of as many
    };

    Survey() = default;
    Survey(const SurfaceTracer& tracer, const Vec3& from, std::uint32_t rayCount);

    // Eyring's decay time for a room like what it sees.
    Bands decayTimes(const Bands& airLossPerMetre) const;
    // How many rays a probe needs here, so that none stands for much more than a window.
    std::uint32_t raysNeeded() const;

    Vec3 origin{0};
    std::uint32_t rays = 0;
    float sky = 1;            // the share of rays that meet nothing
    float meanDistance = 0;   // these three over the rest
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

// These two pause after about a millisecond of rays.
Steps castProbe(const SurfaceTracer& tracer, Vec3 origin, std::uint32_t rays,
                Vector<ProbeHit>& hits);
Steps findZones(const SurfaceTracer& tracer, const ZoneGraph& graph, Vec3 origin,
                std::span<ProbeHit> hits);

// The zones that a source sees. It serves until the source moves.
struct Probe {
    struct Share {
        std::uint32_t zone;
        float share;    // of all directions
        float distance; // metres, on average
    };

    Probe() = default;
    // Reorders the hits.
    Probe(std::span<ProbeHit> hits, std::uint32_t rayCount, const Vec3& origin);

    // Moves on to another graph. Returns the share that is now only roughly right.
    float renumber(const ZoneGraph& before, const ZoneGraph& after,
                   std::span<const std::uint32_t> matches);

    std::uint32_t rays = 0;
    float unmapped = 0; // the share of directions that end on a surface with no zone
    Vector<Share> shares;
    Vector<std::pair<TileKey, float>> unmappedTiles; // and the share in each
};

} // namespace earshot::detail
