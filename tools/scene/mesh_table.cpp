#include "scene/mesh_table.h"

#include "scene/files.h"
#include "scene/input_limits.h"
#include "scene/pattern.h"
#include "scene/scene_file.h"
#include "scene/text.h"

#include <algorithm>
#include <cmath>

namespace earshot::scene {
namespace {

std::string keyOf(const MeshPart& part) {
    std::string key = part.pivotAtNode ? "\nnode" : "\n";
    if (part.pivot) {
        key.append(reinterpret_cast<const char*>(&*part.pivot), sizeof(Vec3));
    }
    for (const auto* patterns : {&part.nodes, &part.excludeNodes}) {
        key += '\n';
        for (const std::string& pattern : *patterns) {
            key += jsonString(pattern);
        }
    }
    return key;
}

} // namespace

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
        if (entry.materials[i].id == 0 && !entry.mesh->materials[i].empty()) {
            unmatched.push_back(entry.mesh->materials[i]);
        }
    }
    if (warn_ && !unmatched.empty() && !object.obstruction) {
        warn_(path + ": faces " +
              (object.material.empty() ? "are opaque" : "take " + inQuotes(object.material)) +
              " where the scene does not define their material: " + listOf(unmatched));
    }
}

void MeshTable::warnOfIdlePatterns(const Scene& scene) {
    const auto hasPatterns = [](const Material& material) { return !material.match.empty(); };
    if (!warn_ || std::none_of(scene.materials.begin(), scene.materials.end(), hasPatterns)) {
        return;
    }
    std::set<std::string> names;
    for (const auto& [key, entry] : entries_) {
        for (size_t i = 0; entry.used && i < entry.materials.size(); ++i) {
            names.insert(folded(entry.mesh->materials[i]));
        }
    }
    names.erase("");
    for (const Material& material : scene.materials) {
        for (const std::string& pattern : material.match) {
            const std::string lower = folded(pattern);
            const auto fits = [&](const std::string& name) { return fitsPattern(name, lower); };
            if (std::none_of(names.begin(), names.end(), fits) &&
                idlePatterns_.insert(pattern).second) {
                warn_(scene.path + ": materials." + material.name +
                      ".match: no mesh has a material that matches " + inQuotes(pattern) +
                      (names.empty() ? "" : suggestion(pattern, {names.begin(), names.end()})));
            }
        }
    }
}

EarshotMesh MeshTable::create(const Mesh& mesh,
                              const std::vector<EarshotMaterial>& materials) const {
    std::vector<float> vertices = mesh.vertices;
    conversion_.vertices(vertices);
    EarshotMeshDef def;
    earshot_mesh_def_init(&def, sizeof def);
    def.vertex_count = static_cast<uint32_t>(vertices.size() / 3);
    def.triangle_count = static_cast<uint32_t>(mesh.faceMaterials.size());
    def.flip_faces = conversion_.mirrors() ? 1 : 0;
    def.material_count = static_cast<uint32_t>(materials.size());
    def.vertices = vertices.data();
    def.indices = mesh.indices.data();
    def.face_materials = mesh.faceMaterials.data();
    def.materials = materials.data();
    EarshotMesh id{};
    check(earshot_mesh_create(world_, &def, &id));
    return id;
}

MeshTable::Entry& MeshTable::fileEntry(const std::string& path, const std::string& fileKey,
                                       const Object& object, const MaterialTable& materials,
                                       std::optional<MeshFile>& file) {
    Entry& entry = entries_[fileKey + keyOf(object.part)];
    if (entry.used) {
        return entry;
    }
    if (!entry.mesh) {
        if (!file) {
            file.emplace(path, object.frame);
            // A mesh that is scaled down this much has already had its units corrected, so do not
            // warn.
            file->warnOfSize(std::abs(object.scale.x) < 0.1 ? Warn() : warn_);
        }
        entry.mesh = std::make_shared<const Mesh>(file->take(object.part, warn_));
        entry.triangles = entry.mesh->faceMaterials.size();
    }
    std::vector<EarshotMaterial> wanted;
    for (const std::string& name : entry.mesh->materials) {
        wanted.push_back(materials.forFaces(name));
    }
    if (std::ranges::equal(wanted, entry.materials, {}, &EarshotMaterial::id,
                           &EarshotMaterial::id)) {
        return entry;
    }
    const EarshotMesh fresh = within(path, [&] { return create(*entry.mesh, wanted); });
    if (entry.id.id != 0) {
        earshot_mesh_destroy(world_, entry.id);
    }
    entry.id = fresh;
    entry.materials = std::move(wanted);
    warnOfUnmatched(entry, path, object);
    return entry;
}

std::vector<MeshTable::Loaded> MeshTable::load(const Scene& scene, const MaterialTable& materials) {
    for (auto& [key, entry] : entries_) {
        entry.used = false;
    }
    // Each file is held from the first object that needs it to the last.
    struct OpenFile {
        size_t usersLeft = 0;
        std::optional<MeshFile> file;
    };
    std::map<std::string, OpenFile> files;
    const auto readingOf = [](const Object& object) {
        return "\n" + numberText(object.frame.metresPerUnit.value_or(0)) + "\n" +
               std::to_string(object.frame.upAxis.value_or(-1));
    };
    for (const Object& object : scene.objects) {
        ++files[object.mesh + readingOf(object)].usersLeft;
    }
    const auto entryOf = [&](const Object& object) -> Entry& {
        if (object.mesh.empty()) {
            return boxEntry(object.box);
        }
        const std::string path = resolvePath(scene, object.mesh), reading = readingOf(object);
        OpenFile& open = files.at(object.mesh + reading);
        Entry& entry =
            fileEntry(path, path + "\n" + stampOf(path) + reading, object, materials, open.file);
        if (--open.usersLeft == 0) {
            open.file.reset();
        }
        return entry;
    };

    std::vector<Loaded> meshes;
    size_t triangles = 0;
    for (const Object& object : scene.objects) {
        within("objects[" + std::to_string(meshes.size()) +
                   (object.mesh.empty() ? "].box" : "].mesh"),
               [&] {
                   Entry& entry = entryOf(object);
                   // A recording's objects come and go, so each of their meshes counts once.
                   triangles += entry.used && object.recorded.life ? 0 : entry.triangles;
                   entry.used = true;
                   meshes.push_back({entry.id, entry.mesh});
                   if (triangles > limits::sceneTriangles) {
                       throw Error("the scene is over the limit of " +
                                   std::to_string(limits::sceneTriangles) + " triangles");
                   }
               });
    }
    warnOfIdlePatterns(scene);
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
