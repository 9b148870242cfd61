#include "geometry/sight_tester.h"

namespace earshot::detail {
namespace {

// Metres by which shadows are shrunk, so that rounding never hides what a ray would see.
constexpr float shadowMargin = 1e-3F;
// Steradians, roughly. A smaller face is unlikely to hide anything else.
constexpr double leastShadow = 0.004;

} // namespace

bool SightTester::inShadow(const Vec3f& offset) const {
    const std::size_t used = (std::min(added_, capacity) + lanes - 1) / lanes;
    for (std::size_t group = 0; group < used; ++group) {
        const Shadows& planes = shadows_[group];
        std::int32_t hidden = 0;
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC unroll 1
#endif
        for (std::size_t lane = 0; lane < lanes; ++lane) {
            hidden |= static_cast<std::int32_t>(planes[0].dot(lane, offset) > shadowMargin) &
                      static_cast<std::int32_t>(planes[1].dot(lane, offset) > shadowMargin) &
                      static_cast<std::int32_t>(planes[2].dot(lane, offset) > shadowMargin) &
                      static_cast<std::int32_t>(planes[3].dot(lane, offset) > 1);
        }
        if (hidden != 0) {
            return true;
        }
    }
    return false;
}

bool SightTester::cast(const Vec3& target) {
    ++rays_;
    const auto hit = level_.firstHit(origin_, target, obstacles_);
    if (!hit) {
        return true;
    }
    Triangle corners = hit->body->triangle(hit->face);
    for (Vec3& corner : corners) {
        corner -= origin_;
    }
    const Vec3 normal = glm::cross(corners[1] - corners[0], corners[2] - corners[0]);
    const double volume = glm::dot(normal, corners[0]);
    const double scale =
        lengthSquared(corners[0]) * lengthSquared(corners[1]) * lengthSquared(corners[2]);
    if (volume * volume <= leastShadow * leastShadow * scale) {
        return false;
    }
    const std::size_t slot = added_++ % capacity;
    const auto store = [&](std::size_t plane, const Vec3& value) {
        Normals& normals = shadows_[slot / lanes][plane];
        normals.x[slot % lanes] = static_cast<float>(value.x);
        normals.y[slot % lanes] = static_cast<float>(value.y);
        normals.z[slot % lanes] = static_cast<float>(value.z);
    };
    const double side = volume > 0 ? 1 : -1;
    for (std::size_t corner = 0; corner < 3; ++corner) {
        store(corner,
              glm::normalize(glm::cross(corners[corner], corners[(corner + 1) % 3])) * side);
    }
    store(3, normal / (volume + side * shadowMargin * glm::length(normal)));
    return false;
}

} // namespace earshot::detail
