// Samples a tile's surfaces with lines that are spread evenly over all positions and directions
// (Sbert's "global lines"). Each stretch of air between two surfaces is then one flight of sound by
// Lambert's law, in both directions. Counting the flights gives areas and links, whatever the size
// of the triangles. The lines are fixed in space, so two tiles find the same flights between them.
#pragma once

#include "base/steps.h"
#include "reflections/zones/tile.h"

namespace earshot::detail {

// Where a flight meets a surface of the tile.
struct SurfaceSample {
    static constexpr std::uint32_t elsewhere = ~0U;
    static constexpr std::uint32_t sky = elsewhere - 1;

    Vec3f point; // just off the surface, from the tile's corner
    Vec3f away;  // along the flight
    float length;
    float cosine;        // between the flight and the surface's normal
    std::uint32_t other; // the sample at the flight's far end, `elsewhere` or `sky`
    std::uint16_t cell;
    std::uint8_t farFacing;
    std::uint8_t lineSet;
    bool behindFace; // the flight ends on the back of a face, so it may be inside a solid
    float scattering;
    Bands reflectance;
};

// Where a line goes on through a wall or a door that lets some sound pass.
struct WallSample {
    std::uint32_t near;
    std::uint32_t far; // a sample, or `elsewhere`
    Vec3f farPoint;
    std::uint8_t farFacing;
    Bands passing; // the share of energy
};

class LineSampler {
public:
    // Each set of lines hits each square metre of surface this many times, on average.
    static constexpr float samplesPerSquareMetre = 16;

    LineSampler(const SurfaceTracer& tracer, const TileKey& key)
        : tracer_(tracer), bounds_(Tile::boundsOf(key)) {}

    Steps addLineSet(std::uint8_t lineSet);
    std::size_t rays() const { return rays_; }

    Vector<SurfaceSample> samples;
    Vector<WallSample> walls;

private:
    // One side of a surface on the line.
    struct End {
        Vec3f point{0};
        std::uint8_t facing = 0;
        std::uint32_t sample = SurfaceSample::elsewhere;
    };

    void addLines(const Vec3& direction, std::uint64_t seed);
    void addLine(const Vec3& entry, double length);
    void extendPast(double length);
    void findSolids();
    bool hasSolidBehind(const SurfaceHit& hit);
    std::pair<End, End> addFlight(std::size_t gap);
    void addWall(const End& before, const End& after, std::span<SurfaceHit> faces);

    const SurfaceTracer& tracer_;
    Bounds bounds_;
    std::size_t rays_ = 0;
    std::uint8_t lineSet_ = 0;

    // The line being traced. Gap i lies before hit i, and there is one more gap after the last hit.
    Vec3 start_{0};
    Vec3 direction_{0};
    Vector<SurfaceHit> hits_;
    Vector<std::uint8_t> solid_; // by gap
    Vector<SurfaceHit> behind_;
};

} // namespace earshot::detail
