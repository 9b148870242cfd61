// Groups a tile's samples into patches, and the patches into zones.
#pragma once

#include "reflections/zones/line_sampler.h"

namespace earshot::detail {

class Zoning {
public:
    static constexpr ZoneIndex noZone = 0xFFFF;

    // `sampleArea`: the square metres that each sample stands for.
    Zoning(const SurfaceTracer& tracer, std::span<const SurfaceSample> samples, float sampleArea,
           Tile& tile)
        : tracer_(tracer), samples_(samples), sampleArea_(sampleArea), tile_(tile),
          corner_(Tile::cornerOf(tile.key)) {}

    // Fills in the tile's patches and zones. Patches inside solids have `noZone`.
    Steps run();
    // `noZone` for a sample inside a solid, or in a cranny that no leader sees.
    ZoneIndex zoneOf(std::uint32_t sample) const {
        return patchOf_[sample] != noPatch ? tile_.patches[patchOf_[sample]].zone : noZone;
    }
    std::size_t rays() const { return rays_; }

private:
    static constexpr std::uint32_t noPatch = ~0U;

    // What tells patches apart, as a mean over samples.
    struct Features {
        Vec3f position{0};
        // Where its flights lead, averaged twice. That is near the middle of its room, so it
        // differs sharply between the two sides of a doorway, and little within a room.
        Vec3f view{0};
        float freePath = 0;    // metres, averaged likewise
        float reflectance = 0; // of all bands
        float behindFaces = 0; // the share of its flights
        float count = 0;

        void add(const Features& other);
        // Below 1 for two that belong in one zone.
        float distanceTo(const Features& other) const;
    };

    struct Cluster {
        Features mean;
        std::uint32_t largest; // a patch
    };

    bool sees(const Vec3f& from, const Vec3f& to);
    void makePatches(std::span<std::uint32_t> members);
    void findFeatures();
    std::optional<ZoneIndex> nearestCluster(std::uint32_t patch, float within);
    Steps makeClusters();
    void describeZones();

    const SurfaceTracer& tracer_;
    std::span<const SurfaceSample> samples_;
    float sampleArea_;
    Tile& tile_;
    Vec3 corner_;
    std::size_t rays_ = 0;
    Vector<std::uint32_t> patchOf_; // by sample
    Vector<Features> features_;     // by patch
    Vector<Cluster> clusters_;
    Vector<std::pair<float, ZoneIndex>> candidates_;
};

} // namespace earshot::detail
