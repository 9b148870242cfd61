#pragma once

#include "scene/mesh_file.h"

namespace earshot::scene {

// The folder of OBJ files beside a dumped scene.
class MeshFolder {
public:
    explicit MeshFolder(const std::string& scenePath);
    // Removes what it made, unless it was kept.
    ~MeshFolder();
    MeshFolder(const MeshFolder&) = delete;
    MeshFolder& operator=(const MeshFolder&) = delete;

    // Returns the file's path as the scene names it. Equal meshes share a file.
    std::string write(const Mesh& mesh);
    void keep() { made_.clear(); }

private:
    std::string name_, path_;
    std::vector<std::string> made_;
};

} // namespace earshot::scene
