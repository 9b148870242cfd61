// Tests many lines of sight from one point. Indoors, a few large faces hide nearly everything, so
// the tester remembers the faces that have stopped its rays, and casts no ray into their shadows.
#pragma once

#include <array>

#include "geometry/level.h"

namespace earshot::detail {

class SightTester {
public:
    SightTester(const Level& level, const Obstacles& obstacles, const Vec3& origin)
        : level_(level), obstacles_(obstacles), origin_(origin) {}

    bool sees(const Vec3& target) { return !inShadow(Vec3f(target - origin_)) && cast(target); }
    // These are the two halves of sees(), for a caller that has work to do between them. `offset`
    // is the target relative to the origin.
    bool inShadow(const Vec3f& offset) const;
    bool cast(const Vec3& target);
    std::uint32_t rays() const { return rays_; }

private:
    static constexpr std::size_t lanes = 8;
    static constexpr std::size_t capacity = 4 * lanes;

    // The normals of planes, relative to the origin, laid out so that loops over the lanes become
    // SIMD.
    struct Normals {
        std::array<float, lanes> x{}, y{}, z{};
        float dot(std::size_t lane, const Vec3f& v) const {
            return x[lane] * v.x + y[lane] * v.y + z[lane] * v.z;
        }
    };
    // A point is in a face's shadow if its dot product is above 0 with the normals of the shadow's
    // three sides, and above 1 with the scaled normal of the face itself.
    using Shadows = std::array<Normals, 4>;

    const Level& level_;
    Obstacles obstacles_;
    Vec3 origin_;
    std::array<Shadows, capacity / lanes> shadows_{};
    std::size_t added_ = 0;
    std::uint32_t rays_ = 0;
};

} // namespace earshot::detail
