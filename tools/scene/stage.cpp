#include "scene/stage.h"

#include "scene/text.h"
#include "scene/timeline.h"

#include <cstring>
#include <glm/gtc/quaternion.hpp>

namespace earshot::scene {
namespace {

// The API's calls for one kind of thing, and its list's key.
template <typename Id, typename Def> struct Kind {
    const char* key;
    EarshotStatus (*init)(Def*, size_t);
    EarshotStatus (*create)(EarshotWorld*, const Def*, Id*);
    EarshotStatus (*set)(EarshotWorld*, Id, const Def*);
    EarshotStatus (*destroy)(EarshotWorld*, Id);

    void shrink(EarshotWorld* world, std::vector<Id>& ids, size_t count) const {
        for (; ids.size() > count; ids.pop_back()) {
            destroy(world, ids.back());
        }
    }

    // `fill` completes an entry's definition. What that points to must last until the next call.
    template <typename Entry, typename Fill>
    void apply(EarshotWorld* world, std::vector<Id>& ids, const std::vector<Entry>& entries,
               Fill fill) const {
        shrink(world, ids, entries.size());
        ids.reserve(entries.size());
        for (size_t i = 0; i < entries.size(); ++i) {
            within(key + ("[" + std::to_string(i) + "]"), [&] {
                Def def;
                init(&def, sizeof def);
                def.name = entries[i].name.c_str();
                fill(entries[i], i, def);
                if (i < ids.size()) {
                    check(set(world, ids[i], &def));
                } else {
                    Id id{};
                    check(create(world, &def, &id));
                    ids.push_back(id);
                }
            });
        }
    }
};

constexpr Kind<EarshotObject, EarshotObjectDef> objectKind{
    "objects", earshot_object_def_init, earshot_object_create, earshot_object_set,
    earshot_object_destroy};
constexpr Kind<EarshotEnvironment, EarshotEnvironmentDef> environmentKind{
    "environments", earshot_environment_def_init, earshot_environment_create,
    earshot_environment_set, earshot_environment_destroy};
constexpr Kind<EarshotListener, EarshotListenerDef> listenerKind{
    "listeners", earshot_listener_def_init, earshot_listener_create, earshot_listener_set,
    earshot_listener_destroy};
constexpr Kind<EarshotSource, EarshotSourceDef> sourceKind{
    "sources", earshot_source_def_init, earshot_source_create, earshot_source_set,
    earshot_source_destroy};

// A shape in the API's form, with the points that it needs.
class ShapeDef {
public:
    const EarshotShape* of(const Shape& shape) {
        points_.clear();
        for (const auto& point : shape.points) {
            points_.insert(points_.end(), point.begin(), point.end());
        }
        earshot_shape_init(&def_, sizeof def_);
        def_.kind = shape.kind;
        def_.min = shape.box.min;
        def_.max = shape.box.max;
        def_.center = shape.center;
        def_.radius = shape.radius;
        def_.bottom = shape.bottom;
        def_.top = shape.top;
        def_.fade_distance = shape.fadeDistance;
        def_.point_count = static_cast<uint32_t>(shape.points.size());
        def_.points = points_.data();
        return &def_;
    }

private:
    EarshotShape def_{};
    std::vector<double> points_;
};

class ObjectNames {
public:
    ObjectNames(const std::vector<Object>& objects, const std::vector<EarshotObject>& ids) {
        for (size_t i = 0; i < objects.size(); ++i) {
            if (!objects[i].name.empty()) {
                ids_[objects[i].name].push_back(ids[i]);
                indices_.emplace(objects[i].name, i);
            }
        }
    }

    // Every object of that name.
    const std::vector<EarshotObject>& find(const std::string& name, const char* key) const {
        if (const auto found = ids_.find(name); found != ids_.end()) {
            return found->second;
        }
        std::vector<std::string_view> known;
        for (const auto& [each, ids] : ids_) {
            known.push_back(each);
        }
        throw Error(key + (": no object is named " + inQuotes(name)) + suggestion(name, known));
    }

    // Of the first object of a name that `find` knows.
    size_t indexOf(const std::string& name) const { return indices_.at(name); }

private:
    std::map<std::string_view, std::vector<EarshotObject>> ids_;
    std::map<std::string_view, size_t> indices_;
};

glm::dvec3 scaledPoint(Vec3 point, Vec3 scale) {
    return {point.x * scale.x, point.y * scale.y, point.z * scale.z};
}

} // namespace

Stage::Stage(EarshotWorld* world, Warn warn)
    : world_(world), conversion_(Conversion::toWorld(world)),
      materials_(world, conversion_.length(1), warn), meshes_(world, conversion_, std::move(warn)) {
}

EarshotPose Stage::meshPose(size_t object, Vec3 scale, EarshotPose pose) const {
    if (const Mesh* mesh = meshOf(object)) {
        const EarshotQuat q = pose.rotation;
        const glm::dvec3 pivot = scaledPoint(mesh->pivot, scale);
        const glm::dvec3 shift = pivot + glm::normalize(glm::dquat(q.w, q.x, q.y, q.z)) *
                                             (scaledPoint(mesh->origin, scale) - pivot);
        const Vec3 at = pose.position;
        pose.position = {at.x + shift.x, at.y + shift.y, at.z + shift.z};
    }
    return pose;
}

void Stage::applyObjects(const Scene& scene, double time) {
    // Before the meshes, so that a misspelt name is refused at once.
    std::vector<EarshotMaterial> materials;
    for (const Object& object : scene.objects) {
        materials.push_back(within("objects[" + std::to_string(materials.size()) + "].material",
                                   [&] { return materials_.forObject(object.material); }));
    }
    loaded_ = meshes_.load(scene, materials_);
    objectKind.apply(world_, objects_, scene.objects,
                     [&](const Object& object, size_t index, EarshotObjectDef& def) {
                         def.layer = object.layer;
                         def.mesh = loaded_[index].id;
                         def.material = materials[index];
                         def.pose =
                             conversion_.pose(meshPose(index, object.scale, poseAt(object, time)));
                         def.scale = conversion_.scale(object.scale);
                         def.obstruction = object.obstruction.value_or(EARSHOT_DEFAULT);
                         def.openness = opennessAt(object, time);
                         def.door = object.door ? 1 : 0;
                         def.rays_only = object.raysOnly ? 1 : 0;
                         def.enabled = enabledAt(object, time) ? 1 : 0;
                     });
}

void Stage::applyEnvironments(const Scene& scene) {
    ShapeDef shape;
    environmentKind.apply(world_, environments_, scene.environments,
                          [&](const Environment& environment, size_t, EarshotEnvironmentDef& def) {
                              def.decay_time = environment.decayTime;
                              def.priority = environment.priority;
                              def.shape = shape.of(conversion_.shape(environment.shape));
                          });
}

void Stage::applyListeners(const Scene& scene, double time) {
    listenerKind.apply(world_, listeners_, scene.listeners,
                       [&](const Listener& listener, size_t, EarshotListenerDef& def) {
                           def.pose = conversion_.pose(poseAt(listener, time));
                           if (listener.camera) {
                               def.third_person = 1;
                               def.camera = conversion_.pose(poseAt(*listener.camera, time));
                           }
                       });
}

void Stage::applySources(const Scene& scene, double time) {
    const ObjectNames names(scene.objects, objects_);
    EarshotAttenuation attenuation;
    ShapeDef area;
    std::vector<EarshotCurvePoint> curve;
    std::vector<Vec3> probes;
    std::vector<EarshotObject> ignored;
    sourceKind.apply(
        world_, sources_, scene.sources, [&](const Source& source, size_t, EarshotSourceDef& def) {
            def.playing = playingAt(source, time) ? 1 : 0;
            def.pose = conversion_.pose(poseAt(source, time));
            def.gain = source.gain;
            def.wet_gain = source.wetGain;
            def.priority = source.priority;
            def.radius = conversion_.length(source.radius);
            def.diffraction_scale = source.diffractionScale;
            def.outdoors = source.area && source.outdoors ? 1 : 0;
            def.pathing = source.pathing ? 1 : 0;
            def.reflections = source.reflections ? 1 : 0;
            def.area = source.area ? area.of(conversion_.shape(*source.area)) : nullptr;

            attenuation = attenuationOf(source);
            attenuation.min_distance = conversion_.length(attenuation.min_distance);
            attenuation.max_distance = conversion_.length(attenuation.max_distance);
            curve = source.attenuation.points;
            for (EarshotCurvePoint& point : curve) {
                point.distance = conversion_.length(point.distance);
            }
            attenuation.points = curve.data();
            def.attenuation = &attenuation;

            const Occlusion& occlusion = source.occlusion;
            def.occlusion_mode = occlusion.mode;
            def.layers = occlusion.layers;
            def.max_hits = occlusion.maxHits;
            def.sensitivity = occlusion.sensitivity;
            ignored.clear();
            for (const std::string& name : occlusion.ignore) {
                const auto& ids = names.find(name, "occlusion.ignore");
                ignored.insert(ignored.end(), ids.begin(), ids.end());
            }
            def.ignore_count = static_cast<uint32_t>(ignored.size());
            def.ignore = ignored.data();
            // Probes are measured from the origin of their anchor's file, not of its mesh.
            glm::dvec3 shift(0);
            if (!occlusion.anchor.empty()) {
                const auto& ids = names.find(occlusion.anchor, "occlusion.anchor");
                if (ids.size() > 1) {
                    throw Error("occlusion.anchor: several objects are named " +
                                inQuotes(occlusion.anchor));
                }
                def.anchor = ids[0];
                const size_t anchor = names.indexOf(occlusion.anchor);
                if (const Mesh* mesh = meshOf(anchor)) {
                    shift = scaledPoint(mesh->origin, scene.objects[anchor].scale);
                }
            }
            probes.clear();
            for (const Vec3 probe : occlusion.probes) {
                probes.push_back(
                    conversion_.point({probe.x - shift.x, probe.y - shift.y, probe.z - shift.z}));
            }
            def.probe_count = static_cast<uint32_t>(probes.size());
            def.probes = probes.data();
        });
}

void Stage::applyVolume(const Volume& volume) {
    EarshotVolume def;
    earshot_volume_init(&def, sizeof def);
    if (volume.bounds) {
        const Box box = conversion_.box(*volume.bounds);
        def.bounded = 1;
        def.min = box.min;
        def.max = box.max;
    }
    def.voxel_size = conversion_.length(volume.voxelSize.value_or(EARSHOT_DEFAULT));
    def.memory_budget = volume.memoryBudget;
    if (!volume_ || std::memcmp(&def, &*volume_, sizeof def) != 0) {
        check(earshot_world_set_volume(world_, &def), "volume");
        volume_ = def;
    }
}

void Stage::apply(const Scene& scene, double time) {
    within(scene.path.empty() ? "the scene" : scene.path, [&] {
        materials_.define(scene);
        applyObjects(scene, time);
        applyEnvironments(scene);
        applyListeners(scene, time);
        applySources(scene, time);
        applyVolume(scene.volume);
        const EarshotSettings settings = conversion_.settings(scene.settings);
        check(earshot_world_set_settings(world_, &settings), "settings");
    });
    meshes_.dropUnused();
    materials_.dropUnused();
}

void Stage::clear() {
    sourceKind.shrink(world_, sources_, 0);
    listenerKind.shrink(world_, listeners_, 0);
    environmentKind.shrink(world_, environments_, 0);
    objectKind.shrink(world_, objects_, 0);
    loaded_.clear();
    meshes_.clear();
    materials_.clear();
}

} // namespace earshot::scene
