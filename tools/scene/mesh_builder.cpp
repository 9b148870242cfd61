#include "scene/mesh_builder.h"

#include "scene/input_limits.h"

#include <algorithm>
#include <cassert>
#include <glm/matrix.hpp>

namespace earshot::scene {

void MeshBuilder::overLimit(size_t limit, const char* what) const {
    throw Error(path_ + ": the mesh is over the limit of " + std::to_string(limit) + " " + what);
}

void MeshBuilder::expectTriangles(double count) const {
    if (count > limits::meshTriangles) {
        overLimit(limits::meshTriangles, "triangles");
    }
}

void MeshBuilder::expectVertices(double count) const {
    if (count > limits::meshVertices) {
        overLimit(limits::meshVertices, "vertices");
    }
}

uint32_t MeshBuilder::addVertex(glm::dvec3 position) {
    const size_t index = vertexCount();
    expectVertices(static_cast<double>(index + 1));
    for (const double value : {position.x, position.y, position.z}) {
        if (!(std::abs(value) <= 1e15)) {
            throw Error(path_ + ": vertex " + std::to_string(index + 1) +
                        " is not a number, or is out of range");
        }
    }
    mesh_.vertices.push_back(position);
    return static_cast<uint32_t>(index);
}

uint32_t MeshBuilder::addNode(std::string name, uint32_t parent, std::optional<glm::dvec3> origin,
                              MeshNode::Role role) {
    MeshNode& node = mesh_.nodes.emplace_back();
    node.name = std::move(name);
    node.parent = parent;
    node.role = role;
    if (origin) {
        node.origin = Vec3{origin->x, origin->y, origin->z};
    }
    return static_cast<uint32_t>(mesh_.nodes.size() - 1);
}

void MeshBuilder::useMaterial(std::string_view name) {
    materialName_ = name;
    material_.reset();
}

void MeshBuilder::addTriangle(uint32_t a, uint32_t b, uint32_t c) {
    assert(node_ < mesh_.nodes.size());
    const size_t face = mesh_.indices.size() / 3;
    expectTriangles(static_cast<double>(face + 1));
    if (!material_) {
        const auto [entry, added] = materialIndices_.try_emplace(
            materialName_, static_cast<uint16_t>(mesh_.materials.size()));
        if (added && mesh_.materials.size() == limits::meshMaterials) {
            overLimit(limits::meshMaterials, "materials");
        }
        if (added) {
            mesh_.materials.push_back(materialName_);
        }
        material_ = entry->second;
    }
    for (const uint32_t corner : {a, b, c}) {
        mesh_.indices.push_back(corner);
    }
    auto& runs = mesh_.runs;
    if (runs.empty() || runs.back().node != node_ || runs.back().material != *material_) {
        runs.push_back({node_, *material_, face, 0});
    }
    ++runs.back().count;
    ++mesh_.nodes[node_].triangles;
}

void MeshBuilder::addPolygon(std::span<const uint32_t> corners) {
    const auto* triangles = cutter_.cut(mesh_.vertices, corners, limits::concaveCorners);
    if (triangles == nullptr) {
        overLimit(limits::concaveCorners, "corners in a concave face");
    }
    for (size_t i = 0; i < triangles->size(); i += 3) {
        addTriangle((*triangles)[i], (*triangles)[i + 1], (*triangles)[i + 2]);
    }
}

void MeshBuilder::addTriangles(std::span<const double> positions, std::span<const uint32_t> indices,
                               const glm::dmat4& transform) {
    constexpr uint32_t unused = UINT32_MAX;
    const size_t count = positions.size() / 3;
    remap_.resize(std::max(remap_.size(), count), unused);
    const auto vertex = [&](size_t index) {
        if (index >= count) {
            throw Error(path_ + ": a face uses vertex " + std::to_string(index) + " of only " +
                        std::to_string(count));
        }
        if (remap_[index] == unused) {
            const double* p = &positions[3 * index];
            remap_[index] = addVertex(glm::dvec3(transform * glm::dvec4(p[0], p[1], p[2], 1)));
        }
        return remap_[index];
    };
    const bool mirrors = glm::determinant(glm::dmat3(transform)) < 0;
    indices = indices.first(indices.size() / 3 * 3);
    for (size_t i = 0; i < indices.size(); i += 3) {
        const uint32_t a = vertex(indices[i]), b = vertex(indices[i + 1]),
                       c = vertex(indices[i + 2]);
        addTriangle(a, mirrors ? c : b, mirrors ? b : c);
    }
    for (const uint32_t index : indices) {
        remap_[index] = unused;
    }
}

} // namespace earshot::scene
