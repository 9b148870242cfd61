// Implements RayTree without Embree. All its memory comes from the host's allocator.
#include "geometry/bvh/ray_tree.h"

#include "geometry/bvh/portable/traversal.h"

namespace earshot::detail {
namespace {

struct PortableTree {
    PortableTree(std::span<const Vec3f> vertices, std::span<const RayTree::Face> faces,
                 std::span<const std::uint32_t> names)
        : tree(vertices, faces, names) {}

    Traversal traversal = fastestTraversal();
    WideTree tree;
};

const PortableTree& opened(const std::shared_ptr<void>& tree) {
    return *static_cast<const PortableTree*>(tree.get());
}

} // namespace

RayDevice::RayDevice(Heap* /*heap*/) {}

RayTree::RayTree(std::shared_ptr<RayDevice> device, std::span<const Vec3f> vertices,
                 std::span<const Face> faces, std::span<const std::uint32_t> names)
    : device_(std::move(device)), tree_(makeShared<PortableTree>(vertices, faces, names)) {}

bool RayTree::anyHit(const TreeRay& ray, const Accept* accept) const {
    const auto& [traversal, tree] = opened(tree_);
    return traversal.anyHit(tree, ray, accept);
}

std::optional<TreeHit> RayTree::firstHit(const TreeRay& ray, const Accept* accept) const {
    const auto& [traversal, tree] = opened(tree_);
    return traversal.firstHit(tree, ray, accept);
}

bool RayTree::anyFaceInBall(const Vec3f& centre, float radius,
                            FunctionRef<bool(std::uint32_t)> visit) const {
    const auto& [traversal, tree] = opened(tree_);
    return traversal.anyFaceInBall(tree, centre, radius, visit);
}

} // namespace earshot::detail
