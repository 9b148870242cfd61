// A bounding volume hierarchy over some triangles, in floats, in the tree's own frame. Either
// Embree or the portable ray tracer implements it, whichever was linked. Neither lets a ray slip
// between two triangles that share an edge.
#pragma once

#include <array>
#include <optional>
#include <span>

#include "base/function_ref.h"
#include "base/vec.h"
#include "geometry/bvh/ray_device.h"

namespace earshot::detail {

// The points origin + t * direction, for t from `begin` to `end`. Both vectors must be finite, and
// the direction must not be zero.
struct TreeRay {
    Vec3f origin;
    Vec3f direction;
    float begin;
    float end;
};

struct TreeHit {
    // A hit is on an edge when one of its barycentric coordinates is below this.
    static constexpr float edgeWidth = 1e-4F;

    std::uint32_t face;
    float t;
    Vec3f normal; // (b - a) x (c - a)
    bool onEdge;  // if so, a neighbouring face may report the same point
};

class RayTree {
public:
    using Face = std::array<std::uint32_t, 3>;
    using Accept = FunctionRef<bool(const TreeHit&)>;

    // Borrows both arrays, and reads four bytes past the last vertex. If `faces` is a selection
    // from a mesh, `names` gives their indices there, which queries then report.
    RayTree(std::shared_ptr<RayDevice> device, std::span<const Vec3f> vertices,
            std::span<const Face> faces, std::span<const std::uint32_t> names = {});

    // Passes hits to `accept` in any order until it returns true. A null `accept` takes any hit.
    bool anyHit(const TreeRay& ray, const Accept* accept = nullptr) const;
    // Returns the nearest accepted hit. A tie goes to the face with the lowest index.
    std::optional<TreeHit> firstHit(const TreeRay& ray, const Accept* accept = nullptr) const;
    // Visits the faces whose bounding boxes come within `radius` of a point, once each. Their order
    // differs between the ray tracers, so no result may depend on it.
    template <class Visit>
    void forFacesNear(const Vec3& point, double radius, const Visit& visit) const {
        anyFaceNear(point, radius, [&](std::uint32_t face) {
            visit(face);
            return false;
        });
    }
    // Like forFacesNear(), but stops once `visit` returns true.
    bool anyFaceNear(const Vec3& point, double radius,
                     FunctionRef<bool(std::uint32_t)> visit) const {
        constexpr double largest = 1e18; // its square fits a float
        if (!(lengthSquared(point) < largest * largest && radius >= 0)) {
            return false;
        }
        const double rounding = 1e-6 * (glm::length(point) + radius);
        return anyFaceInBall(Vec3f(point), static_cast<float>(std::min(radius + rounding, largest)),
                             visit);
    }

    const std::shared_ptr<RayDevice>& device() const { return device_; }

private:
    // `radius` must be finite, and must already allow for the rounding of `centre`.
    bool anyFaceInBall(const Vec3f& centre, float radius,
                       FunctionRef<bool(std::uint32_t)> visit) const;

    std::shared_ptr<RayDevice> device_;
    std::shared_ptr<void> tree_; // in the ray tracer's own form
};

} // namespace earshot::detail
