// Tests one ray against one triangle, as in Woop, Benthin and Wald 2013, "Watertight ray/triangle
// intersection". Corners are projected along the ray, so two triangles that share an edge do
// exactly the same arithmetic for it, and a ray cannot miss both.
//
// Paths aim many rays at edges. Both ray tracers decide those cases here, so they nearly always
// agree. They differ only where Embree reports no candidate face at all.
#pragma once

#include "geometry/bvh/ray_tree.h"

namespace earshot::detail {

class TriangleTest {
public:
    using Corners = std::array<Vec3f, 3>;

    // The ray runs mostly along the axis `z`. The other two are sheared so that it runs exactly
    // along it, through (0, 0).
    int x, y, z;
    Vec3f origin; // with its components in the order x, y, z
    float shearX, shearY;

    explicit TriangleTest(const TreeRay& ray) : ray_(ray) { // NOLINT(*-member-init)
        const Vec3f size = glm::abs(ray.direction);
        z = size.z > std::max(size.x, size.y) ? 2 : static_cast<int>(size.y > size.x);
        x = (z + 1) % 3;
        y = (z + 2) % 3;
        origin = {part(ray.origin, x), part(ray.origin, y), part(ray.origin, z)};
        shearX = part(ray.direction, x) / part(ray.direction, z);
        shearY = part(ray.direction, y) / part(ray.direction, z);
    }

    // Returns whether the ray hits the triangle. If so, every field of `hit` but `face` is set.
    bool hits(const Corners& corners, TreeHit& hit) const {
        return meetsPlane(corners, hit) && passesWithin(corners, hit);
    }

private:
    // GLM's operator[] is a switch statement, so index the memory directly.
    static float part(const Vec3f& vector, int axis) { return (&vector.x)[axis]; }

    bool meetsPlane(const Corners& corners, TreeHit& hit) const {
        const Vec3 first(corners[0]);
        const Vec3 normal = glm::cross(Vec3(corners[1]) - first, Vec3(corners[2]) - first);
        const double toPlane =
            glm::dot(first - Vec3(ray_.origin), normal) / glm::dot(Vec3(ray_.direction), normal);
        // Clamp t to the triangle's extent, because a ray that nearly lies in the plane could
        // otherwise meet it far outside the triangle.
        const double a = part(corners[0], z), b = part(corners[1], z), c = part(corners[2], z);
        const double one = (std::min(a, std::min(b, c)) - origin.z) / part(ray_.direction, z);
        const double other = (std::max(a, std::max(b, c)) - origin.z) / part(ray_.direction, z);
        hit.t = static_cast<float>(std::clamp(toPlane, std::min(one, other), std::max(one, other)));
        hit.normal = Vec3f(normal);
        return std::isfinite(toPlane) && hit.t >= ray_.begin && hit.t <= ray_.end;
    }

    // Projects in floats to match the SIMD test, then continues in doubles, where the products are
    // exact.
    bool passesWithin(const Corners& corners, TreeHit& hit) const {
        std::array<double, 3> xs; // NOLINT(*-member-init)
        std::array<double, 3> ys; // NOLINT(*-member-init)
        for (std::size_t index = 0; index < 3; ++index) {
            const float depth = part(corners[index], z) - origin.z;
            xs[index] = part(corners[index], x) - origin.x - shearX * depth;
            ys[index] = part(corners[index], y) - origin.y - shearY * depth;
        }
        // Twice the signed area between the ray and an edge.
        const auto side = [&](std::size_t from, std::size_t to) {
            return xs[from] * ys[to] - ys[from] * xs[to];
        };
        const double u = side(1, 2), v = side(2, 0), w = side(0, 1);
        const double whole = u + v + w;
        // This is the least barycentric coordinate times `whole` squared, which avoids a division.
        const double least = std::min(u * whole, std::min(v * whole, w * whole));
        hit.onEdge = least < TreeHit::edgeWidth * whole * whole;
        return least >= 0 && whole != 0;
    }

    const TreeRay& ray_;
};

inline bool comesFirst(const TreeHit& hit, const std::optional<TreeHit>& other) {
    return !other || hit.t < other->t || (hit.t == other->t && hit.face < other->face);
}

} // namespace earshot::detail
