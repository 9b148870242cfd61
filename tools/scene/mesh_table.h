#pragma once

#include "scene/conventions.h"
#include "scene/error.h"
#include "scene/files.h"
#include "scene/material_table.h"
#include "scene/mesh_file.h"

#include <set>

namespace earshot::scene {

// The meshes of a scene's objects in a world. Objects with the same box, or the same part of a
// file, share one. A file is read once for all its parts, and again only for a new part or when it
// has changed.
class MeshTable {
public:
    MeshTable(EarshotWorld* world, Conversion conversion, Warn warn)
        : world_(world), conversion_(conversion), warn_(std::move(warn)) {}

    // Says which version of a file is wanted. The file is read when that changes.
    std::function<std::string(const std::string& path)> stampOf = fileStamp;

    struct Loaded {
        EarshotMesh id;
        std::shared_ptr<const Mesh> mesh; // null for a box
    };
    // One for each of the scene's objects.
    std::vector<Loaded> load(const Scene& scene, const MaterialTable& materials);
    // Destroys those that the last `load` did not return.
    void dropUnused();
    // Destroys them all. Objects keep the meshes that they use.
    void clear();

private:
    struct Entry {
        EarshotMesh id{};
        size_t triangles = 0;
        std::shared_ptr<const Mesh> mesh;
        std::vector<EarshotMaterial> materials;
        bool used = false;
    };

    Entry& boxEntry(const Box& box);
    // `file` is read if it is needed and is still empty.
    Entry& fileEntry(const std::string& path, const std::string& fileKey, const Object& object,
                     const MaterialTable& materials, std::optional<MeshFile>& file);
    EarshotMesh create(const Mesh& mesh, const std::vector<EarshotMaterial>& materials) const;
    void warnOfUnmatched(const Entry& entry, const std::string& path, const Object& object) const;
    void warnOfIdlePatterns(const Scene& scene);

    EarshotWorld* world_;
    Conversion conversion_;
    Warn warn_;
    std::map<std::string, Entry> entries_;
    std::set<std::string> idlePatterns_; // those that have been warned of
};

} // namespace earshot::scene
