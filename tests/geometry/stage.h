// Builds small levels for the tests.
#pragma once

#include <random>

#include <gtest/gtest.h>

#include "geometry/level_builder.h"
#include "geometry/transmission.h"

namespace earshot::detail::testing {

// Triangles that share no vertex, as in many exported levels.
struct Soup {
    std::vector<Triangle> triangles;
    std::vector<std::uint16_t> slots;

    Soup& add(const Triangle& triangle, std::uint16_t slot = 0);
    // Faces outwards. If it is flat along an axis, it is one sheet that faces along that axis.
    Soup& box(const Vec3& min, const Vec3& max, std::uint16_t slot = 0);
    // A box from x = `from` to `to`, 10 m across.
    Soup& slab(double from, double to, std::uint16_t slot = 0);
    Soup& insideOut();
    Soup& doubleSided();
    Soup& transform(const Mat3& linear, const Vec3& shift);
};

Material lossy(float obstruction, float decibels, float thickness = 0);

class Stage {
public:
    ObjectState object(const Soup& soup, std::initializer_list<Material> materials = {}) const;
    ObjectId add(const ObjectState& state);
    ObjectId add(const Soup& soup, std::initializer_list<Material> materials = {}) {
        return add(object(soup, materials));
    }
    const Level& commit(double seconds = 1.0 / 60) { return *builder.commit(seconds); }
    Transmission ray(const Vec3& from, const Vec3& to, const RayFilter& filter = {}) {
        return transmit(commit(), from, to, filter);
    }

    Heap heap;
    std::shared_ptr<RayDevice> device = makeShared<RayDevice>(&heap);
    LevelBuilder builder;

private:
    ObjectId lastId_ = 0;
};

class Random {
public:
    explicit Random(unsigned seed) : engine_(seed) {}

    double between(double low, double high) {
        return std::uniform_real_distribution(low, high)(engine_);
    }
    Vec3 point(double reach) {
        return {between(-reach, reach), between(-reach, reach), between(-reach, reach)};
    }
    Mat3 rotation();

private:
    std::mt19937 engine_;
};

inline double decibelsLost(float gain) { return -20 * std::log10(gain); }

} // namespace earshot::detail::testing
