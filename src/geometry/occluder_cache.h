#pragma once

#include "geometry/body.h"

namespace earshot::detail {

// The front faces that last silenced a ray. They usually still do, and testing them is far cheaper
// than a search. A stale list costs time, but changes no result.
class OccluderCache {
public:
    static constexpr std::size_t capacity = 8;

    // What a ray has to lose before it is silent.
    Remainder start;

    bool empty() const { return count_ == 0; }
    ObjectId body() const { return body_; }

    void reset() {
        count_ = 0;
        slack_ = 0;
    }
    // All must be of one body. False if there is no room.
    bool add(const Body& body, std::uint32_t face);
    // True only if the ray is sure to be silent. `body` is the one that body() names, as it is now.
    // A face that it takes in place of another is `breadth` metres broad, by Body::isBroad().
    bool silence(const Body& body, const TreeRay& ray, double breadth);

private:
    // A vector in each lane, laid out so that loops over the lanes become SIMD.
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
    // When last tested, they silenced any ray with its ends this near to those of `tested_`.
    float slack_ = 0;
    TreeRay tested_{};
    std::array<std::uint32_t, capacity> faces_{};
    // Copied, because fetching them from all over a large mesh costs more than testing them.
    std::array<Lanes, 3> corners_{};
};

} // namespace earshot::detail
