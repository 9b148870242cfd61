// Groups a tile's samples into patches, and clusters the patches into zones by their position, view
// and reflectance. tile.h defines these terms.
#pragma once

#include "reflections/zones/line_sampler.h"

namespace earshot::detail {

class Zoning {
public:
    static constexpr ZoneIndex noZone = 0xFFFF;

    // `sampleArea` is the square metres that each sample stands for.
    Zoning(const SurfaceTracer& tracer, std::span<const SurfaceSample> samples, float sampleArea,
           Tile& tile)
        : tracer_(tracer), samples_(samples), sampleArea_(sampleArea), tile_(tile),
          corner_(Tile::cornerOf(tile.key)) {}

    // Fills in the tile's patches and zones. Patches inside solids have `noZone`.
    Steps run();
    // Returns `noZone` for a sample inside a solid, or in a crevice that no leader sees.
    ZoneIndex zoneOf(std::uint32_t sample) const {
        return patchOf_[sample] != noPatch ? tile_.patches[patchOf_[sample]].zone : noZone;
    }
    std::size_t rays() const { return rays_; }

private:
    static constexpr std::uint32_t noPatch = ~0U;

    // The values that patches are clustered by, each a mean over samples.
    struct Features {
        Vec3f position{0};
        // The mean end point of the patch's flights, averaged again over the patches where they
        // land. That point is near the middle of the room, so it differs sharply across a doorway
        // and little within a room.
        Vec3f view{0};
        float freePath = 0;    // metres, averaged likewise
        float reflectance = 0; // the mean over all bands
        float behindFaces = 0; // the share of flights that end on the back of a face
        float count = 0;

        void add(const Features& other);
        // The distance is below 1 for two patches that belong in one zone.
        float distanceTo(const Features& other) const;
    };

    struct Cluster {
        Features mean;
        std::uint32_t largest; // the index of the cluster's largest patch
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
