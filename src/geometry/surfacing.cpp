#include "geometry/surfacing.h"

#include <numbers>

#include "geometry/crossings.h"
#include "geometry/mesh_piece.h"

namespace earshot::detail {
namespace {

// Metres.
constexpr double farthestLook = 1000;
constexpr double exactlyOn = 2e-5; // nearer to a face than this, the side is only rounding
constexpr double smallestRoom = 2; // the width below which a space is more likely a solid
// If this many faces were wound at random, they would all agree less than once in a thousand times.
constexpr std::size_t facesToTrust = 12;
// The least y of a floor's unit normal, which is a slope of 60 degrees.
constexpr double leastFloorRise = 0.5;

// Rays go in six directions, which are skewed so that none runs along an axis-aligned wall.
constexpr std::size_t lookCount = 6;
Vec3 lookRay(std::size_t way) {
    static constexpr std::array<std::array<double, 3>, 3> directions{
        {{0.81, 0.47, 0.35}, {-0.41, 0.88, -0.24}, {-0.42, 0.05, 0.91}}};
    const auto [x, y, z] = directions[way / 2];
    return Vec3(x, y, z) * (way % 2 == 0 ? farthestLook : -farthestLook);
}

Vec3 nearestOnTriangle(const Triangle& triangle, const Vec3& point) {
    const Vec3 normal = frontOf(triangle);
    Vec3 nearest = triangle[0];
    bool over = normal != Vec3(0);
    for (std::size_t corner = 0; corner < 3; ++corner) {
        const Vec3& from = triangle[corner];
        const Vec3& to = triangle[(corner + 1) % 3];
        over = over && glm::dot(glm::cross(to - from, point - from), normal) >= 0;
        const Vec3 onSide = nearestOnSegment(from, to, point);
        nearest = lengthSquared(onSide - point) < lengthSquared(nearest - point) ? onSide : nearest;
    }
    return over ? point - normal * glm::dot(point - triangle[0], normal) : nearest;
}

struct NearFace {
    Vec3 point;
    Vec3 front;
    double distance;
    const Body* body;
    std::uint32_t face;
};

// Ties are broken by face, because the two ray tracers visit faces in different orders.
bool isNearer(const NearFace& a, const NearFace& b) {
    return std::tie(a.distance, a.face, a.body->id) < std::tie(b.distance, b.face, b.body->id);
}

// The few faces nearest to a point, nearest first.
struct NearSurfaces {
    std::array<NearFace, 8> surfaces{};
    std::size_t count = 0;

    NearSurfaces(const Level& level, const Obstacles& obstacles, const Vec3& point, double radius) {
        level.forFacesNear(point, radius, obstacles, [&](const Body& body, std::uint32_t face) {
            const Triangle triangle = body.triangle(face);
            const Vec3 nearest = nearestOnTriangle(triangle, point);
            const NearFace surface{nearest, frontOf(triangle), glm::distance(nearest, point), &body,
                                   face};
            if (surface.distance > radius || surface.front == Vec3(0) ||
                (count == surfaces.size() && !isNearer(surface, surfaces.back()))) {
                return;
            }
            count = std::min(count + 1, surfaces.size());
            std::size_t i = count - 1;
            for (; i > 0 && isNearer(surface, surfaces[i - 1]); --i) {
                surfaces[i] = surfaces[i - 1];
            }
            surfaces[i] = surface;
        });
    }
    std::span<const NearFace> all() const { return {surfaces.data(), count}; }

    // The nearest face that no other lies against. The underside of a wall touches the floor, for
    // example, so there is no air in front of it.
    const NearFace& nearestExposed() const {
        const auto exposed = std::ranges::find_if(all(), [&](const NearFace& surface) {
            return std::ranges::none_of(all(), [&](const NearFace& other) {
                return glm::dot(surface.front, other.front) < -0.999;
            });
        });
        return exposed != all().end() ? *exposed : surfaces[0];
    }
};

// Whether a point is inside a closed wall or slab that `surface` belongs to, however that is wound.
// Only its thinness tells a slab from a room.
bool isInSlab(const Level& level, const Obstacles& obstacles, const NearFace& surface,
              const Vec3& point) {
    const Vec3 inwards =
        glm::dot(point - surface.point, surface.front) > 0 ? surface.front : -surface.front;
    const double thickest = thickestInsideOutWall + surface.body->tolerance;
    if (!level.blocked(point, point + inwards * thickest, obstacles)) {
        return false;
    }
    const MeshPiece piece(*surface.body, surface.face);
    return piece.closed() && piece.extentAlong(inwards) <= thickest && piece.encloses(point);
}

// Whether every horizontal ray from the point hits `piece`. That suggests the inside of a solid,
// because a room would have things standing in it.
bool seesOnly(const Level& level, const Obstacles& obstacles, const MeshPiece& piece,
              const Vec3& point) {
    constexpr int bearings = 12;
    for (int bearing = 0; bearing < bearings; ++bearing) {
        const double angle = 2 * std::numbers::pi * (bearing + 0.3) / bearings;
        const Vec3 ray = Vec3(std::cos(angle), 0, std::sin(angle)) * farthestLook;
        const auto hit = level.firstHit(point, point + ray, obstacles);
        if (!hit || !piece.has(*hit->body, hit->face)) {
            return false;
        }
    }
    return true;
}

// Chooses the side of a face that a point exactly on it belongs to. The air is in front, unless the
// free space on each side suggests otherwise and the face's winding is in doubt.
bool airIsBehind(const Level& level, const Obstacles& obstacles, const NearFace& surface) {
    const auto beside = [&](double side) {
        return surface.point + surface.front * (side * surfaceClearance);
    };
    const auto spaceOn = [&](double side) {
        const auto hit = level.firstHit(
            beside(side), surface.point + surface.front * (side * farthestLook), obstacles);
        return hit ? hit->along * farthestLook : infinity;
    };
    const auto isRoom = [](double space) { return space >= smallestRoom && space < infinity; };
    const double before = spaceOn(1);
    const double behind = spaceOn(-1);
    const bool underside = surface.front.y < -leastFloorRise;
    if (before == infinity && behind == infinity) {
        return underside; // open ground
    }
    const bool likelier = isRoom(before) != isRoom(behind) ? isRoom(behind)
                          : isRoom(before)                 ? underside
                                                           : behind > before;
    if (!likelier && !underside) {
        return false;
    }
    const MeshPiece piece(*surface.body, surface.face);
    if (!piece.mixed()) {
        return isInSlab(level, obstacles, surface, beside(1));
    }
    // From inside, thick ground looks like a room, except that it is empty.
    const Vec3 middle = surface.point + surface.front * (underside ? before / 2 : -behind / 2);
    const bool onGround = std::abs(surface.front.y) > leastFloorRise &&
                          (underside ? behind : before) == infinity &&
                          seesOnly(level, obstacles, piece, middle);
    return onGround ? underside : likelier;
}

} // namespace

bool isInsideSolid(const Level& level, const Obstacles& obstacles, const Vec3& point) {
    int backs = 0;
    int fronts = 0;
    Hit nearest{nullptr, 0, infinity};
    for (std::size_t way = 0; way < lookCount && fronts < 2; ++way) {
        const Vec3 ray = lookRay(way);
        const auto hit = level.firstHit(point, point + ray, obstacles);
        if (!hit) {
            return false;
        }
        // A double-sided face, or two solids that touch, count as neither front nor back.
        bool back = false;
        bool front = false;
        const auto count = [&](const Vec3& normal) {
            (glm::dot(normal, ray) > 0 ? back : front) = true;
        };
        count(frontOf(hit->body->triangle(hit->face)));
        const NearSurfaces near(level, obstacles, point + ray * hit->along, 3e-4);
        for (const NearFace& surface : near.all()) {
            count(surface.front);
        }
        backs += front ? 0 : 1;
        fronts += back ? 0 : 1;
        nearest = !front && hit->along < nearest.along ? *hit : nearest;
    }
    // Where the winding is mixed, a few back faces in a row are only chance.
    return ((fronts == 0 && backs >= 2) || (fronts == 1 && backs >= 4)) &&
           !MeshPiece(*nearest.body, nearest.face, facesToTrust).mixed();
}

Vec3 offSurfaces(const Level& level, const Obstacles& obstacles, Vec3 point, bool insideOut) {
    for (int pass = 0; pass < 3; ++pass) {
        const NearSurfaces near(level, obstacles, point, surfaceClearance / 2);
        if (near.count == 0) {
            break;
        }
        const NearFace& surface = near.nearestExposed();
        const double height = glm::dot(point - surface.point, surface.front);
        const bool behind = std::abs(height) > exactlyOn
                                ? height < 0
                                : insideOut || airIsBehind(level, obstacles, surface);
        point += surface.front * ((behind ? -surfaceClearance : surfaceClearance) - height);
    }
    return point;
}

Surfaced surfaced(const Level& level, const Obstacles& obstacles, const Vec3& point, double depth,
                  bool insideOut) {
    const NearSurfaces near(level, obstacles, point, surfacingReach(depth));
    if (near.count == 0) {
        return {point};
    }
    const Vec3 eased = offSurfaces(level, obstacles, point, insideOut);
    if (insideOut) {
        return {eased};
    }
    const bool inSolid = isInsideSolid(level, obstacles, eased);
    if (!inSolid && !isInSlab(level, obstacles, near.surfaces[0], eased)) {
        return {eased};
    }
    for (const NearFace& surface : near.all()) {
        const bool backwards = !inSolid && glm::dot(eased - surface.point, surface.front) > 0;
        const Vec3 step = surface.front * (backwards ? -surfaceClearance : surfaceClearance);
        const Vec3 outside = offSurfaces(level, obstacles, surface.point + step, false);
        if (!isInsideSolid(level, obstacles, outside)) {
            return {outside, true};
        }
    }
    return {eased};
}

} // namespace earshot::detail
