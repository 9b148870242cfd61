// Triangles in their own frame, with their ray tree.
#pragma once

#include <cassert>

#include "geometry/bvh/tree_frame.h"

namespace earshot::detail {

// A mesh is immutable, so objects and threads can share it.
class Mesh {
public:
    using Face = RayTree::Face;

    // `slots` gives each face's index among its object's materials, or is empty for all 0.
    Mesh(std::shared_ptr<RayDevice> device, Vector<Vec3f> vertices, Vector<Face> faces,
         Vector<std::uint16_t> slots);
    Mesh(const Mesh&) = delete;
    Mesh& operator=(const Mesh&) = delete;

    std::span<const Vec3f> vertices() const { return {vertices_.data(), vertices_.size() - 1}; }
    std::span<const Face> faces() const { return faces_; }
    std::span<const std::uint16_t> slots() const { return slots_; }
    // Looks up a face's slot. If all faces have the same slot, the mask is 0, so they all read one
    // entry that stays in the cache.
    struct Slots {
        const std::uint16_t* entries;
        std::uint32_t mask;

        std::uint16_t operator[](std::uint32_t face) const { return entries[face & mask]; }
    };
    Slots slotsOfFaces() const {
        return usedSlots_.size() == 1 ? Slots{usedSlots_.data(), 0} : Slots{slots_.data(), ~0U};
    }
    std::uint16_t slot(std::uint32_t face) const {
        assert(face < faces_.size());
        return slotsOfFaces()[face];
    }
    const Bounds& bounds() const { return bounds_; }

    // Visits at least every face that touches the region, until `visit` returns true.
    bool anyFaceNear(const Bounds& region, FunctionRef<bool(std::uint32_t)> visit) const;

    // The slots that some face has, in rising order.
    std::span<const std::uint16_t> usedSlots() const { return usedSlots_; }
    Bounds faceBounds(std::uint32_t face) const;

    const RayTree& tree() const { return tree_; }
    const TreeFrame& treeFrame() const { return treeFrame_; }
    std::span<const Vec3f> treeVertices() const {
        return framed_.empty() ? vertices() : std::span(framed_.data(), framed_.size() - 1);
    }

private:
    Vector<Vec3f> vertices_; // with one spare at the end, because Embree reads past the last
    Vector<Face> faces_;
    Vector<std::uint16_t> slots_;
    Vector<std::uint16_t> usedSlots_;
    Bounds bounds_;
    TreeFrame treeFrame_;
    Vector<Vec3f> framed_; // the vertices in the tree's frame, if that differs
    RayTree tree_;
};

// A ray tree over some of a mesh's faces, so that a ray cast for them need not test the rest.
class MeshPart {
public:
    MeshPart(std::shared_ptr<const Mesh> mesh, Vector<std::uint32_t> faces);

    const RayTree& tree() const { return tree_; }
    const Bounds& bounds() const { return bounds_; }

private:
    std::shared_ptr<const Mesh> mesh_;
    Vector<std::uint32_t> names_;
    Vector<Mesh::Face> faces_;
    Bounds bounds_;
    RayTree tree_;
};

} // namespace earshot::detail
