// The portable ray tracer's tree. Each node has several children and each leaf several triangles,
// laid out so that one SIMD instruction works on them all.
#pragma once

#include "geometry/bvh/ray_tree.h"

namespace earshot::detail {

struct WideTree {
    static constexpr std::size_t nodeWidth = 8;
    static constexpr std::size_t leafWidth = 4;
    // The most levels of nodes that the builder makes. This sets the size of a traversal's stack.
    static constexpr std::size_t maxDepth = 48;
    // A child is the index of a node, or of a leaf if this bit is set.
    static constexpr std::uint32_t leafBit = 1U << 31U;
    // The rounding error between a ray and a triangle is less than this share of their largest
    // coordinates. Boxes and rays are each padded by their own part of it, so no box hides a hit.
    static constexpr float rounding = 0x1p-20F;

    // An unused child has a box from infinity to minus infinity, which nothing meets.
    struct alignas(32) Node {
        // The least x, y and z of each child's box, then the greatest.
        std::array<std::array<float, nodeWidth>, 6> planes;
        std::array<std::uint32_t, nodeWidth> children;
    };

    // An unused triangle has NaN corners, which fail every comparison.
    struct alignas(32) Leaf {
        using Corner = std::array<std::array<float, leafWidth>, 3>; // x, y and z of each triangle
        std::array<Corner, 3> corners;
        std::array<std::uint32_t, leafWidth> faces;
    };

    Vector<Node> nodes;
    Vector<Leaf> leaves; // never empty
    std::uint32_t root = 0;

    // Takes its arguments as RayTree does, and copies what it needs.
    WideTree(std::span<const Vec3f> vertices, std::span<const RayTree::Face> faces,
             std::span<const std::uint32_t> names);
};

} // namespace earshot::detail
