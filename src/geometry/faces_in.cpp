#include "geometry/faces_in.h"

namespace earshot::detail {
namespace {

// Tests by separating axes: the box's own, the triangle's normal, and the normals of its sides.
bool touches(const Triangle& triangle, const Bounds& box) {
    const auto& [a, b, c] = triangle;
    if (box.contains(a)) {
        return true;
    }
    if (!box.overlaps({glm::min(glm::min(a, b), c), glm::max(glm::max(a, b), c)})) {
        return false;
    }
    const Vec3 centre = box.centre();
    const Vec3 half = box.max - centre;
    const auto reaches = [&](const Vec3& inward, const Vec3& from) {
        return glm::dot(inward, centre - from) >= -glm::dot(half, glm::abs(inward));
    };
    const Vec3 normal = glm::cross(b - a, c - a);
    return reaches(normal, a) && reaches(-normal, a) && reaches(glm::cross(normal, b - a), a) &&
           reaches(glm::cross(normal, c - b), b) && reaches(glm::cross(normal, a - c), c);
}

} // namespace

bool anyMappedFaceIn(const Level& level, std::uint32_t layers, const Bounds& region,
                     FunctionRef<bool(const Triangle&)> visit) {
    return level.anyObstacleNear(region, Obstacles::mapped(layers),
                                 [&](const Body& body, Role role) {
                                     return body.anyFaceNear(region, [&](std::uint32_t face) {
                                         if (body.role(face) != role) {
                                             return false;
                                         }
                                         const Triangle triangle = body.triangle(face);
                                         return touches(triangle, region) && visit(triangle);
                                     });
                                 });
}

} // namespace earshot::detail
