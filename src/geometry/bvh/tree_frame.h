#pragma once

#include "geometry/bvh/ray_tree.h"

namespace earshot::detail {

// Where a mesh's ray tree lies in the mesh's own frame. It is moved if the mesh is far from its own
// origin, where a ray in floats would be too coarse. It is turned if most faces are square to other
// axes than the mesh's, since a tree's boxes fit a slanting wall badly.
struct TreeFrame {
    Vec3 origin{0};
    Mat3 turn{1};

    static TreeFrame fitting(std::span<const Vec3f> vertices, std::span<const RayTree::Face> faces,
                             const Bounds& bounds);

    bool isMeshOwn() const { return origin == Vec3(0) && turn == Mat3(1); }
    Vec3 fromMesh(const Vec3& point) const { return turn * (point - origin); }
};

} // namespace earshot::detail
