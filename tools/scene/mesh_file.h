// Mesh files as triangles: OBJ, glTF, GLB, FBX and STL.
#pragma once

#include "scene/error.h"
#include "scene/model.h"

#include <memory>

namespace earshot::scene {

// A glTF or FBX node, or an OBJ object or group.
struct MeshNode {
    // What it is for. Only surfaces are taken unless a scene asks for the others.
    enum class Role { Surface, CoarserLevel, Collision, Helper };
    static constexpr uint32_t none = UINT32_MAX;

    std::string name;
    uint32_t parent = none;     // always earlier in the list
    std::optional<Vec3> origin; // OBJ has none
    Role role = Role::Surface;
    bool isLodGroup = false; // its children are levels of detail, from the finest
    size_t triangles = 0;    // its own, whether they were taken or not
};
using MeshNodes = std::vector<MeshNode>;

// Triangles in their file's world space, in metres with Y up.
struct Mesh {
    // What the vertices are measured from. It is zero unless there is a pivot, or they are so far
    // out that floats would lose their detail.
    Vec3 origin{};
    Vec3 pivot{};                           // the point that its object turns about
    std::vector<float> vertices;            // x, y, z
    std::vector<uint32_t> indices;          // three a triangle
    std::vector<uint16_t> faceMaterials;    // an index into `materials` for each triangle
    std::vector<std::string> materials;     // those that faces use; an empty name is none
    std::vector<uint32_t> faceNodes;        // an index into `nodes` for each triangle
    std::shared_ptr<const MeshNodes> nodes; // all of the file's
};

// A file that has been read, from which any number of parts can be taken. Failures throw Error.
class MeshFile {
public:
    MeshFile(const std::string& path, const MeshFrame& frame);
    ~MeshFile();
    MeshFile(const MeshFile&) = delete;
    MeshFile& operator=(const MeshFile&) = delete;

    Mesh take(const MeshPart& part, const Warn& warn) const;
    // Warns if it gives no units and looks too large for metres, or lost detail as it was read.
    void warnOfSize(const Warn& warn) const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

// Whether the path's extension is that of a format that loadMesh reads.
bool isMeshPath(const std::string& path);
// A whole file. Throws Error.
Mesh loadMesh(const std::string& path, const MeshFrame& frame = {}, const Warn& warn = {});

// A vertex in its file's world space.
Vec3 positionOf(const Mesh& mesh, size_t vertex);
// Of the triangles.
Box boundsOf(const Mesh& mesh);
double areaOf(const Mesh& mesh);

// "surface", "level of detail" and so on.
const char* roleName(MeshNode::Role role);

} // namespace earshot::scene
