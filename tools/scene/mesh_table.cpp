#include "scene/mesh_table.h"

#include "scene/files.h"
#include "scene/input_limits.h"
#include "scene/mesh_file.h"
#include "scene/scene_file.h"
#include "scene/text.h"

#include <cmath>

namespace earshot::scene {

MeshTable::Entry& MeshTable::boxEntry(const Box& box) {
    Entry& entry = entries_[std::string(reinterpret_cast<const char*>(&box), sizeof box)];
    if (entry.id.id == 0) {
        const Box converted = conversion_.box(box);
        check(earshot_mesh_create_box(world_, converted.min, converted.max, &entry.id));
        entry.triangles = 12;
    }
    return entry;
}

void MeshTable::warnOfUnmatched(const Entry& entry, const std::string& path,
                                const Object& object) const {
    std::vector<std::string_view> unmatched;
    for (size_t i = 0; i < entry.materials.size(); ++i) {
        if (entry.materials[i].id == 0 && !entry.materialNames[i].empty()) {
            unmatched.push_back(entry.materialNames[i]);
        }
    }
    if (warn_ && !unmatched.empty() && !object.obstruction) {
        warn_(path + ": faces " +
              (object.material.empty() ? "are opaque" : "take " + inQuotes(object.material)) +
              " where the scene does not define their material: " + listOf(unmatched));
    }
}

MeshTable::Entry& MeshTable::fileEntry(const Scene& scene, const Object& object,
                                       const MaterialTable& materials) {
    const std::string path = resolvePath(scene, object.mesh);
    Entry& entry = entries_[path + "\n" + fileStamp(path) + "\n" +
                            numberText(object.frame.metresPerUnit.value_or(0)) + "\n" +
                            std::to_string(object.frame.upAxis.value_or(-1))];
    bool current = entry.id.id != 0;
    for (size_t i = 0; current && !entry.used && i < entry.materials.size(); ++i) {
        current = materials.forFaces(entry.materialNames[i]).id == entry.materials[i].id;
    }
    if (current) {
        return entry;
    }

    // Whoever shrinks a mesh that much has already seen its units.
    const bool shrunk = std::abs(object.scale.x) < 0.1;
    Mesh mesh = loadMesh(path, object.frame, shrunk ? Warn() : warn_);
    conversion_.vertices(mesh.vertices);
    Entry fresh;
    fresh.triangles = mesh.faceMaterials.size();
    fresh.materialNames = std::move(mesh.materials);
    for (const std::string& name : fresh.materialNames) {
        fresh.materials.push_back(materials.forFaces(name));
    }
    EarshotMeshDef def;
    earshot_mesh_def_init(&def, sizeof def);
    def.vertex_count = static_cast<uint32_t>(mesh.vertices.size() / 3);
    def.triangle_count = static_cast<uint32_t>(fresh.triangles);
    def.flip_faces = conversion_.mirrors() ? 1 : 0;
    def.material_count = static_cast<uint32_t>(fresh.materials.size());
    def.vertices = mesh.vertices.data();
    def.indices = mesh.indices.data();
    def.face_materials = mesh.faceMaterials.data();
    def.materials = fresh.materials.data();
    check(earshot_mesh_create(world_, &def, &fresh.id), path);
    if (entry.id.id != 0) {
        earshot_mesh_destroy(world_, entry.id);
    }
    entry = std::move(fresh);
    warnOfUnmatched(entry, path, object);
    return entry;
}

std::vector<EarshotMesh> MeshTable::load(const Scene& scene, const MaterialTable& materials) {
    for (auto& [key, entry] : entries_) {
        entry.used = false;
    }
    std::vector<EarshotMesh> meshes;
    size_t triangles = 0;
    for (const Object& object : scene.objects) {
        within("objects[" + std::to_string(meshes.size()) +
                   (object.mesh.empty() ? "].box" : "].mesh"),
               [&] {
                   Entry& entry = object.mesh.empty() ? boxEntry(object.box)
                                                      : fileEntry(scene, object, materials);
                   entry.used = true;
                   meshes.push_back(entry.id);
                   triangles += entry.triangles;
                   if (triangles > limits::sceneTriangles) {
                       throw Error("the scene is over the limit of " +
                                   std::to_string(limits::sceneTriangles) + " triangles");
                   }
               });
    }
    return meshes;
}

void MeshTable::dropUnused() {
    std::erase_if(entries_, [&](const auto& keyed) {
        if (!keyed.second.used && keyed.second.id.id != 0) {
            earshot_mesh_destroy(world_, keyed.second.id);
        }
        return !keyed.second.used;
    });
}

void MeshTable::clear() {
    for (auto& [key, entry] : entries_) {
        entry.used = false;
    }
    dropUnused();
}

} // namespace earshot::scene
