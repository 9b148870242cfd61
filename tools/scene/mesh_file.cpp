#include "scene/mesh_file.h"

#include "scene/files.h"
#include "scene/input_limits.h"
#include "scene/mesh_builder.h"
#include "scene/mesh_nodes.h"
#include "scene/text.h"

#include <algorithm>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>
#include <glm/vector_relational.hpp>

namespace earshot::scene {
namespace {

constexpr double noticeableRounding = 0.01; // metres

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

glm::dvec3 asGlm(Vec3 point) { return {point.x, point.y, point.z}; }
Vec3 fromGlm(glm::dvec3 point) { return {point.x, point.y, point.z}; }

double largestPart(glm::dvec3 vector) {
    return std::max({std::abs(vector.x), std::abs(vector.y), std::abs(vector.z)});
}

FileMesh parseMeshFile(const std::string& path) {
    const MeshParser parse = parserFor(path);
    if (parse == nullptr) {
        throw Error(path + ": the format " + inQuotes(extensionOf(path)) +
                    " cannot be read; a mesh is .glb, .gltf, .obj, .fbx or .stl");
    }
    try {
        std::string bytes = readFile(path, limits::meshBytes);
        if (bytes.empty()) {
            throw Error(path + ": the file is empty");
        }
        return parse(std::move(bytes), path);
    } catch (const std::bad_alloc&) {
        throw Error(path + ": there is not enough memory to read it");
    }
}

void convertToScene(FileMesh& file, const MeshFrame& frame) {
    if (frame.upAxis) {
        file.toYUp =
            *frame.upAxis == EARSHOT_UP_Z ? glm::dmat3(1, 0, 0, 0, 0, -1, 0, 1, 0) : glm::dmat3(1);
    }
    if (frame.metresPerUnit) {
        file.metresPerUnit = frame.metresPerUnit;
    }
    const glm::dmat3 matrix = file.toYUp * file.metresPerUnit.value_or(1);
    if (matrix == glm::dmat3(1)) {
        return;
    }
    for (glm::dvec3& vertex : file.vertices) {
        vertex = matrix * vertex;
    }
    for (MeshNode& node : file.nodes) {
        if (node.origin) {
            node.origin = fromGlm(matrix * asGlm(*node.origin));
        }
    }
    if (glm::determinant(matrix) < 0) {
        for (size_t i = 0; i < file.indices.size(); i += 3) {
            std::swap(file.indices[i + 1], file.indices[i + 2]);
        }
    }
}

// The vertices that `indices` use, in their file's order. Renumbers the indices to suit.
std::vector<glm::dvec3> usedVertices(const FileMesh& file, std::vector<uint32_t>& indices) {
    const auto [first, last] = std::ranges::minmax(indices);
    constexpr uint32_t unused = UINT32_MAX;
    std::vector<uint32_t> places(size_t{last} - first + 1, unused);
    for (const uint32_t index : indices) {
        places[index - first] = 0;
    }
    std::vector<glm::dvec3> used;
    for (size_t i = 0; i < places.size(); ++i) {
        if (places[i] != unused) {
            places[i] = static_cast<uint32_t>(used.size());
            used.push_back(file.vertices[first + i]);
        }
    }
    for (uint32_t& index : indices) {
        index = places[index - first];
    }
    return used;
}

// The most that a float measured from `origin` moves any of them, in metres.
double roundingFrom(glm::dvec3 origin, const std::vector<glm::dvec3>& vertices) {
    double most = 0;
    for (const glm::dvec3& vertex : vertices) {
        const glm::dvec3 offset = vertex - origin;
        most = std::max(most, largestPart(offset - glm::dvec3(glm::vec3(offset))));
    }
    return most;
}

// The point to measure vertices from: the pivot, unless floats from there would be too coarse. Then
// it is the median vertex, which a stray marker at the file's origin cannot pull away.
glm::dvec3 originFor(const std::vector<glm::dvec3>& vertices, glm::dvec3 pivot) {
    constexpr double closeEnough = 4096, fineEnough = 0.25e-3; // metres: a float's step there
    if (roundingFrom(pivot, vertices) <= fineEnough) {
        return pivot;
    }
    std::vector<double> values(vertices.size());
    const auto middle = values.begin() + static_cast<ptrdiff_t>(values.size() / 2);
    for (int axis = 0; axis < 3; ++axis) {
        std::ranges::transform(vertices, values.begin(), [&](glm::dvec3 at) { return at[axis]; });
        std::nth_element(values.begin(), middle, values.end());
        if (std::abs(*middle - pivot[axis]) > closeEnough) {
            pivot[axis] = std::round(*middle);
        }
    }
    return pivot;
}

void requireInRange(glm::dvec3 point, const char* what, const std::string& path) {
    // Written so that a NaN fails too.
    if (!glm::all(glm::lessThanEqual(glm::abs(point), glm::dvec3(limits::coordinate)))) {
        throw Error(path + ": " + what + " is over the limit of " + numberText(limits::coordinate) +
                    " m from the origin");
    }
}

void setVertices(Mesh& mesh, const std::vector<glm::dvec3>& vertices, const std::string& path,
                 const Warn& warn) {
    for (const glm::dvec3& vertex : vertices) {
        requireInRange(vertex, "a vertex", path);
    }
    const glm::dvec3 origin = originFor(vertices, asGlm(mesh.pivot));
    mesh.origin = fromGlm(origin);
    mesh.vertices.reserve(3 * vertices.size());
    double reach = 0;
    for (const glm::dvec3& vertex : vertices) {
        const glm::vec3 offset(vertex - origin);
        mesh.vertices.insert(mesh.vertices.end(), {offset.x, offset.y, offset.z});
        reach = std::max(reach, largestPart(offset));
    }
    if (const double rounding = roundingFrom(origin, vertices);
        warn && rounding > noticeableRounding) {
        warn(path + ": parts of it lie " + numberText(std::round(reach / 1000)) +
             " km from the rest, and are rounded by up to " +
             numberText(std::ceil(rounding * 100)) +
             R"( cm. Give them an object of their own, with "nodes")");
    }
}

} // namespace

struct MeshFile::State {
    State(const std::string& from, FileMesh read)
        : path(from), file(std::move(read)),
          nodes(std::make_shared<const MeshNodes>(std::move(file.nodes))), chooser(*nodes, from),
          runsByNode(nodes->size()) {
        for (const FileMesh::Run& run : file.runs) {
            runsByNode[run.node].push_back(run);
        }
    }

    // In the file's order.
    std::vector<FileMesh::Run> runsOf(const std::vector<uint32_t>& taken) const {
        std::vector<FileMesh::Run> runs;
        for (const uint32_t node : taken) {
            runs.insert(runs.end(), runsByNode[node].begin(), runsByNode[node].end());
        }
        std::ranges::sort(runs, {}, &FileMesh::Run::first);
        return runs;
    }

    Vec3 originOfOnly(const std::vector<uint32_t>& tops) const {
        if (tops.size() != 1) {
            std::vector<std::string_view> names;
            names.reserve(tops.size());
            for (const uint32_t top : tops) {
                names.push_back((*nodes)[top].name);
            }
            throw Error(path + R"(: a "pivot" of "node" needs "nodes" to choose one, not )" +
                        listOf(names));
        }
        const auto origin = (*nodes)[tops[0]].origin;
        if (!origin) {
            throw Error(path + R"(: this format has no origins; give "pivot" as [x, y, z])");
        }
        requireInRange(asGlm(*origin), "the node that is the pivot", path);
        return *origin;
    }

    std::string path;
    FileMesh file;
    std::shared_ptr<const MeshNodes> nodes;
    NodeChooser chooser;
    std::vector<std::vector<FileMesh::Run>> runsByNode;
};

MeshFile::MeshFile(const std::string& path, const MeshFrame& frame) {
    FileMesh file = parseMeshFile(path);
    if (file.indices.empty()) {
        throw Error(path + ": the file holds no triangles");
    }
    convertToScene(file, frame);
    assignRoles(file.nodes);
    state_ = std::make_unique<State>(path, std::move(file));
}

MeshFile::~MeshFile() = default;

Mesh MeshFile::take(const MeshPart& part, const Warn& warn) const {
    const FileMesh& file = state_->file;
    const NodeChooser::Choice choice = state_->chooser.choose(part, warn);
    Mesh mesh;
    mesh.nodes = state_->nodes;
    std::vector<std::optional<uint16_t>> materials(file.materials.size());
    for (const FileMesh::Run& run : state_->runsOf(choice.nodes)) {
        std::optional<uint16_t>& material = materials[run.material];
        if (!material) {
            material = static_cast<uint16_t>(mesh.materials.size());
            mesh.materials.push_back(file.materials[run.material]);
        }
        const auto corners = std::span(file.indices).subspan(3 * run.first, 3 * run.count);
        mesh.indices.insert(mesh.indices.end(), corners.begin(), corners.end());
        mesh.faceMaterials.insert(mesh.faceMaterials.end(), run.count, *material);
        mesh.faceNodes.insert(mesh.faceNodes.end(), run.count, run.node);
    }
    if (mesh.indices.empty()) {
        throw Error(state_->path + ": the nodes that are chosen hold no triangles");
    }
    mesh.pivot = part.pivotAtNode ? state_->originOfOnly(choice.tops) : part.pivot.value_or(Vec3{});
    setVertices(mesh, usedVertices(file, mesh.indices), state_->path, warn);
    return mesh;
}

void MeshFile::warnOfSize(const Warn& warn) const {
    const FileMesh& file = state_->file;
    if (const double metres = file.rounding * file.metresPerUnit.value_or(1);
        warn && metres > noticeableRounding) {
        warn(state_->path + ": vertices are so far from their node's origin that they are " +
             "rounded by up to " + numberText(std::ceil(metres * 100)) +
             " cm. Move the origin near them, or export it as OBJ");
    }
    if (!warn || file.metresPerUnit) {
        return;
    }
    // A level may be kilometres wide, but one that is this large every way is likelier a storey in
    // centimetres than a mountain in metres.
    glm::dvec3 least = file.vertices[file.indices[0]], most = least;
    for (const uint32_t index : file.indices) {
        least = glm::min(least, file.vertices[index]);
        most = glm::max(most, file.vertices[index]);
    }
    if (const glm::dvec3 size = most - least; std::min({size.x, size.y, size.z}) >= 180) {
        const auto whole = [](double metres) { return numberText(std::round(metres)); };
        warn(state_->path + " measures " + whole(size.x) + " x " + whole(size.y) + " x " +
             whole(size.z) +
             R"( m. If it is in centimetres, give its object "units": "cm"; if not, "units": "m")");
    }
}

bool isMeshPath(const std::string& path) { return parserFor(path) != nullptr; }

Mesh loadMesh(const std::string& path, const MeshFrame& frame, const Warn& warn) {
    const MeshFile file(path, frame);
    file.warnOfSize(warn);
    return file.take({}, warn);
}

Vec3 positionOf(const Mesh& mesh, size_t vertex) {
    return fromGlm(asGlm(mesh.origin) + vertexOf(mesh, vertex));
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
    return {fromGlm(asGlm(mesh.origin) + least), fromGlm(asGlm(mesh.origin) + most)};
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
