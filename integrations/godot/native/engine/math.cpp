#include "engine/math.h"

#include <algorithm>

namespace earshot::godot {
namespace {

// The cosine between two axes beyond which they are not square. A node that is turned a little in
// every frame drifts by less.
constexpr float shearCosine = 1e-3F;

// The rotation that takes the axes to x, y and z, which are orthonormal and right-handed. Each
// candidate is the quaternion times one of its own components, and the largest is the most exact.
// The library normalises it.
EarshotQuat rotationOf(Vector3 x, Vector3 y, Vector3 z) {
    const std::array<EarshotQuat, 4> candidates{{
        {1 + x.x - y.y - z.z, x.y + y.x, x.z + z.x, y.z - z.y},
        {x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y, z.x - x.z},
        {x.z + z.x, y.z + z.y, 1 - x.x - y.y + z.z, x.y - y.x},
        {y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z},
    }};
    const std::array<float, 4> sizes{candidates[0].x, candidates[1].y, candidates[2].z,
                                     candidates[3].w};
    return candidates[std::max_element(sizes.begin(), sizes.end()) - sizes.begin()];
}

} // namespace

Transform3D Transform3D::operator*(const Transform3D& inner) const {
    const auto& [x, y, z] = inner.basis.rows;
    Transform3D product{{}, basis * inner.origin + origin};
    for (size_t row = 0; row < 3; ++row) {
        const Vector3 weights = basis.rows[row];
        product.basis.rows[row] = x * weights.x + y * weights.y + z * weights.z;
    }
    return product;
}

Decomposition decompose(const Basis& basis) {
    auto [x, y, z] = basis.axes();
    if (length(cross(x, y)) + length(cross(y, z)) + length(cross(z, x)) == 0) {
        return {};
    }
    const float determinant = basis.determinant();
    if (determinant == 0) {
        return {Decomposition::Kind::Distorted, {1, 1, 1}};
    }
    const Vector3 scale{std::copysign(length(x), determinant), length(y), length(z)};
    x = x * (1 / scale.x);
    y = y * (1 / scale.y);
    z = z * (1 / scale.z);
    if (std::max({std::abs(dot(x, y)), std::abs(dot(y, z)), std::abs(dot(z, x))}) > shearCosine) {
        return {Decomposition::Kind::Distorted, {1, 1, 1}};
    }
    return {Decomposition::Kind::Scaled, scale, rotationOf(x, y, z)};
}

EarshotPose poseOf(const Transform3D& transform) {
    const auto [ignored, up, back] = transform.basis.axes();
    const Vector3 right = cross(up, back);
    if (!(length(right) > 0)) {
        return {toEarshot(transform.origin), {}};
    }
    const Vector3 x = right * (1 / length(right));
    const Vector3 z = back * (1 / length(back));
    return {toEarshot(transform.origin), rotationOf(x, cross(z, x), z)};
}

} // namespace earshot::godot
