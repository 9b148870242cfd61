// Ray and ball queries on a WideTree, in the fastest instruction set that the processor has.
#pragma once

#include "geometry/bvh/portable/wide_tree.h"

namespace earshot::detail {

// RayTree's queries, for one instruction set. Every set gives the same hits in the same order.
struct Traversal {
    bool (*anyHit)(const WideTree&, const TreeRay&, const RayTree::Accept*);
    std::optional<TreeHit> (*firstHit)(const WideTree&, const TreeRay&, const RayTree::Accept*);
    bool (*anyFaceInBall)(const WideTree&, const Vec3f& centre, float radius,
                          FunctionRef<bool(std::uint32_t)> visit);
};

Traversal fastestTraversal();

} // namespace earshot::detail
