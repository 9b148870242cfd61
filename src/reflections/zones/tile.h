// A tile holds the reflecting surfaces in one cube of space. A *patch* is the surfaces in one cubic
// metre that have the same facing and see one point, the patch's *leader*. A *zone* is a group of
// patches that receive about the same sound, such as a few square metres of one room. A *link* says
// how much of what one zone reflects reaches another.
#pragma once

#include <glm/ext/vector_int3.hpp>

#include "base/scramble.h"
#include "reflections/zones/surface_tracer.h"

namespace earshot::detail {

using TileKey = glm::ivec3;

struct TileKeyHash {
    std::size_t operator()(const TileKey& key) const {
        const auto bits = [](int value) { return static_cast<std::uint32_t>(value); };
        return static_cast<std::size_t>(
            scramble(scramble(scramble(bits(key.x)) + bits(key.y)) + bits(key.z)));
    }
};

// An arbitrary order that is the same on every run.
inline bool comesBefore(const TileKey& a, const TileKey& b) {
    return std::tie(a.x, a.y, a.z) < std::tie(b.x, b.y, b.z);
}

using ZoneIndex = std::uint16_t; // within a tile

struct Zone {
    Vec3f leader{0};        // the leader of its largest patch, relative to the tile's corner
    std::uint16_t cell = 0; // the cell of that patch
    float area = 0;         // square metres
    float skyArea = 0;      // `area` times the share of its reflection that hits nothing
    Bands reflectance = 0;
    float scattering = 0;
    // The mean length of the flights that end on the zone, then the mean square and the mean cube.
    std::array<float, 3> flight{};
};

// Links two zones through the air. `area` is either zone's square metres, times the share of its
// reflection that reaches the other.
struct AirLink {
    ZoneIndex near, far;
    float area;
};
// Links the two sides of a wall or a door. `area` is scaled by the share of energy that passes.
struct WallLink {
    ZoneIndex near, far;
    Bands area;
};

// A tile is immutable once it is built.
struct Tile {
    static constexpr int side = 8; // metres, and also cells, along each edge
    static constexpr std::size_t cellCount = 6 * side * side * side;

    // The grid is set off from round numbers, where walls and floors tend to lie.
    static Vec3 cornerOf(const TileKey& key) {
        return Vec3(key) * double{side} - Vec3(0.37, 0.63, 0.41);
    }
    static TileKey keyAt(const Vec3& point) {
        return {glm::floor((point - cornerOf(TileKey(0))) / double{side})};
    }
    static Bounds boundsOf(const TileKey& key) {
        return {cornerOf(key), cornerOf(key) + double{side}};
    }
    // Classifies a normal as one of six facings, by its nearest axis and its sign.
    static std::uint8_t facingOf(const Vec3f& normal);
    // A cell is a cubic metre and a facing. `point` is relative to the tile's corner.
    static std::uint16_t cellOf(const Vec3f& point, std::uint8_t facing);

    // The zone of a point that is just off a surface. The point must see a patch's leader, which
    // is what keeps sound from leaking through a wall that runs through the cell.
    std::optional<ZoneIndex> zoneAt(const SurfaceTracer& tracer, const Vec3& point,
                                    std::uint8_t facing) const;
    // The zone of this tile that replaces `other`, a zone from another build of the same tile.
    std::optional<ZoneIndex> zoneLike(const SurfaceTracer& tracer, const Zone& other) const;
    std::size_t bytes() const;

    struct Patch {
        Vec3f leader; // from the tile's corner
        std::uint16_t cell;
        ZoneIndex zone;
    };

    // The links to one tile, which may be this one. Of two tiles, the one built later holds their
    // links.
    struct Neighbour {
        TileKey key{0};
        std::uint64_t serial = 0;     // the build that the links lead to; 0: none
        std::uint32_t firstLines = 0; // how many lines of the first set join the two
        Vector<AirLink> leaving;      // all flights there, by near zone; lost until it is built
        Vector<AirLink> air;
        Vector<WallLink> walls;
    };

    // A body in the tile, as it was when the tile was built.
    struct Content {
        ObjectId id;
        const Mesh* mesh; // only compared, never dereferenced
        std::shared_ptr<const Surfaces> surfaces;
        Mat3 linear; // this and `middle` are in the map's coordinates
        Vec3 middle;
        float openness;
        float area; // roughly its surface within the tile, in square metres
        bool slim;
    };

    TileKey key{0};
    std::uint64_t serial = 0; // rises with every tile that its map builds
    bool coarse = false;      // built from one set of lines, though more would improve it
    std::uint8_t lineSets = 0;
    Vector<Patch> patches; // in order of cell
    Vector<Zone> zones;
    Vector<Neighbour> neighbours;
    Vector<Content> contents; // in order of id

private:
    std::optional<ZoneIndex> zoneIn(const SurfaceTracer& tracer, const Vec3& point,
                                    std::uint16_t cell) const;
};

// The bodies that reflect sound in a tile now.
Vector<Tile::Content> contentsOf(const SurfaceTracer& tracer, const TileKey& key);

struct TileDifference {
    float area = 0;    // roughly the square metres of surface that differ
    bool minor = true; // only slim bodies differ, and they cannot close an opening
};
TileDifference differenceBetween(std::span<const Tile::Content> a,
                                 std::span<const Tile::Content> b);

} // namespace earshot::detail
