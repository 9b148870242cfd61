#include "scene/library/dump.h"

#include "scene/library/describer.h"
#include "scene/library/mesh_folder.h"
#include "scene/scene_file.h"

namespace earshot::scene {
namespace {

class Dumper {
public:
    Dumper(const EarshotWorld* world, const std::string& path)
        : world_(world), describer_(world), folder_(path) {
        scene_.path = path;
    }

    void dump() {
        check(earshot_world_get_settings(world_, &scene_.settings));
        scene_.settings = describer_.describe(scene_.settings);
        EarshotVolume volume;
        earshot_volume_init(&volume, sizeof volume);
        check(earshot_world_get_volume(world_, &volume));
        scene_.volume = describer_.describe(volume);
        addAll(Subject::Material, scene_.materials, earshot_material_list,
               earshot_material_def_init, earshot_material_get);
        addAll(Subject::Object, scene_.objects, earshot_object_list, earshot_object_def_init,
               earshot_object_get);
        addAll(Subject::Environment, scene_.environments, earshot_environment_list,
               earshot_environment_def_init, earshot_environment_get);
        addAll(Subject::Listener, scene_.listeners, earshot_listener_list,
               earshot_listener_def_init, earshot_listener_get);
        addAll(Subject::Source, scene_.sources, earshot_source_list, earshot_source_def_init,
               earshot_source_get);
        saveScene(scene_, scene_.path);
        folder_.keep();
    }

private:
    template <typename Entry, typename Id, typename Def>
    void addAll(Subject subject, std::vector<Entry>& entries,
                EarshotStatus (*list)(const EarshotWorld*, Id*, uint32_t, uint32_t*),
                EarshotStatus (*init)(Def*, size_t),
                EarshotStatus (*get)(const EarshotWorld*, Id, Def*)) {
        uint32_t count = 0;
        check(list(world_, nullptr, 0, &count));
        std::vector<Id> ids(count);
        check(list(world_, ids.data(), count, &count));
        for (const Id id : ids) {
            Def def;
            init(&def, sizeof def);
            check(get(world_, id, &def));
            Entry& entry = entries.emplace_back(describer_.describe(def));
            entry.name = describer_.takeName(subject, id.id, def.name);
            if constexpr (std::is_same_v<Entry, Object>) {
                entry.mesh = meshFileOf(id, def.mesh);
            }
        }
    }

    const std::string& meshFileOf(EarshotObject object, EarshotMesh mesh) {
        const auto [file, isNew] = meshFiles_.try_emplace(mesh.id);
        if (isNew) {
            EarshotMeshDef def;
            earshot_mesh_def_init(&def, sizeof def);
            check(earshot_object_get_mesh(world_, object, &def));
            file->second = folder_.write(describer_.describe(def, describer_.toScene()));
        }
        return file->second;
    }

    const EarshotWorld* world_;
    Describer describer_;
    MeshFolder folder_;
    Scene scene_;
    std::map<uint64_t, std::string> meshFiles_;
};

} // namespace

void dumpWorld(const EarshotWorld* world, const std::string& path) { Dumper(world, path).dump(); }

} // namespace earshot::scene
