#pragma once

#include "scene/conventions.h"
#include "scene/error.h"
#include "scene/material_table.h"

namespace earshot::scene {

// The meshes of a scene's objects in a world. Objects with the same file or box share one, and a
// file is read again only when it, or what its materials' names mean, has changed.
class MeshTable {
public:
    MeshTable(EarshotWorld* world, Conversion conversion, Warn warn)
        : world_(world), conversion_(conversion), warn_(std::move(warn)) {}

    // One for each of the scene's objects.
    std::vector<EarshotMesh> load(const Scene& scene, const MaterialTable& materials);
    // Destroys those that the last `load` did not return.
    void dropUnused();
    // Destroys them all. Objects keep the meshes that they use.
    void clear();

private:
    struct Entry {
        EarshotMesh id{};
        size_t triangles = 0;
        std::vector<std::string> materialNames;
        std::vector<EarshotMaterial> materials;
        bool used = false;
    };

    Entry& boxEntry(const Box& box);
    Entry& fileEntry(const Scene& scene, const Object& object, const MaterialTable& materials);
    void warnOfUnmatched(const Entry& entry, const std::string& path, const Object& object) const;

    EarshotWorld* world_;
    Conversion conversion_;
    Warn warn_;
    std::map<std::string, Entry> entries_;
};

} // namespace earshot::scene
