// Generates directions that each stand for an equal share of the sphere. They form a Fibonacci
// spiral, about an axis that no floor or wall is likely to share.
#pragma once

#include <cstdint>

#include "base/vec.h"

namespace earshot::detail {

class SphereDirections {
public:
    explicit SphereDirections(std::uint32_t count) : step_(2.0 / count), height_(1 + step_ / 2) {}

    // Call this at most `count` times.
    Vec3 next() {
        // These are the cosine and sine of the golden angle.
        constexpr double cosine = -0.7373688780783197;
        constexpr double sine = 0.6754902942615238;
        const Vec3 axis = Vec3(2, 6, 3) / 7.0;
        const Vec3 before = side_;
        side_ = before * cosine + glm::cross(axis, before) * sine;
        height_ -= step_;
        return axis * height_ + side_ * std::sqrt(1 - height_ * height_);
    }

private:
    double step_;
    double height_;
    Vec3 side_ = Vec3(3, 2, -6) / 7.0;
};

} // namespace earshot::detail
