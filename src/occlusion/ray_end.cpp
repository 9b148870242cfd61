#include "occlusion/ray_end.h"

namespace earshot::detail {
namespace {

// Outer rays stay this many metres from a surface, unless the centre ray's end is closer.
constexpr double standOff = 0.02;
constexpr double lookRadius = outerRadius + standOff;
// An end in the open checks this many extra metres, so it can move that far without a new check.
constexpr double lookAhead = 0.25;

// Hashes an object to one of 64 bits. A collision only causes an unnecessary rebuild of a pocket.
std::uint64_t filterBit(ObjectId id) { return std::uint64_t{1} << (id & 63U); }

Vec3 nearestOnEdge(const Vec3& a, const Vec3& b) {
    const double squared = lengthSquared(b - a);
    return a + (b - a) * (squared > 0 ? std::clamp(glm::dot(a, a - b) / squared, 0.0, 1.0) : 0);
}

// The point of a triangle that is nearest the origin.
Vec3 nearestOnFace(const Triangle& corners, const Vec3& normal) {
    Vec3 nearest(infinity);
    for (std::size_t index = 0; index < 3; ++index) {
        const Vec3& a = corners[index];
        const Vec3& b = corners[(index + 1) % 3];
        if (glm::dot(glm::cross(a, b), normal) < 0) {
            const Vec3 onEdge = nearestOnEdge(a, b);
            nearest = lengthSquared(onEdge) < lengthSquared(nearest) ? onEdge : nearest;
        }
    }
    return nearest.x < infinity ? nearest
                                : normal * (glm::dot(normal, corners[0]) / lengthSquared(normal));
}

} // namespace

void RayEnd::moveTo(const Level& level, const Vec3& place, const RayFilter& filter) {
    clearance_ -= glm::distance(place, position_);
    if ((place != position_ && clearance_ <= 0) ||
        level.changes().touch(Bounds{position_, position_}.grown(lookRadius + lookAhead), version_,
                              ChangeKind::raysOnly)) {
        *this = {};
        position_ = place;
        while (addWall(level, filter)) {
        }
    }
    position_ = place;
    version_ = level.version();
}

// Adds a plane that faces the end and touches the nearest face not yet excluded. One plane excludes
// a whole floor or any convex object. Returns false when no plane was added.
bool RayEnd::addWall(const Level& level, const RayFilter& filter) {
    const Body* nearestBody = nullptr;
    const double radius = lookRadius + (wallCount_ == 0 ? lookAhead : 0);
    double nearestSquared = radius * radius;
    Vec3 nearest(0);
    Vec3 nearestNormal(0);
    std::uint32_t nearestFace = 0;
    const auto consider = [&](const Body& body, std::uint32_t face) {
        Triangle corners = body.triangle(face);
        for (Vec3& corner : corners) {
            corner -= position_;
        }
        const auto shutsOut = [&](const Wall& wall) {
            return std::all_of(corners.begin(), corners.end(), [&](const Vec3& corner) {
                return glm::dot(corner, Vec3(wall.outwards)) >= wall.distance - body.tolerance;
            });
        };
        const Vec3 normal = glm::cross(corners[1] - corners[0], corners[2] - corners[0]);
        const double height = glm::dot(normal, corners[0]);
        constexpr double keepsTies = 1.0001; // keeps equally distant faces despite rounding
        if (height * height > keepsTies * nearestSquared * lengthSquared(normal) ||
            normal == Vec3(0) || body.material(face).obstruction <= 0 ||
            std::any_of(walls_.begin(), walls_.begin() + wallCount_, shutsOut)) {
            return;
        }
        const Vec3 point = nearestOnFace(corners, normal);
        // Break ties by face index, since the ray tracers visit faces in different orders.
        if (std::pair(lengthSquared(point), face) < std::pair(nearestSquared, nearestFace)) {
            nearestFace = face;
            nearestBody = &body;
            nearestSquared = lengthSquared(point);
            nearest = point;
            nearestNormal = normal;
        }
    };
    level.forBodiesNear(Bounds{position_, position_}.grown(radius), [&](const Body& body) {
        if (filter.admits(body) && body.openness < 1) {
            body.mesh->tree().forFacesNear(body.toTree(position_), radius * body.stretch,
                                           [&](std::uint32_t face) { consider(body, face); });
        }
    });
    const double distance = std::sqrt(nearestSquared);
    if (nearestBody == nullptr || distance >= lookRadius) {
        clearance_ = wallCount_ == 0 ? distance - lookRadius : 0;
        return false;
    }
    wallBits_ |= filterBit(nearestBody->id);
    wallLayers_ |= nearestBody->layerBit;
    if (wallCount_ == walls_.size()) {
        reach_ = std::max(0.0, distance - standOff);
        return false;
    }
    walls_[wallCount_++] = distance > nearestBody->tolerance
                               ? Wall{Vec3f(nearest / distance), static_cast<float>(distance)}
                               : Wall{Vec3f(-glm::normalize(nearestNormal)), 0};
    return true;
}

bool RayEnd::crampedDespite(const RayFilter& filter) const {
    return (wallLayers_ & ~filter.layers) != 0 ||
           std::any_of(filter.ignored.begin(), filter.ignored.end(),
                       [this](ObjectId id) { return (wallBits_ & filterBit(id)) != 0; });
}

Vec3 RayEnd::spread(const Vec3& offset, const Vec3& otherEnd) const {
    if (wallCount_ == 0) {
        return position_ + offset;
    }
    const std::span<const Wall> walls(walls_.data(), wallCount_);
    const auto room = [](const Wall& wall) { return std::max(0.0, wall.distance - standOff); };
    // Slide along each wall instead of stopping, so the point varies continuously with the offset.
    Vec3 slid = offset * (reach_ / outerRadius);
    for (const Wall& wall : walls) {
        const Vec3 outwards(wall.outwards);
        // An end that lies on a surface is taken to be in front of it. If the other end is behind,
        // that may be wrong, and the only safe place is the end itself.
        if (wall.distance == 0 && glm::dot(otherEnd - position_, outwards) > 1e-3) {
            return position_;
        }
        slid -= outwards * std::max(0.0, glm::dot(slid, outwards) - room(wall));
    }
    constexpr double rounding = 1e-6;
    for (const Wall& wall : walls) {
        const double out = glm::dot(slid, Vec3(wall.outwards));
        if (out > room(wall) + rounding) {
            slid *= room(wall) / out;
        }
    }
    return position_ + slid;
}

} // namespace earshot::detail
