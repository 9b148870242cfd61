#include "reflections/zones/tile.h"

#include <glm/matrix.hpp>

#include "base/sort.h"

namespace earshot::detail {
namespace {

constexpr std::uint16_t facingCount = 6;

// Metres that a body may move and still count as unmoved. This allows for the host's rounding in
// the poses of a vehicle's parts.
constexpr double unnoticedMove = 0.005;

float surfaceWithin(const Bounds& body, const Bounds& region) {
    const Vec3 size =
        glm::max(glm::min(body.max, region.max) - glm::max(body.min, region.min), 0.0);
    constexpr double least = 0.01;
    return static_cast<float>(least + 2 * (size.x * size.y + size.y * size.z + size.z * size.x));
}

// The share of a body that has changed, from 0 to 1.
float shareChanged(const Tile::Content& a, const Tile::Content& b) {
    if (a.mesh != b.mesh || a.surfaces->materials != b.surfaces->materials ||
        a.surfaces->roles != b.surfaces->roles) {
        return 1;
    }
    // `moved` is the most metres that the body has moved, at its middle or a metre from there.
    double moved = glm::distance(a.middle, b.middle);
    for (int axis = 0; axis < 3; ++axis) {
        moved = std::max(moved, glm::distance(a.linear[axis], b.linear[axis]) /
                                    glm::length(a.linear[axis]));
    }
    return std::min(1.F, std::abs(a.openness - b.openness) +
                             (moved > unnoticedMove ? static_cast<float>(moved) : 0));
}

} // namespace

std::uint8_t Tile::facingOf(const Vec3f& normal) {
    // The weights keep a wall at 45 degrees from falling to either side by rounding.
    const Vec3f size = glm::abs(normal) * Vec3f(1, 1.02F, 1.01F);
    const int axis = size.y > size.x && size.y > size.z ? 1 : size.x > size.z ? 0 : 2;
    return static_cast<std::uint8_t>(2 * axis + (normal[axis] < 0 ? 1 : 0));
}

std::uint16_t Tile::cellOf(const Vec3f& point, std::uint8_t facing) {
    const glm::ivec3 at = glm::clamp(glm::ivec3(point), 0, side - 1);
    return static_cast<std::uint16_t>(((at.y * side + at.z) * side + at.x) * facingCount + facing);
}

std::optional<ZoneIndex> Tile::zoneIn(const SurfaceTracer& tracer, const Vec3& point,
                                      std::uint16_t cell) const {
    const Vec3 corner = cornerOf(key);
    const auto first = static_cast<std::uint16_t>(cell - cell % facingCount);
    const auto begin = std::ranges::lower_bound(patches, first, {}, &Patch::cell);
    // A sliver that no line hit has no patch of its own, so fall back on a patch of any facing in
    // the same cubic metre.
    for (const bool sameFacing : {true, false}) {
        for (auto patch = begin; patch != patches.end() && patch->cell < first + facingCount;
             ++patch) {
            if ((patch->cell == cell) == sameFacing &&
                tracer.sees(point, corner + Vec3(patch->leader))) {
                return patch->zone;
            }
        }
    }
    return std::nullopt;
}

std::optional<ZoneIndex> Tile::zoneAt(const SurfaceTracer& tracer, const Vec3& point,
                                      std::uint8_t facing) const {
    return zoneIn(tracer, point, cellOf(Vec3f(point - cornerOf(key)), facing));
}

std::optional<ZoneIndex> Tile::zoneLike(const SurfaceTracer& tracer, const Zone& other) const {
    return zoneIn(tracer, cornerOf(key) + Vec3(other.leader), other.cell);
}

std::size_t Tile::bytes() const {
    std::size_t total = sizeof(Tile) + patches.size() * sizeof(Patch) +
                        zones.size() * sizeof(Zone) + contents.size() * sizeof(Content);
    for (const Neighbour& neighbour : neighbours) {
        total += sizeof(Neighbour) +
                 (neighbour.leaving.size() + neighbour.air.size()) * sizeof(AirLink) +
                 neighbour.walls.size() * sizeof(WallLink);
    }
    return total;
}

Vector<Tile::Content> contentsOf(const SurfaceTracer& tracer, const TileKey& key) {
    const MapFrame& frame = tracer.frame();
    const Bounds region = frame.toWorld(Tile::boundsOf(key));
    Vector<Tile::Content> contents;
    tracer.level().forBodiesNear(region, [&](const Body& body) {
        if (tracer.reflects(body)) {
            contents.push_back(
                {body.id, body.mesh.get(), body.surfaces, glm::transpose(frame.turn) * body.linear,
                 frame.toMap(body.fromMesh(body.mesh->bounds().centre())), body.openness,
                 surfaceWithin(body.bounds, region), body.slim && !body.has(Role::passable)});
        }
    });
    sortItems(contents, {}, &Tile::Content::id);
    return contents;
}

TileDifference differenceBetween(std::span<const Tile::Content> a,
                                 std::span<const Tile::Content> b) {
    TileDifference difference;
    const auto add = [&](const Tile::Content& body, float share) {
        difference.area += body.area * share;
        difference.minor = difference.minor && (body.slim || share == 0);
    };
    auto before = a.begin();
    for (const Tile::Content& after : b) {
        for (; before != a.end() && before->id < after.id; ++before) {
            add(*before, 1);
        }
        const bool stays = before != a.end() && before->id == after.id;
        add(after, stays ? shareChanged(*before++, after) : 1);
    }
    for (; before != a.end(); ++before) {
        add(*before, 1);
    }
    return difference;
}

} // namespace earshot::detail
