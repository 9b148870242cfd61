#pragma once

#include <array>
#include <cstdint>

#include "base/vec.h"

namespace earshot::detail {

// Tells in six lookups which of 64 boxes a region may touch. Space is cut into slabs along each
// axis, and each slab has a bit for every box that has begun by then, and for every one yet to end.
class Slabs {
public:
    static constexpr std::size_t bits = 64;

    Slabs() = default;
    explicit Slabs(const Bounds& all)
        : corner_(all.min), perMetre_(double{count} / (all.max - all.min + 1e-6)) {}

    // Boxes may share a bit.
    void add(const Bounds& box, std::size_t bit) {
        for (int axis = 0; axis < 3; ++axis) {
            for (int slab = slabOf(box.min, axis); slab < count; ++slab) {
                begun_[axis][slab] |= std::uint64_t{1} << bit;
            }
            for (int slab = slabOf(box.max, axis); slab >= 0; --slab) {
                unended_[axis][slab] |= std::uint64_t{1} << bit;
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
        const double slab = (point[axis] - corner_[axis]) * perMetre_[axis];
        const double above = slab > 0 ? slab : 0; // NaN too
        return static_cast<int>(above < count - 1 ? above : count - 1);
    }

    Vec3 corner_{0};
    Vec3 perMetre_{0};
    std::array<std::array<std::uint64_t, count>, 3> begun_{};
    std::array<std::array<std::uint64_t, count>, 3> unended_{};
};

} // namespace earshot::detail
