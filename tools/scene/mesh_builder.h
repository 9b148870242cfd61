// What the readers of each mesh format share.
#pragma once

#include "scene/mesh_file.h"
#include "scene/polygon.h"

#include <glm/mat3x3.hpp>
#include <glm/mat4x4.hpp>
#include <span>
#include <unordered_map>

namespace earshot::scene {

// Everything in a mesh file, in its own numbers, with what the file says of them.
struct FileMesh {
    // Triangles that follow each other, and share a node and a material.
    struct Run {
        uint32_t node;
        uint16_t material;
        size_t first, count;
    };

    std::vector<glm::dvec3> vertices;
    std::vector<uint32_t> indices; // three a triangle
    std::vector<Run> runs;
    std::vector<std::string> materials;
    MeshNodes nodes;
    std::optional<double> metresPerUnit;
    glm::dmat3 toYUp{1};
    double rounding = 0; // the most that its reader may have moved a vertex
};

// Gathers triangles within the limits. Every failure throws Error, naming the file.
class MeshBuilder {
public:
    explicit MeshBuilder(std::string path) : path_(std::move(path)) {}

    // Refuses at once a file that is known to hold too many.
    void expectTriangles(double count) const;
    void expectVertices(double count) const;
    uint32_t addVertex(glm::dvec3 position);
    size_t vertexCount() const { return mesh_.vertices.size(); }
    // Returns its index.
    uint32_t addNode(std::string name, uint32_t parent, std::optional<glm::dvec3> origin = {},
                     MeshNode::Role role = MeshNode::Role::Surface);
    void markAsLodGroup(uint32_t node) { mesh_.nodes[node].isLodGroup = true; }
    // For the faces that follow, which must have a node.
    void useNode(uint32_t node) { node_ = node; }
    void useMaterial(std::string_view name);
    // Convex or not. The corners must be vertices already added.
    void addPolygon(std::span<const uint32_t> corners);
    // Takes only the positions that the indices use. A mirroring transform keeps fronts in front.
    void addTriangles(std::span<const double> positions, std::span<const uint32_t> indices,
                      const glm::dmat4& transform);

    FileMesh finish() { return std::move(mesh_); }

private:
    void addTriangle(uint32_t a, uint32_t b, uint32_t c);
    [[noreturn]] void overLimit(size_t limit, const char* what) const;

    std::string path_;
    FileMesh mesh_;
    PolygonCutter cutter_;
    uint32_t node_ = MeshNode::none;
    std::string materialName_;
    std::optional<uint16_t> material_; // given its index by the first face that uses it
    std::unordered_map<std::string, uint16_t> materialIndices_;
    std::vector<uint32_t> remap_; // all unused between calls
};

FileMesh parseObj(std::string bytes, const std::string& path);
// A .gltf or a .glb.
FileMesh parseGltf(std::string bytes, const std::string& path);
// FBX or STL. Assimp's PLY reader is left out: it hangs on a cut file, or misreads it.
FileMesh parseWithAssimp(std::string bytes, const std::string& path);

} // namespace earshot::scene
