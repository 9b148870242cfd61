// Vectors and axis-aligned boxes. Inside the library everything is in metres, Y up and
// right-handed, and positions are doubles.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include <glm/common.hpp>
#include <glm/ext/matrix_double3x3.hpp>
#include <glm/ext/vector_double3.hpp>
#include <glm/ext/vector_float3.hpp>
#include <glm/geometric.hpp>

namespace earshot::detail {

using Vec3 = glm::dvec3;
using Vec3f = glm::vec3;
using Mat3 = glm::dmat3;

inline constexpr double infinity = std::numeric_limits<double>::infinity();

inline double lengthSquared(const Vec3& v) { return glm::dot(v, v); }

inline Vec3 unitOr(const Vec3& v, const Vec3& fallback) {
    const double squared = lengthSquared(v);
    return squared > 1e-24 ? v * (1 / std::sqrt(squared)) : fallback;
}

// Some unit vector at right angles to a unit vector.
inline Vec3 perpendicular(const Vec3& unit) {
    return glm::normalize(glm::cross(unit, std::abs(unit.y) < 0.9 ? Vec3(0, 1, 0) : Vec3(1, 0, 0)));
}

inline Vec3 nearestOnSegment(const Vec3& a, const Vec3& b, const Vec3& point) {
    const double share = glm::dot(point - a, b - a) / (lengthSquared(b - a) + 1e-30);
    return a + (b - a) * std::clamp(share, 0.0, 1.0);
}

struct Bounds {
    Vec3 min{infinity};
    Vec3 max{-infinity};

    static Bounds spanning(const Vec3& a, const Vec3& b) {
        return {glm::min(a, b), glm::max(a, b)};
    }

    bool operator==(const Bounds&) const = default;
    bool empty() const { return min.x > max.x; }
    void add(const Vec3& point) {
        min = glm::min(min, point);
        max = glm::max(max, point);
    }
    void add(const Bounds& other) {
        min = glm::min(min, other.min);
        max = glm::max(max, other.max);
    }
    Bounds grown(double margin) const { return {min - margin, max + margin}; }
    bool overlaps(const Bounds& other) const {
        return min.x <= other.max.x && other.min.x <= max.x && min.y <= other.max.y &&
               other.min.y <= max.y && min.z <= other.max.z && other.min.z <= max.z;
    }
    bool contains(const Vec3& point) const { return overlaps({point, point}); }
    Vec3 nearest(const Vec3& point) const { return glm::clamp(point, min, max); }
    double distanceTo(const Vec3& point) const { return glm::distance(nearest(point), point); }
    Vec3 centre() const { return (min + max) / 2.0; }

    // Whether a segment touches the box. The test uses separating axes, which needs no division.
    bool touchedBy(const Vec3& from, const Vec3& to) const {
        if (!overlaps(spanning(from, to))) {
            return false;
        }
        const Vec3 size = max - min;
        const Vec3 span = glm::abs(to - from);
        const Vec3 off = glm::abs(glm::cross(from + to - min - max, to - from));
        return off.x <= size.y * span.z + size.z * span.y &&
               off.y <= size.x * span.z + size.z * span.x &&
               off.z <= size.x * span.y + size.y * span.x;
    }
};

} // namespace earshot::detail
