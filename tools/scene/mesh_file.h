// Mesh files as triangles: OBJ, glTF, GLB, FBX and STL.
#pragma once

#include "scene/error.h"
#include "scene/model.h"

namespace earshot::scene {

// A whole file in its world space, in metres with Y up.
struct Mesh {
    std::vector<float> vertices;         // x, y, z
    std::vector<uint32_t> indices;       // three a triangle
    std::vector<uint16_t> faceMaterials; // an index into `materials` for each triangle
    std::vector<std::string> materials;  // those that faces use; an empty name is none
};

// Whether the path's extension is that of a format that loadMesh reads.
bool isMeshPath(const std::string& path);
// Throws Error.
Mesh loadMesh(const std::string& path, const MeshFrame& frame = {}, const Warn& warn = {});

// Of the triangles.
Box boundsOf(const Mesh& mesh);
double areaOf(const Mesh& mesh);

} // namespace earshot::scene
