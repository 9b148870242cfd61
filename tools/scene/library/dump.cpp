#include "scene/library/dump.h"

#include "scene/conventions.h"
#include "scene/library/mesh_folder.h"
#include "scene/scene_file.h"
#include "scene/text.h"
#include "scene/timeline.h"

#include <algorithm>
#include <glm/gtc/quaternion.hpp>
#include <map>
#include <set>
#include <utility>

namespace earshot::scene {
namespace {

// Calls `visit` with the id and definition of each thing of one kind.
template <typename Id, typename Def, typename Visit>
void forEach(const EarshotWorld* world,
             EarshotStatus (*list)(const EarshotWorld*, Id*, uint32_t, uint32_t*),
             EarshotStatus (*init)(Def*, size_t),
             EarshotStatus (*get)(const EarshotWorld*, Id, Def*), Visit visit) {
    uint32_t count = 0;
    check(list(world, nullptr, 0, &count));
    std::vector<Id> ids(count);
    check(list(world, ids.data(), count, &count));
    for (const Id id : ids) {
        Def def;
        init(&def, sizeof def);
        check(get(world, id, &def));
        visit(id.id, def);
    }
}

// A game's labels may be missing, repeated, or hold what a scene or an OBJ file cannot.
class UniqueNames {
public:
    explicit UniqueNames(const char* noun) : noun_(noun) {}

    std::string take(const char* label) {
        std::string wanted = label != nullptr ? label : "";
        std::replace_if(
            wanted.begin(), wanted.end(), [](unsigned char c) { return c < 0x20; }, ' ');
        for (size_t at = wanted.find(" # "); at != std::string::npos; at = wanted.find(" # ")) {
            wanted.erase(at + 2, 1);
        }
        wanted = trimmed(wanted);
        wanted = wanted.empty() ? noun_ : decodeText(wanted, noun_);
        std::string name = wanted;
        for (size_t& repeats = repeats_[wanted]; !taken_.insert(name).second;) {
            name = wanted + " " + std::to_string(++repeats + 1);
        }
        return name;
    }

private:
    std::string noun_;
    std::set<std::string> taken_{"extras"};
    std::map<std::string, size_t> repeats_;
};

Bands bandsFrom(const float* values) {
    Bands bands;
    std::copy_n(values, bands.size(), bands.begin());
    return bands;
}

// An offset that rides one pose, as an offset from another.
Vec3 rebased(Vec3 offset, EarshotPose from, EarshotPose to) {
    const auto vector = [](Vec3 v) { return glm::dvec3(v.x, v.y, v.z); };
    const auto turn = [](EarshotQuat q) { return glm::normalize(glm::dquat(q.w, q.x, q.y, q.z)); };
    const glm::dvec3 place = vector(from.position) + turn(from.rotation) * vector(offset);
    const glm::dvec3 local = glm::conjugate(turn(to.rotation)) * (place - vector(to.position));
    return {local.x, local.y, local.z};
}

class Dumper {
public:
    Dumper(const EarshotWorld* world, const std::string& path)
        : world_(world), toScene_(Conversion::toWorld(world).inverse()), folder_(path) {
        scene_.path = path;
    }

    void dump() {
        addSettings();
        addVolume();
        forEach(world_, earshot_material_list, earshot_material_def_init, earshot_material_get,
                [&](uint64_t id, const auto& def) { add(id, def); });
        forEach(world_, earshot_object_list, earshot_object_def_init, earshot_object_get,
                [&](uint64_t id, const auto& def) { add(id, def); });
        forEach(world_, earshot_environment_list, earshot_environment_def_init,
                earshot_environment_get, [&](uint64_t, const auto& def) { add(def); });
        forEach(world_, earshot_listener_list, earshot_listener_def_init, earshot_listener_get,
                [&](uint64_t, const auto& def) { add(def); });
        forEach(world_, earshot_source_list, earshot_source_def_init, earshot_source_get,
                [&](uint64_t, const auto& def) { add(def); });
        saveScene(scene_, scene_.path);
        folder_.keep();
    }

private:
    // Leaves the scene's default for EARSHOT_DEFAULT. A game may pass FLT_MAX for "no limit".
    void setLength(float& metres, float hostLength) const {
        if (hostLength != EARSHOT_DEFAULT) {
            metres = std::min(toScene_.length(hostLength), 1e9F);
        }
    }

    void setPose(Motion& motion, EarshotPose hostPose) const {
        const EarshotPose pose = toScene_.pose(hostPose);
        const Vec3 turn = degreesFromQuat(pose.rotation);
        // A float quaternion holds no more than this, and it leaves 90 as 90.
        const auto rounded = [](double degrees) { return std::round(degrees * 1e5) / 1e5; };
        motion.position = pose.position;
        motion.rotation = {rounded(turn.x), rounded(turn.y), rounded(turn.z)};
    }

    Shape shapeOf(const EarshotShape& def) const {
        Shape shape{def.kind, {def.min, def.max}, def.center, def.radius, {}, def.bottom, def.top};
        for (size_t i = 0; def.kind == EARSHOT_SHAPE_POLYGON && i < def.point_count; ++i) {
            shape.points.push_back({def.points[2 * i], def.points[2 * i + 1]});
        }
        shape = toScene_.shape(std::move(shape));
        shape.fadeDistance = Shape().fadeDistance;
        setLength(shape.fadeDistance, def.fade_distance);
        return shape;
    }

    void addSettings() {
        const EarshotSettings usual = scene_.settings;
        EarshotSettings& settings = scene_.settings;
        check(earshot_world_get_settings(world_, &settings));
        for (const auto member : settingsLengths) {
            const float hostLength = std::exchange(settings.*member, usual.*member);
            setLength(settings.*member, hostLength);
        }
    }

    void addVolume() {
        EarshotVolume def;
        earshot_volume_init(&def, sizeof def);
        check(earshot_world_get_volume(world_, &def));
        if (def.bounded != 0) {
            scene_.volume.bounds = toScene_.box({def.min, def.max});
        }
        constexpr float usual = 0.2F;
        float size = usual;
        setLength(size, def.voxel_size);
        if (size = std::round(size * 1e6F) / 1e6F; size != usual) {
            scene_.volume.voxelSize = size;
        }
        scene_.volume.memoryBudget = def.memory_budget;
    }

    void add(uint64_t id, const EarshotMaterialDef& def) {
        Material& material = scene_.materials.emplace_back();
        material.name = materialsById_[id] = materialNames_.take(def.name);
        if (def.obstruction != EARSHOT_DEFAULT) {
            material.obstruction = def.obstruction;
        }
        if (def.transmission_loss[0] != EARSHOT_DEFAULT) {
            for (float& loss :
                 material.transmissionLoss.emplace(bandsFrom(def.transmission_loss))) {
                loss = std::min(loss, 1e6F);
            }
        }
        material.absorption = bandsFrom(def.absorption);
        material.scattering = def.scattering;
        if (def.thickness > 0) {
            setLength(material.thickness.emplace(), def.thickness);
        }
        if (def.passable != 0) {
            material.passable = true;
        }
    }

    // Empty for a mesh with no triangles, whose object becomes a box of no size.
    std::string writeMesh(EarshotObject object) {
        EarshotMeshDef def;
        earshot_mesh_def_init(&def, sizeof def);
        check(earshot_object_get_mesh(world_, object, &def));
        Mesh mesh;
        mesh.vertices.assign(def.vertices, def.vertices + size_t{3} * def.vertex_count);
        toScene_.vertices(mesh.vertices);
        mesh.indices.assign(def.indices, def.indices + size_t{3} * def.triangle_count);
        for (size_t i = 0; toScene_.mirrors() && i < mesh.indices.size(); i += 3) {
            std::swap(mesh.indices[i + 1], mesh.indices[i + 2]);
        }
        mesh.faceMaterials.resize(def.triangle_count);
        if (def.face_materials != nullptr) {
            std::copy_n(def.face_materials, def.triangle_count, mesh.faceMaterials.begin());
        }
        mesh.materials.resize(std::max(def.material_count, 1U));
        for (size_t i = 0; i < def.material_count; ++i) {
            mesh.materials[i] = materialsById_[def.materials[i].id];
        }
        return mesh.indices.empty() ? "" : folder_.write(mesh);
    }

    void add(uint64_t id, const EarshotObjectDef& def) {
        Object& object = scene_.objects.emplace_back();
        object.name = objectsById_[id] = objectNames_.take(def.name);
        if (!meshesById_.contains(def.mesh.id)) {
            meshesById_[def.mesh.id] = writeMesh({id});
        }
        object.mesh = meshesById_[def.mesh.id];
        object.frame.metresPerUnit = 1;
        object.material = materialsById_[def.material.id];
        if (def.obstruction != EARSHOT_DEFAULT) {
            object.obstruction = def.obstruction;
        }
        setPose(object, def.pose);
        object.scale = toScene_.scale(def.scale);
        object.layer = def.layer;
        object.door = def.door != 0;
        object.openness = def.openness;
        object.raysOnly = def.rays_only != 0;
        object.enabled = def.enabled != 0;
    }

    void add(const EarshotEnvironmentDef& def) {
        scene_.environments.push_back({environmentNames_.take(def.name),
                                       shapeOf(*def.shape),
                                       def.decay_time,
                                       def.priority,
                                       {}});
    }

    void add(const EarshotListenerDef& def) {
        Listener& listener = scene_.listeners.emplace_back();
        listener.name = listenerNames_.take(def.name);
        setPose(listener, def.pose);
        if (def.third_person != 0) {
            setPose(listener.camera.emplace(), def.camera);
        }
    }

    void setAttenuation(Source& source, const EarshotAttenuation& def) const {
        Attenuation& attenuation = source.attenuation;
        attenuation.model = def.model;
        if (def.model == EARSHOT_MODEL_CURVE) {
            for (size_t i = 0; i < def.point_count; ++i) {
                attenuation.points.push_back(def.points[i]);
                setLength(attenuation.points.back().distance, def.points[i].distance);
            }
        } else if (def.model != EARSHOT_MODEL_NONE) {
            attenuation.beyondMax = def.beyond_max;
            setLength(attenuation.minDistance, def.min_distance);
            setLength(attenuation.maxDistance, def.max_distance);
            attenuation.rolloff = def.rolloff;
        }
        source.cone = {def.cone_inner, def.cone_outer, def.cone_outer_gain};
    }

    void setOcclusion(Occlusion& occlusion, const EarshotSourceDef& def) {
        occlusion.mode = def.occlusion_mode;
        occlusion.layers = def.layers;
        occlusion.maxHits = def.max_hits;
        occlusion.sensitivity = def.sensitivity;
        occlusion.anchor = objectsById_[def.anchor.id];
        for (size_t i = 0; i < def.ignore_count; ++i) {
            occlusion.ignore.push_back(objectsById_[def.ignore[i].id]);
        }
        // A scene's probes ride an object or their source, so those on a bare pose change carrier.
        const bool onBarePose = def.anchored != 0 && def.anchor.id == 0;
        for (size_t i = 0; i < def.probe_count; ++i) {
            occlusion.probes.push_back(toScene_.point(
                onBarePose ? rebased(def.probes[i], def.anchor_pose, def.pose) : def.probes[i]));
        }
    }

    void add(const EarshotSourceDef& def) {
        Source& source = scene_.sources.emplace_back();
        source.name = sourceNames_.take(def.name);
        setPose(source, def.pose);
        source.playing = def.playing != 0;
        source.gain = def.gain;
        source.wetGain = def.wet_gain;
        source.priority = def.priority;
        setLength(source.radius, def.radius);
        source.diffractionScale = def.diffraction_scale;
        source.outdoors = def.outdoors != 0;
        source.pathing = def.pathing != 0;
        source.reflections = def.reflections != 0;
        if (def.attenuation != nullptr) {
            setAttenuation(source, *def.attenuation);
        }
        setOcclusion(source.occlusion, def);
        if (def.area != nullptr) {
            source.area = shapeOf(*def.area);
        }
    }

    const EarshotWorld* world_;
    Conversion toScene_;
    MeshFolder folder_;
    Scene scene_;
    UniqueNames materialNames_{"material"}, objectNames_{"object"},
        environmentNames_{"environment"};
    UniqueNames listenerNames_{"listener"}, sourceNames_{"source"};
    // Names and paths; the id 0 has an empty one.
    std::map<uint64_t, std::string> materialsById_, objectsById_, meshesById_;
};

} // namespace

void dumpWorld(const EarshotWorld* world, const std::string& path) { Dumper(world, path).dump(); }

} // namespace earshot::scene
