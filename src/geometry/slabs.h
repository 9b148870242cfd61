// Tells in six lookups which of 64 boxes a region may touch. Space is cut into slabs along each
// axis. Each slab has one bit mask of the boxes that begin in or before it, and one of those that
// end in or after it.
#pragma once

#include <array>
#include <cstdint>

#include "base/vec.h"

namespace earshot::detail {

class Slabs {
public:
    static constexpr std::size_t bits = 64;

    Slabs() = default;
    explicit Slabs(const Bounds& all)
        : all_(all), perMetre_((count - 0.01) / (all.max - all.min + 1e-6)) {}

    // Boxes may share a bit. Call finish() after the last.
    void add(const Bounds& box, std::size_t bit) {
        for (int axis = 0; axis < 3; ++axis) {
            begun_[axis][slabOf(box.min, axis)] |= std::uint64_t{1} << bit;
            unended_[axis][slabOf(box.max, axis)] |= std::uint64_t{1} << bit;
        }
    }
    void finish() {
        for (int axis = 0; axis < 3; ++axis) {
            for (int slab = 1; slab < count; ++slab) {
                begun_[axis][slab] |= begun_[axis][slab - 1];
                unended_[axis][count - 1 - slab] |= unended_[axis][count - slab];
            }
        }
    }

    std::uint64_t touching(const Bounds& region) const {
        std::uint64_t found = ~std::uint64_t{0};
        for (int axis = 0; axis < 3; ++axis) {
            found &=
                begun_[axis][slabOf(region.max, axis)] & unended_[axis][slabOf(region.min, axis)];
        }
        return found;
    }

private:
    static constexpr int count = 32;

    int slabOf(const Vec3& point, int axis) const {
        // Clamping in this form needs no branch, and turns NaN into a number.
        const double above = point[axis] > all_.min[axis] ? point[axis] : all_.min[axis];
        const double within = above < all_.max[axis] ? above : all_.max[axis];
        return static_cast<int>((within - all_.min[axis]) * perMetre_[axis]);
    }

    Bounds all_{Vec3(0), Vec3(0)};
    Vec3 perMetre_{0};
    std::array<std::array<std::uint64_t, count>, 3> begun_{};
    std::array<std::array<std::uint64_t, count>, 3> unended_{};
};

} // namespace earshot::detail
