// Chooses the frame in which a mesh's ray tree is built. The frame is moved if the mesh is far from
// its own origin, where floats would be too coarse. It is rotated if most faces are aligned with
// other axes than the mesh's, because axis-aligned boxes fit a slanting wall badly.
#pragma once

#include "geometry/bvh/ray_tree.h"

namespace earshot::detail {

struct TreeFrame {
    Vec3 origin{0};
    Mat3 turn{1};

    static TreeFrame fitting(std::span<const Vec3f> vertices, std::span<const RayTree::Face> faces,
                             const Bounds& bounds);

    bool isMeshOwn() const { return origin == Vec3(0) && turn == Mat3(1); }
    Vec3 fromMesh(const Vec3& point) const { return turn * (point - origin); }
};

} // namespace earshot::detail
