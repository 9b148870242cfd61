#pragma once

#include "scene/mesh_file.h"

namespace earshot::scene {

// The folder beside a dumped or recorded scene. Its files are named by their content.
class MeshFolder {
public:
    explicit MeshFolder(const std::string& scenePath);
    // Removes what it made, unless it was kept.
    ~MeshFolder();
    MeshFolder(const MeshFolder&) = delete;
    MeshFolder& operator=(const MeshFolder&) = delete;

    // Each returns the file's path as the scene names it. That is empty for a mesh with no
    // triangles, whose object becomes a box of no size.
    std::string write(const Mesh& mesh);
    std::string write(const std::string& text, const char* extension);
    void keep() { made_.clear(); }

private:
    std::string name_, path_;
    std::vector<std::string> made_;
};

} // namespace earshot::scene
