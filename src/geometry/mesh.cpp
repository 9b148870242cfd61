#include "geometry/mesh.h"

namespace earshot::detail {
namespace {

Vector<Vec3f> withSpare(Vector<Vec3f> vertices) {
    vertices.reserve(vertices.size() + 1);
    vertices.emplace_back(0);
    return vertices;
}

Vector<std::uint16_t> distinctSlots(std::span<const std::uint16_t> slots, bool anyFace) {
    if (slots.empty()) {
        return Vector<std::uint16_t>(anyFace ? 1 : 0, 0);
    }
    Vector<bool> used(std::size_t{*std::max_element(slots.begin(), slots.end())} + 1);
    for (const std::uint16_t slot : slots) {
        used[slot] = true;
    }
    Vector<std::uint16_t> distinct;
    for (std::size_t slot = 0; slot < used.size(); ++slot) {
        if (used[slot]) {
            distinct.push_back(static_cast<std::uint16_t>(slot));
        }
    }
    return distinct;
}

Bounds boundsOfFaces(std::span<const Vec3f> vertices, std::span<const Mesh::Face> faces) {
    Bounds bounds;
    for (const Mesh::Face& face : faces) {
        for (const std::uint32_t corner : face) {
            bounds.add(Vec3(vertices[corner]));
        }
    }
    return bounds;
}

Vector<Vec3f> inFrame(const TreeFrame& frame, const Vector<Vec3f>& vertices) {
    if (frame.isMeshOwn()) {
        return {};
    }
    Vector<Vec3f> framed = vertices;
    for (Vec3f& vertex : framed) {
        vertex = Vec3f(frame.fromMesh(Vec3(vertex)));
    }
    return framed;
}

Vector<Mesh::Face> selectFaces(const Mesh& mesh, std::span<const std::uint32_t> names) {
    Vector<Mesh::Face> faces;
    faces.reserve(names.size());
    for (const std::uint32_t name : names) {
        faces.push_back(mesh.faces()[name]);
    }
    return faces;
}

} // namespace

Mesh::Mesh(std::shared_ptr<RayDevice> device, Vector<Vec3f> vertices, Vector<Face> faces,
           Vector<std::uint16_t> slots)
    : vertices_(withSpare(std::move(vertices))), faces_(std::move(faces)), slots_(std::move(slots)),
      usedSlots_(distinctSlots(slots_, !faces_.empty())), bounds_(boundsOfFaces(vertices_, faces_)),
      treeFrame_(TreeFrame::fitting(vertices_, faces_, bounds_)),
      framed_(inFrame(treeFrame_, vertices_)), tree_(std::move(device), treeVertices(), faces_) {}

Bounds Mesh::faceBounds(std::uint32_t face) const {
    return boundsOfFaces(vertices_, faces().subspan(face, 1));
}

bool Mesh::anyFaceNear(const Bounds& region, FunctionRef<bool(std::uint32_t)> visit) const {
    constexpr std::uint32_t fewFaces = 16;
    if (faces_.empty() || !region.overlaps(bounds_)) {
        return false;
    }
    const auto count = static_cast<std::uint32_t>(faces_.size());
    const Bounds within{glm::max(region.min, bounds_.min), glm::min(region.max, bounds_.max)};
    if (count <= fewFaces || within == bounds_) {
        for (std::uint32_t face = 0; face < count; ++face) {
            if (visit(face)) {
                return true;
            }
        }
        return false;
    }
    return tree_.anyFaceNear(
        treeFrame_.fromMesh(within.centre()), glm::distance(within.min, within.max) / 2,
        [&](std::uint32_t face) { return faceBounds(face).overlaps(within) && visit(face); });
}

MeshPart::MeshPart(std::shared_ptr<const Mesh> mesh, Vector<std::uint32_t> faces)
    : mesh_(std::move(mesh)), names_(std::move(faces)), faces_(selectFaces(*mesh_, names_)),
      bounds_(boundsOfFaces(mesh_->vertices(), faces_)),
      tree_(mesh_->tree().device(), mesh_->treeVertices(), faces_, names_) {}

} // namespace earshot::detail
