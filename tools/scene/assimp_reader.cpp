#include "scene/fbx_scan.h"
#include "scene/files.h"
#include "scene/mesh_builder.h"
#include "scene/text.h"

#include <assimp/Importer.hpp>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <cfloat>
#include <cmath>
#include <cstring>
#include <glm/matrix.hpp>

namespace earshot::scene {
namespace {

glm::dmat4 fromAssimp(const aiMatrix4x4& matrix) {
    glm::dmat4 result;
    for (int row = 0; row < 4; ++row) {
        for (int column = 0; column < 4; ++column) {
            result[column][row] = matrix[row][column];
        }
    }
    return result;
}

// Assimp leaves the axes and units that an FBX file declares in its metadata.
void readFbxFrame(const aiMetadata& metadata, const std::string& path, FileMesh& file) {
    float asFloat = 0;
    double centimetres = 1;
    if (metadata.Get("UnitScaleFactor", asFloat)) {
        centimetres = asFloat;
    } else {
        metadata.Get("UnitScaleFactor", centimetres);
    }
    file.metresPerUnit = centimetres / 100;
    file.toYUp = glm::dmat3(0);
    int row = 0;
    for (const std::string name : {"CoordAxis", "UpAxis", "FrontAxis"}) {
        int32_t axis = row, sign = 1;
        metadata.Get(name, axis);
        metadata.Get(name + "Sign", sign);
        if (axis >= 0 && axis < 3) {
            file.toYUp[axis][row] = sign < 0 ? -1 : 1;
        }
        ++row;
    }
    if (glm::determinant(file.toYUp) == 0 || centimetres <= 0 || !std::isfinite(centimetres)) {
        throw Error(path + ": its GlobalSettings give no usable axes or units");
    }
}

void addAssimpMesh(const aiScene& scene, const aiMesh& mesh, const glm::dmat4& transform,
                   const std::string& path, MeshBuilder& builder) {
    const aiString name = scene.mMaterials[mesh.mMaterialIndex]->GetName();
    const bool named = name != aiString(AI_DEFAULT_MATERIAL_NAME);
    builder.useMaterial(named ? decodeText(name.C_Str(), path) : "");
    const auto first = static_cast<uint32_t>(builder.vertexCount());
    for (const aiVector3D& vertex : std::span(mesh.mVertices, mesh.mNumVertices)) {
        builder.addVertex(glm::dvec3(transform * glm::dvec4(vertex.x, vertex.y, vertex.z, 1)));
    }
    const bool mirrors = glm::determinant(glm::dmat3(transform)) < 0;
    std::vector<uint32_t> corners;
    for (const aiFace& face : std::span(mesh.mFaces, mesh.mNumFaces)) {
        corners.resize(face.mNumIndices);
        for (size_t i = 0; i < corners.size(); ++i) {
            corners[mirrors ? corners.size() - 1 - i : i] = first + face.mIndices[i];
        }
        builder.addPolygon(corners);
    }
}

// A node of Assimp's that waits to be read.
struct AssimpNode {
    const aiNode* node;
    glm::dmat4 above;                // its parent's transform
    uint32_t parent;                 // in the builder
    std::optional<glm::dvec3> hinge; // of the FBX node that it is a step of
};

// Assimp spells an FBX node's pivots out as a chain of nodes above it, each named for its step.
std::string_view pivotStepOf(std::string_view name) {
    constexpr std::string_view marker = "_$AssimpFbx$_";
    const size_t at = name.find(marker);
    return at == name.npos ? "" : name.substr(at + marker.size());
}

glm::dmat4 exactTransform(const aiNode& node, std::string_view step, const FbxModel* model) {
    glm::dmat4 transform = fromAssimp(node.mTransformation);
    if (model != nullptr && (step.empty() || step == "Translation")) {
        // Assimp's own reading of a number in text may be a float's step out.
        const glm::dvec3 exact = model->translation;
        if (glm::distance(glm::dvec3(transform[3]), exact) < 1e-6 * glm::length(exact)) {
            transform[3] = glm::dvec4(exact, 1);
        }
    }
    return transform;
}

// Half a float's step at the mesh's farthest vertex, once it is placed.
double roundingOf(const aiMesh& mesh, const glm::dmat4& transform) {
    double most = 0;
    for (const aiVector3D& vertex : std::span(mesh.mVertices, mesh.mNumVertices)) {
        most = std::max(most, glm::length(transform * glm::dvec4(vertex.x, vertex.y, vertex.z, 0)));
    }
    return most * FLT_EPSILON / 2;
}

// Nodes may share a mesh, which multiplies a small file, so count before anything is built.
void checkAssimpCounts(const aiScene& scene, const MeshBuilder& builder) {
    std::vector<double> copies(scene.mNumMeshes);
    for (std::vector<const aiNode*> nodes{scene.mRootNode}; !nodes.empty();) {
        const aiNode& node = *nodes.back();
        nodes.pop_back();
        nodes.insert(nodes.end(), node.mChildren, node.mChildren + node.mNumChildren);
        for (const unsigned mesh : std::span(node.mMeshes, node.mNumMeshes)) {
            ++copies[mesh];
        }
    }
    double triangles = 0, vertices = 0;
    for (size_t index = 0; index < copies.size(); ++index) {
        const aiMesh& mesh = *scene.mMeshes[index];
        vertices += copies[index] * mesh.mNumVertices;
        for (const aiFace& face : std::span(mesh.mFaces, mesh.mNumFaces)) {
            triangles += copies[index] * (std::max(face.mNumIndices, 2U) - 2);
        }
    }
    builder.expectTriangles(triangles);
    builder.expectVertices(vertices);
}

FileMesh readAssimpNodes(const aiScene& scene, const std::vector<FbxModel>& models, bool isFbx,
                         const std::string& path) {
    MeshBuilder builder(path);
    checkAssimpCounts(scene, builder);
    double rounding = 0;
    std::vector<AssimpNode> stack{{scene.mRootNode, glm::dmat4(1), MeshNode::none, {}}};
    while (!stack.empty()) {
        AssimpNode at = stack.back();
        stack.pop_back();
        std::string_view name = at.node->mName.C_Str();
        const FbxModel* model = takeFbxTag(name, models);
        const std::string_view step = pivotStepOf(name);
        // The root is Assimp's own. Its later versions put an FBX file's units and axes there.
        const bool isRoot = at.node == scene.mRootNode;
        const glm::dmat4 transform =
            isRoot && isFbx ? at.above : at.above * exactTransform(*at.node, step, model);
        if (step == "Translation" || step == "RotationOffset" || step == "RotationPivot") {
            at.hinge = glm::dvec3(transform[3]);
        } else if (!step.empty() && !step.ends_with("Inverse")) {
            at.hinge = at.hinge.value_or(glm::dvec3(at.above[3]));
        }
        if (at.node->mNumMeshes > 0 || (!isRoot && step.empty())) {
            at.parent = builder.addNode(decodeText(std::string(name), path), at.parent,
                                        at.hinge.value_or(glm::dvec3(transform[3])));
            at.hinge.reset();
            builder.useNode(at.parent);
            if (model != nullptr && model->isLodGroup) {
                builder.markAsLodGroup(at.parent);
            }
        }
        for (const unsigned mesh : std::span(at.node->mMeshes, at.node->mNumMeshes)) {
            addAssimpMesh(scene, *scene.mMeshes[mesh], transform, path, builder);
            rounding = std::max(rounding, roundingOf(*scene.mMeshes[mesh], transform));
        }
        for (size_t i = at.node->mNumChildren; i-- > 0;) {
            stack.push_back({at.node->mChildren[i], transform, at.parent, at.hinge});
        }
    }
    FileMesh file = builder.finish();
    file.rounding = rounding;
    return file;
}

// Assimp takes a text STL file that stops early for a whole one.
void checkStlIsWhole(std::string_view bytes, const std::string& path) {
    constexpr size_t header = 84, perTriangle = 50;
    uint32_t triangles = 0;
    if (bytes.size() >= header) {
        std::memcpy(&triangles, &bytes[header - sizeof triangles], sizeof triangles);
    }
    const std::string_view text = trimmed(bytes);
    const std::string_view lastLine = trimmed(text.substr(text.find_last_of("\r\n") + 1));
    if (bytes.size() != header + perTriangle * triangles && !lastLine.starts_with("endsolid")) {
        throw Error(path + ": the file is cut short, or is not STL");
    }
}

} // namespace

FileMesh parseWithAssimp(std::string bytes, const std::string& path) {
    const std::string extension = extensionOf(path);
    if (bytes.starts_with("\xEF\xBB\xBF")) {
        bytes.erase(0, 3);
    }
    if (extension == ".stl") {
        checkStlIsWhole(bytes, path);
    }
    const bool isFbx = extension == ".fbx";
    const auto models = isFbx ? tagFbxModels(bytes, path) : std::vector<FbxModel>();
    Assimp::Importer importer;
    const aiScene* scene = importer.ReadFileFromMemory(
        bytes.data(), bytes.size(), aiProcess_ValidateDataStructure, extension.c_str() + 1);
    if (scene == nullptr || scene->mRootNode == nullptr) {
        throw Error(path + ": cannot be read: " + std::string(trimmed(importer.GetErrorString())));
    }
    FileMesh file = readAssimpNodes(*scene, models, isFbx, path);
    if (isFbx && scene->mMetaData != nullptr) {
        readFbxFrame(*scene->mMetaData, path, file);
    }
    return file;
}

} // namespace earshot::scene
