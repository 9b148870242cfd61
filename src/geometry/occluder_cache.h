// Remembers the front faces that last silenced a ray. They usually still do, and testing them is
// far cheaper than searching the tree. A stale cache costs time, but changes no result.
#pragma once

#include "geometry/body.h"

namespace earshot::detail {

class OccluderCache {
public:
    static constexpr std::size_t capacity = 8;

    // The gain and value that the ray starts with, before any crossing.
    Remainder start;

    bool empty() const { return count_ == 0; }
    ObjectId body() const { return body_; }

    void reset() {
        count_ = 0;
        slack_ = 0;
    }
    // Every face must belong to the same body. Returns false if the cache is full.
    bool add(const Body& body, std::uint32_t face);
    // Returns true only if the ray is sure to be silent. `body` is the current state of the one
    // that body() names. A face that the ray has left may be swapped for a neighbour, if that is at
    // least `breadth` metres broad by Body::isBroad().
    bool silence(const Body& body, const TreeRay& ray, double breadth);

private:
    // One vector for each cached face, laid out so that loops over the lanes become SIMD.
    struct Lanes {
        std::array<float, capacity> x, y, z;

        Vec3f operator[](std::size_t lane) const { return {x[lane], y[lane], z[lane]}; }
    };

    using Slacks = std::array<float, capacity>;

    void place(const Mesh& mesh, std::uint32_t face, std::size_t lane);
    Slacks slacksOf(const TreeRay& ray) const;
    bool swapForNeighbour(const Body& body, std::size_t lane, double breadth);

    ObjectId body_ = 0;
    std::uint64_t bodyVersion_ = 0;
    std::uint32_t count_ = 0;
    // The cached faces silence any ray whose ends are within this distance of those of `tested_`.
    float slack_ = 0;
    TreeRay tested_{};
    std::array<std::uint32_t, capacity> faces_{};
    // The corners are copied, because fetching them from all over a large mesh costs more than
    // testing them.
    std::array<Lanes, 3> corners_{};
};

} // namespace earshot::detail
