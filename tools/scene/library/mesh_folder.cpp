#include "scene/library/mesh_folder.h"

#include "scene/files.h"
#include "scene/output_file.h"
#include "scene/text.h"

#include <cmath>
#include <filesystem>

namespace earshot::scene {
namespace {

std::string objText(const Mesh& mesh) {
    std::string text;
    for (size_t i = 0; i < mesh.vertices.size(); ++i) {
        // Write a large value in full. The reader parses doubles, so a float's shortest text would
        // come back as a slightly different number.
        const float value = mesh.vertices[i];
        text.append(i % 3 == 0 ? "v " : "")
            .append(std::abs(value) < 4096 ? numberText(value) : numberText(double{value})) +=
            i % 3 == 2 ? '\n' : ' ';
    }
    std::string_view current;
    for (size_t face = 0; face < mesh.faceMaterials.size(); ++face) {
        if (const std::string& name = mesh.materials[mesh.faceMaterials[face]]; name != current) {
            text.append("usemtl ").append(name) += '\n';
            current = name;
        }
        text += 'f';
        for (size_t corner = 0; corner < 3; ++corner) {
            text.append(" ").append(std::to_string(mesh.indices[3 * face + corner] + 1));
        }
        text += '\n';
    }
    return text;
}

} // namespace

MeshFolder::MeshFolder(const std::string& scenePath)
    : name_(stemOf(scenePath) + "_meshes"),
      path_((std::filesystem::path(scenePath).parent_path() / name_).string()) {}

MeshFolder::~MeshFolder() {
    for (std::error_code ignored; !made_.empty(); made_.pop_back()) {
        std::filesystem::remove(made_.back(), ignored);
    }
}

std::string MeshFolder::write(const Mesh& mesh) {
    return mesh.indices.empty() ? "" : write(objText(mesh), ".obj");
}

std::string MeshFolder::write(const std::string& text, const char* extension) {
    std::error_code error;
    if (std::filesystem::create_directory(path_, error)) {
        made_.push_back(path_);
    } else if (error) {
        throw Error(path_ + ": the folder cannot be made: " + error.message());
    }
    const std::string file = "/" + std::to_string(std::hash<std::string>()(text)) + extension;
    const std::string path = path_ + file;
    if (!fileExists(path)) {
        made_.push_back(path);
    } else if (readFile(path, SIZE_MAX) == text) {
        return name_ + file;
    }
    OutputFile output(path);
    output.write(text);
    output.commit();
    return name_ + file;
}

} // namespace earshot::scene
