#include "scene/mesh_file.h"

#include "scene/files.h"
#include "scene/input_limits.h"
#include "scene/mesh_builder.h"
#include "scene/text.h"

#include <algorithm>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

namespace earshot::scene {
namespace {

using MeshParser = FileMesh (*)(std::string, const std::string&);

MeshParser parserFor(const std::string& path) {
    const std::string extension = extensionOf(path);
    if (extension == ".obj") {
        return parseObj;
    }
    if (extension == ".gltf" || extension == ".glb") {
        return parseGltf;
    }
    return extension == ".fbx" || extension == ".stl" ? parseWithAssimp : nullptr;
}

glm::dvec3 vertexOf(const Mesh& mesh, size_t index) {
    return {mesh.vertices[3 * index], mesh.vertices[3 * index + 1], mesh.vertices[3 * index + 2]};
}

void transformMesh(Mesh& mesh, const glm::dmat3& matrix) {
    for (size_t i = 0; i < mesh.vertices.size() / 3; ++i) {
        const glm::vec3 moved(matrix * vertexOf(mesh, i));
        for (int axis = 0; axis < 3; ++axis) {
            mesh.vertices[3 * i + axis] = moved[axis];
        }
    }
    if (glm::determinant(matrix) < 0) {
        for (size_t i = 0; i < mesh.indices.size(); i += 3) {
            std::swap(mesh.indices[i + 1], mesh.indices[i + 2]);
        }
    }
}

// A level may be kilometres wide, but one that is this large every way is likelier a storey in
// centimetres than a mountain in metres.
void warnOfCentimetres(const Mesh& mesh, const std::string& path, const Warn& warn) {
    const Box box = boundsOf(mesh);
    const glm::dvec3 size(box.max.x - box.min.x, box.max.y - box.min.y, box.max.z - box.min.z);
    if (std::min({size.x, size.y, size.z}) >= 180) {
        const auto whole = [](double metres) { return numberText(std::round(metres)); };
        warn(path + " measures " + whole(size.x) + " x " + whole(size.y) + " x " + whole(size.z) +
             R"( m. If it is in centimetres, give its object "units": "cm"; if not, "units": "m")");
    }
}

} // namespace

bool isMeshPath(const std::string& path) { return parserFor(path) != nullptr; }

Mesh loadMesh(const std::string& path, const MeshFrame& frame, const Warn& warn) {
    const MeshParser parse = parserFor(path);
    if (parse == nullptr) {
        throw Error(path + ": the format " + inQuotes(extensionOf(path)) +
                    " cannot be read; a mesh is .glb, .gltf, .obj, .fbx or .stl");
    }
    FileMesh file;
    try {
        std::string bytes = readFile(path, limits::meshBytes);
        if (bytes.empty()) {
            throw Error(path + ": the file is empty");
        }
        file = parse(std::move(bytes), path);
    } catch (const std::bad_alloc&) {
        throw Error(path + ": there is not enough memory to read it");
    }
    if (file.mesh.indices.empty()) {
        throw Error(path + ": the file holds no triangles");
    }
    if (frame.upAxis) {
        file.toYUp =
            *frame.upAxis == EARSHOT_UP_Z ? glm::dmat3(1, 0, 0, 0, 0, -1, 0, 1, 0) : glm::dmat3(1);
    }
    const glm::dmat3 toScene =
        file.toYUp * frame.metresPerUnit.value_or(file.metresPerUnit.value_or(1));
    if (toScene != glm::dmat3(1)) {
        transformMesh(file.mesh, toScene);
    }
    const auto inRange = [](float value) { return std::abs(value) <= limits::coordinate; };
    if (!std::all_of(file.mesh.vertices.begin(), file.mesh.vertices.end(), inRange)) {
        throw Error(path + ": a vertex is over the limit of " + numberText(limits::coordinate) +
                    " m from the origin");
    }
    if (warn && !frame.metresPerUnit && !file.metresPerUnit) {
        warnOfCentimetres(file.mesh, path, warn);
    }
    return std::move(file.mesh);
}

Box boundsOf(const Mesh& mesh) {
    if (mesh.indices.empty()) {
        return {};
    }
    glm::dvec3 least = vertexOf(mesh, mesh.indices[0]), most = least;
    for (const uint32_t index : mesh.indices) {
        least = glm::min(least, vertexOf(mesh, index));
        most = glm::max(most, vertexOf(mesh, index));
    }
    return {{least.x, least.y, least.z}, {most.x, most.y, most.z}};
}

double areaOf(const Mesh& mesh) {
    double area = 0;
    for (size_t i = 0; i < mesh.indices.size(); i += 3) {
        const glm::dvec3 a = vertexOf(mesh, mesh.indices[i]);
        area += glm::length(glm::cross(vertexOf(mesh, mesh.indices[i + 1]) - a,
                                       vertexOf(mesh, mesh.indices[i + 2]) - a)) /
                2;
    }
    return area;
}

} // namespace earshot::scene
