#include "scene/library/describer.h"

#include "scene/format.h"
#include "scene/text.h"
#include "scene/timeline.h"

#include <algorithm>
#include <glm/gtc/quaternion.hpp>

namespace earshot::scene {
namespace {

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

} // namespace

std::string UniqueNames::take(const char* label) {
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

void setPose(Motion& motion, EarshotPose pose) {
    const Vec3 turn = degreesFromQuat(pose.rotation);
    // A float quaternion is no more precise than this, and rounding keeps 90 degrees as 90.
    const auto rounded = [](double degrees) { return std::round(degrees * 1e5) / 1e5; };
    motion.position = pose.position;
    motion.rotation = {rounded(turn.x), rounded(turn.y), rounded(turn.z)};
}

Describer::Describer(const EarshotWorld* world)
    : toScene_(Conversion::toWorld(world).inverse()),
      unitsPerMetre_(Conversion::toWorld(world).lengthFactor()) {}

std::string Describer::takeName(Subject subject, uint64_t id, const char* label) {
    const std::string noun(format::subjects.at(static_cast<size_t>(subject)));
    UniqueNames& names = taken_.try_emplace(subject, noun.c_str()).first->second;
    return names_[{subject, id}] = names.take(label);
}

std::string Describer::nameOf(Subject subject, uint64_t id) const {
    const auto found = names_.find({subject, id});
    return found != names_.end() ? found->second : "";
}

// Leaves the scene's default for EARSHOT_DEFAULT. A game may pass FLT_MAX for "no limit".
void Describer::setLength(float& metres, float hostLength) const {
    if (hostLength != EARSHOT_DEFAULT) {
        metres = std::min(toScene_.length(hostLength), 1e9F);
    }
}

Shape Describer::shapeOf(const EarshotShape& def) const {
    Shape shape{def.kind, {def.min, def.max}, def.center, def.radius, {}, def.bottom, def.top};
    for (size_t i = 0; def.kind == EARSHOT_SHAPE_POLYGON && i < def.point_count; ++i) {
        shape.points.push_back({def.points[2 * i], def.points[2 * i + 1]});
    }
    shape = toScene_.shape(std::move(shape));
    shape.fadeDistance = Shape().fadeDistance;
    setLength(shape.fadeDistance, def.fade_distance);
    return shape;
}

EarshotSettings Describer::describe(const EarshotSettings& def) const {
    const EarshotSettings usual = defaultSettings();
    EarshotSettings settings = def;
    for (const auto member : settingsLengths) {
        settings.*member = usual.*member;
        setLength(settings.*member, def.*member);
    }
    return settings;
}

Volume Describer::describe(const EarshotVolume& def) const {
    Volume volume;
    if (def.bounded != 0) {
        volume.bounds = toScene_.box({def.min, def.max});
    }
    constexpr float usual = 0.2F;
    float size = usual;
    setLength(size, def.voxel_size);
    if (size = std::round(size * 1e6F) / 1e6F; size != usual) {
        volume.voxelSize = size;
    }
    volume.memoryBudget = def.memory_budget;
    return volume;
}

Material Describer::describe(const EarshotMaterialDef& def) const {
    Material material;
    if (def.obstruction != EARSHOT_DEFAULT) {
        material.obstruction = def.obstruction;
    }
    if (def.transmission_loss[0] != EARSHOT_DEFAULT) {
        for (float& loss : material.transmissionLoss.emplace(bandsFrom(def.transmission_loss))) {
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
    return material;
}

Mesh Describer::describe(const EarshotMeshDef& def, const Conversion& forVertices) const {
    Mesh mesh;
    mesh.vertices.assign(def.vertices, def.vertices + size_t{3} * def.vertex_count);
    forVertices.vertices(mesh.vertices);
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
        mesh.materials[i] = nameOf(Subject::Material, def.materials[i].id);
    }
    return mesh;
}

Object Describer::describe(const EarshotObjectDef& def) const {
    Object object;
    object.frame.metresPerUnit = 1;
    object.material = nameOf(Subject::Material, def.material.id);
    if (def.obstruction != EARSHOT_DEFAULT) {
        object.obstruction = def.obstruction;
    }
    setPose(object, toScene_.pose(def.pose));
    object.scale = toScene_.scale(def.scale);
    object.layer = def.layer;
    object.door = def.door != 0;
    object.openness = def.openness;
    object.raysOnly = def.rays_only != 0;
    object.enabled = def.enabled != 0;
    return object;
}

Environment Describer::describe(const EarshotEnvironmentDef& def) const {
    Environment environment;
    environment.shape = shapeOf(*def.shape);
    environment.decayTime = def.decay_time;
    environment.priority = def.priority;
    return environment;
}

Listener Describer::describe(const EarshotListenerDef& def) const {
    Listener listener;
    setPose(listener, toScene_.pose(def.pose));
    if (def.third_person != 0) {
        setPose(listener.camera.emplace(), toScene_.pose(def.camera));
    }
    return listener;
}

void Describer::setAttenuation(Source& source, const EarshotAttenuation& def) const {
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

void Describer::setOcclusion(Occlusion& occlusion, const EarshotSourceDef& def) const {
    occlusion.mode = def.occlusion_mode;
    occlusion.layers = def.layers;
    occlusion.maxHits = def.max_hits;
    occlusion.sensitivity = def.sensitivity;
    occlusion.anchor = nameOf(Subject::Object, def.anchor.id);
    for (size_t i = 0; i < def.ignore_count; ++i) {
        if (std::string name = nameOf(Subject::Object, def.ignore[i].id); !name.empty()) {
            occlusion.ignore.push_back(std::move(name));
        }
    }
    // A scene's probes follow an object or their source. Probes that the game anchored to a plain
    // pose are therefore made relative to the source.
    const bool onBarePose = def.anchored != 0 && def.anchor.id == 0;
    for (size_t i = 0; i < def.probe_count; ++i) {
        occlusion.probes.push_back(toScene_.point(
            onBarePose ? rebased(def.probes[i], def.anchor_pose, def.pose) : def.probes[i]));
    }
}

Source Describer::describe(const EarshotSourceDef& def) const {
    Source source;
    setPose(source, toScene_.pose(def.pose));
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
    return source;
}

} // namespace earshot::scene
