#include "scene/mesh_builder.h"

#include "scene/input_limits.h"

#include <algorithm>
#include <cassert>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

namespace earshot::scene {
namespace {

// A polygon in space, whose corners turn left or right as seen from its front.
class Outline {
public:
    Outline(const std::vector<glm::dvec3>& vertices, std::span<const uint32_t> corners)
        : vertices_(vertices) {
        for (size_t i = 2; i < corners.size(); ++i) {
            normal_ += doubleArea(corners[0], corners[i - 1], corners[i]);
        }
    }

    double turn(uint32_t a, uint32_t b, uint32_t c) const {
        return glm::dot(normal_, doubleArea(a, b, c));
    }

    bool isConvex(std::span<const uint32_t> ring) const {
        for (size_t i = 0, n = ring.size(); i < n; ++i) {
            if (turn(ring[i], ring[(i + 1) % n], ring[(i + 2) % n]) < 0) {
                return false;
            }
        }
        return true;
    }

    // Whether abc can be cut off. Corners repeat where a bridge leads to a hole.
    bool isEar(uint32_t a, uint32_t b, uint32_t c, std::span<const uint32_t> ring) const {
        return turn(a, b, c) >= 0 && std::none_of(ring.begin(), ring.end(), [&](uint32_t p) {
                   return at(p) != at(a) && at(p) != at(b) && at(p) != at(c) &&
                          turn(a, b, p) >= 0 && turn(b, c, p) >= 0 && turn(c, a, p) >= 0;
               });
    }

private:
    glm::dvec3 at(size_t i) const { return vertices_[i]; }
    glm::dvec3 doubleArea(uint32_t a, uint32_t b, uint32_t c) const {
        return glm::cross(at(b) - at(a), at(c) - at(a));
    }

    const std::vector<glm::dvec3>& vertices_;
    glm::dvec3 normal_{0};
};

} // namespace

void MeshBuilder::overLimit(size_t limit, const char* what) const {
    throw Error(path_ + ": the mesh is over the limit of " + std::to_string(limit) + " " + what);
}

void MeshBuilder::expectTriangles(double count) const {
    if (count > limits::meshTriangles) {
        overLimit(limits::meshTriangles, "triangles");
    }
}

uint32_t MeshBuilder::addVertex(glm::dvec3 position) {
    const size_t index = vertexCount();
    if (index == limits::meshVertices) {
        overLimit(limits::meshVertices, "vertices");
    }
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
    std::vector<uint32_t> ring;
    if (corners.size() > 3) {
        if (const Outline outline(mesh_.vertices, corners); !outline.isConvex(corners)) {
            if (corners.size() > limits::concaveCorners) {
                overLimit(limits::concaveCorners, "corners in a concave face");
            }
            // Ear clipping. An outline that crosses itself runs out of ears, and ends as a fan.
            ring.assign(corners.begin(), corners.end());
            for (size_t at = 0, misses = 0; ring.size() > 3 && misses < ring.size();) {
                const size_t n = ring.size();
                at %= n;
                const uint32_t a = ring[(at + n - 1) % n], b = ring[at], c = ring[(at + 1) % n];
                if (outline.isEar(a, b, c, ring)) {
                    addTriangle(a, b, c);
                    ring.erase(ring.begin() + static_cast<ptrdiff_t>(at));
                    misses = 0;
                } else {
                    ++at;
                    ++misses;
                }
            }
            corners = ring;
        }
    }
    for (size_t i = 2; i < corners.size(); ++i) {
        addTriangle(corners[0], corners[i - 1], corners[i]);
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
