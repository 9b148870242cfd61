#include "scene/stage.h"

#include "scene/format.h"
#include "scene/text.h"
#include "scene/timeline.h"

#include <cstring>
#include <glm/gtc/quaternion.hpp>
#include <utility>

namespace earshot::scene {
namespace {

// The API's calls for one kind of thing.
template <typename Id, typename Def> struct Kind {
    EarshotStatus (*init)(Def*, size_t);
    EarshotStatus (*create)(EarshotWorld*, const Def*, Id*);
    EarshotStatus (*set)(EarshotWorld*, Id, const Def*);
    EarshotStatus (*destroy)(EarshotWorld*, Id);

    void resize(EarshotWorld* world, std::vector<Id>& ids, size_t count) const {
        for (; ids.size() > count; ids.pop_back()) {
            drop(world, ids.back());
        }
        ids.resize(count);
    }

    // Creates the thing if `id` is 0, and otherwise sets it.
    void put(EarshotWorld* world, Id& id, const Def& def) const {
        check(id.id == 0 ? create(world, &def, &id) : set(world, id, &def));
    }

    void drop(EarshotWorld* world, Id& id) const {
        if (id.id != 0) {
            destroy(world, std::exchange(id, {}));
        }
    }

    Def blank(const std::string& name) const {
        Def def;
        init(&def, sizeof def);
        def.name = name.c_str();
        return def;
    }
};

constexpr Kind<EarshotObject, EarshotObjectDef> objectKind{
    earshot_object_def_init, earshot_object_create, earshot_object_set, earshot_object_destroy};
constexpr Kind<EarshotEnvironment, EarshotEnvironmentDef> environmentKind{
    earshot_environment_def_init, earshot_environment_create, earshot_environment_set,
    earshot_environment_destroy};
constexpr Kind<EarshotListener, EarshotListenerDef> listenerKind{
    earshot_listener_def_init, earshot_listener_create, earshot_listener_set,
    earshot_listener_destroy};
constexpr Kind<EarshotSource, EarshotSourceDef> sourceKind{
    earshot_source_def_init, earshot_source_create, earshot_source_set, earshot_source_destroy};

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

std::string placeOf(const Scene& scene, Subject subject, size_t index) {
    const std::string word(format::subjects.at(static_cast<size_t>(subject)));
    if (subject == Subject::Material) {
        return "materials." + scene.materials[index].name;
    }
    return subject < Subject::Material ? word : word + "s[" + std::to_string(index) + "]";
}

const EarshotPose* carrierOf(const Motion& motion, const Step& step) {
    return step.carrier < Step::noCarrier ? &motion.recorded.life->poses[step.carrier] : nullptr;
}

glm::dvec3 scaledPoint(Vec3 point, Vec3 scale) {
    return {point.x * scale.x, point.y * scale.y, point.z * scale.z};
}

} // namespace

Stage::Stage(EarshotWorld* world, Warn warn, bool keepsAbsent)
    : world_(world), keepsAbsent_(keepsAbsent), conversion_(Conversion::toWorld(world)),
      materials_(world, conversion_.length(1), warn), meshes_(world, conversion_, std::move(warn)) {
}

EarshotPose Stage::meshPose(size_t object, EarshotPose pose) const {
    if (const Mesh* mesh = meshOf(object)) {
        const Vec3 scale = placed_[object].scale;
        const EarshotQuat q = pose.rotation;
        const glm::dvec3 pivot = scaledPoint(mesh->pivot, scale);
        const glm::dvec3 shift = pivot + glm::normalize(glm::dquat(q.w, q.x, q.y, q.z)) *
                                             (scaledPoint(mesh->origin, scale) - pivot);
        const Vec3 at = pose.position;
        pose.position = {at.x + shift.x, at.y + shift.y, at.z + shift.z};
    }
    return pose;
}

const std::vector<size_t>& Stage::objectsNamed(const std::string& name, const char* key) const {
    if (const auto found = objectsByName_.find(name); found != objectsByName_.end()) {
        return found->second;
    }
    std::vector<std::string_view> known;
    for (const auto& [each, objects] : objectsByName_) {
        known.push_back(each);
    }
    throw Error(key + (": no object is named " + inQuotes(name)) + suggestion(name, known));
}

void Stage::loadMeshes(const Scene& scene) {
    std::optional<Scene> extended; // with an object for each other mesh that a recording gives one
    std::map<std::pair<size_t, uint32_t>, size_t> revisedMeshes;
    for (size_t index = 0; index < scene.objects.size(); ++index) {
        const Object& object = scene.objects[index];
        // Before the meshes, so that a misspelt name is refused at once.
        within(placeOf(scene, Subject::Object, index) + ".material",
               [&] { materials_.forObject(object.material); });
        const Track* life = object.recorded.life.get();
        std::map<std::string, size_t> others;
        for (uint32_t at = 0; life != nullptr && at < life->revisions.size(); ++at) {
            const Revision& revision = life->revisions[at];
            if ((revision.keys & maskOf(Subject::Object, "mesh")) != 0) {
                std::vector<Object>& all = (extended ? *extended : extended.emplace(scene)).objects;
                const auto& values = std::get<Object>(revision.values);
                const auto [other, isNew] = others.try_emplace(values.mesh, all.size());
                if (isNew || values.mesh.empty()) {
                    other->second = all.size();
                    all.push_back(values);
                }
                revisedMeshes[{index, at}] = other->second;
            }
        }
    }
    loaded_ = meshes_.load(extended ? *extended : scene, materials_);
    revisedMeshes_ = std::move(revisedMeshes);
}

void Stage::putObject(const Object& entry, size_t index, Moment moment) {
    const Step& step = stepAt(entry.recorded, moment);
    std::optional<Object> copy;
    const Object& object = revised(entry, entry.recorded, step, copy);
    const auto other = revisedMeshes_.find({index, step.revision});
    placed_[index] = {other != revisedMeshes_.end() ? other->second : index, object.scale};
    if (!step.present && !keepsAbsent_) {
        objectKind.drop(world_, objects_[index]);
        return;
    }
    const bool recorded = object.recorded.life != nullptr;
    EarshotObjectDef def = objectKind.blank(object.name);
    def.layer = object.layer;
    def.mesh = loaded_[placed_[index].mesh].id;
    def.material = materials_.forObject(object.material);
    def.pose = conversion_.pose(meshPose(index, poseAt(object, step, moment.time)));
    def.scale = conversion_.scale(object.scale);
    def.obstruction = object.obstruction.value_or(EARSHOT_DEFAULT);
    def.openness =
        step.level.value_or(recorded ? object.openness : opennessAt(object, moment.time));
    def.door = object.door ? 1 : 0;
    def.rays_only = object.raysOnly ? 1 : 0;
    const bool enabled =
        step.on.value_or(recorded ? object.enabled : enabledAt(object, moment.time));
    def.enabled = step.present && enabled ? 1 : 0;
    objectKind.put(world_, objects_[index], def);
}

void Stage::putEnvironment(const Environment& entry, size_t index, Moment moment) {
    const Step& step = stepAt(entry.recorded, moment);
    if (!step.present) {
        environmentKind.drop(world_, environments_[index]);
        return;
    }
    std::optional<Environment> copy;
    const Environment& environment = revised(entry, entry.recorded, step, copy);
    EarshotEnvironmentDef def = environmentKind.blank(environment.name);
    def.decay_time = environment.decayTime;
    def.priority = environment.priority;
    ShapeDef shape;
    def.shape = shape.of(conversion_.shape(environment.shape));
    environmentKind.put(world_, environments_[index], def);
}

void Stage::putListener(const Listener& listener, size_t index, Moment moment) {
    const Step& step = stepAt(listener.recorded, moment);
    if (!step.present && !(keepsAbsent_ && listeners_.size() <= EARSHOT_MAX_LISTENERS)) {
        listenerKind.drop(world_, listeners_[index]);
        return;
    }
    EarshotListenerDef def = listenerKind.blank(listener.name);
    def.pose = conversion_.pose(poseAt(listener, step, moment.time));
    if (const EarshotPose* camera = carrierOf(listener, step)) {
        def.third_person = 1;
        def.camera = conversion_.pose(*camera);
    } else if (listener.camera && step.carrier != Step::noCarrier) {
        def.third_person = 1;
        def.camera = conversion_.pose(poseAt(*listener.camera, moment.time));
    }
    listenerKind.put(world_, listeners_[index], def);
}

void Stage::putSource(const Source& entry, size_t index, Moment moment) {
    const Step& step = stepAt(entry.recorded, moment);
    if (step.present) {
        presentSources_.insert(index);
    } else {
        presentSources_.erase(index);
    }
    if (!step.present && !keepsAbsent_) {
        sourceKind.drop(world_, sources_[index]);
        return;
    }
    std::optional<Source> copy;
    const Source& source = revised(entry, entry.recorded, step, copy);
    EarshotSourceDef def = sourceKind.blank(source.name);
    const bool playing =
        step.on.value_or(source.recorded.life ? source.playing : playingAt(source, moment.time));
    def.playing = step.present && playing ? 1 : 0;
    def.pose = conversion_.pose(poseAt(source, step, moment.time));
    if (const EarshotPose* carrier = carrierOf(source, step)) {
        def.anchored = 1;
        def.anchor_pose = conversion_.pose(*carrier);
    }
    def.gain = step.level.value_or(source.gain);
    def.wet_gain = source.wetGain;
    def.priority = source.priority;
    def.radius = conversion_.length(source.radius);
    def.diffraction_scale = source.diffractionScale;
    def.outdoors = source.area && source.outdoors ? 1 : 0;
    def.pathing = source.pathing ? 1 : 0;
    def.reflections = source.reflections ? 1 : 0;
    ShapeDef area;
    def.area = source.area ? area.of(conversion_.shape(*source.area)) : nullptr;

    EarshotAttenuation attenuation = attenuationOf(source);
    attenuation.min_distance = conversion_.length(attenuation.min_distance);
    attenuation.max_distance = conversion_.length(attenuation.max_distance);
    std::vector<EarshotCurvePoint> curve = source.attenuation.points;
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
    std::vector<EarshotObject> ignored;
    for (const std::string& name : occlusion.ignore) {
        for (const size_t object : objectsNamed(name, "occlusion.ignore")) {
            if (objects_[object].id != 0) {
                ignored.push_back(objects_[object]);
            }
        }
    }
    def.ignore_count = static_cast<uint32_t>(ignored.size());
    def.ignore = ignored.data();
    // Probes are measured from the origin of their anchor's file, not of its mesh.
    glm::dvec3 shift(0);
    if (!occlusion.anchor.empty()) {
        const auto& named = objectsNamed(occlusion.anchor, "occlusion.anchor");
        if (named.size() > 1) {
            throw Error("occlusion.anchor: several objects are named " +
                        inQuotes(occlusion.anchor));
        }
        def.anchor = objects_[named[0]];
        if (const Mesh* mesh = meshOf(named[0]); mesh != nullptr && def.anchor.id != 0) {
            shift = scaledPoint(mesh->origin, placed_[named[0]].scale);
        }
    }
    std::vector<Vec3> probes;
    for (const Vec3 probe : occlusion.probes) {
        probes.push_back(
            conversion_.point({probe.x - shift.x, probe.y - shift.y, probe.z - shift.z}));
    }
    def.probe_count = static_cast<uint32_t>(probes.size());
    def.probes = probes.data();
    sourceKind.put(world_, sources_[index], def);
}

void Stage::putVolume(const Volume& volume) {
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
        check(earshot_world_set_volume(world_, &def));
        volume_ = def;
    }
}

void Stage::put(const Scene& scene, Subject subject, size_t index, Moment moment) {
    const auto now = [&]<typename Entry>(const Entry& entry, const Recorded& thing) {
        std::optional<Entry> copy;
        return Entry(revised(entry, thing, stepAt(thing, moment), copy));
    };
    try {
        if (subject == Subject::Source) {
            putSource(scene.sources[index], index, moment);
        } else if (subject == Subject::Listener) {
            putListener(scene.listeners[index], index, moment);
        } else if (subject == Subject::Environment) {
            putEnvironment(scene.environments[index], index, moment);
        } else if (subject == Subject::Object) {
            putObject(scene.objects[index], index, moment);
        } else if (subject == Subject::Material) {
            const Material& material = scene.materials[index];
            if (stepAt(material.recorded, moment).verb == Verb::Remove) {
                materials_.destroy(material.name);
            } else {
                materials_.put(now(material, material.recorded));
            }
        } else if (subject == Subject::Volume) {
            putVolume(now(scene.volume, scene.recordedVolume));
        } else {
            const EarshotSettings settings =
                conversion_.settings(now(scene.settings, scene.recordedSettings));
            check(earshot_world_set_settings(world_, &settings));
        }
    } catch (const Error& error) {
        throw Error(placeOf(scene, subject, index) + ": " + error.what());
    }
}

void Stage::resizeFor(const Scene& scene) {
    sourceKind.resize(world_, sources_, scene.sources.size());
    listenerKind.resize(world_, listeners_, scene.listeners.size());
    environmentKind.resize(world_, environments_, scene.environments.size());
    objectKind.resize(world_, objects_, scene.objects.size());
    presentSources_.clear();
    placed_.resize(objects_.size());
    objectsByName_.clear();
    for (size_t index = 0; index < objects_.size(); ++index) {
        if (const std::string& name = scene.objects[index].name; !name.empty()) {
            objectsByName_[name].push_back(index);
        }
    }
}

void Stage::apply(const Scene& scene, Moment moment) {
    within(scene.path.empty() ? "the scene" : scene.path, [&] {
        materials_.define(scene);
        loadMeshes(scene);
        resizeFor(scene);
        // The settings and the volume come last, so that a failure leaves the world's own.
        forEachThing(scene, [&](Subject subject, size_t index, const Recorded&) {
            if (subject >= Subject::Material) {
                put(scene, subject, index, moment);
            }
        });
        put(scene, Subject::Volume, 0, moment);
        put(scene, Subject::Settings, 0, moment);
    });
    meshes_.dropUnused();
    materials_.dropUnused();
}

void Stage::clear() {
    resizeFor(Scene());
    loaded_.clear();
    meshes_.clear();
    materials_.clear();
}

} // namespace earshot::scene
