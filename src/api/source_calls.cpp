#include "api/arguments.h"
#include "api/world_handle.h"

using namespace earshot::detail;

template <>
constexpr std::size_t earshot::detail::firstSize<EarshotSourceDef> = offsetof(EarshotSourceDef,
                                                                              radius);

namespace {

constexpr EarshotSourceDef sourceDefaults = [] {
    EarshotSourceDef def{};
    def.size = sizeof(def);
    def.playing = 1;
    def.pose = def.anchor_pose = noPose;
    def.gain = def.priority = def.diffraction_scale = def.wet_gain = 1;
    def.layers = EARSHOT_ALL_LAYERS;
    return def;
}();

void readLoudness(const Conventions& host, const EarshotSourceDef& def, SourceTraits& traits) {
    requireRange(def.gain, 0, limits::gain, "gain");
    requireRange(def.priority, 1e-6F, 1e6, "priority");
    requireRange(def.diffraction_scale, 0, limits::diffraction, "diffraction_scale");
    requireRange(def.wet_gain, 0, limits::gain, "wet_gain");
    traits.gain = def.gain;
    traits.diffractionScale = def.diffraction_scale;
    traits.wetScale = def.wet_gain;
    traits.priority = def.priority;

    Falloff falloff = readFalloff(host, def.attenuation);
    traits.given.points.assign(falloff.def.points, falloff.def.points + falloff.def.point_count);
    traits.given.attenuation = falloff.def;
    traits.given.attenuation.points = traits.given.points.data();
    if (def.area == nullptr) {
        traits.attenuation = std::move(falloff.attenuation);
        traits.cone = falloff.cone;
        return;
    }
    traits.attenuation.model = EARSHOT_MODEL_LINEAR;
    traits.attenuation.minDistance = 0;
    traits.attenuation.maxDistance =
        traits.area.emplace(readShape(host, def.area, "area")).fadeDistance;
}

void readExtent(const Conventions& host, const EarshotSourceDef& def, SourceTraits& traits) {
    requireRange(def.radius, 0, host.hostLength(limits::sourceRadius), "radius");
    traits.given.radius = def.radius;
    traits.radius = host.shortMetres(def.radius);
    traits.outdoors = readFlag(def.outdoors, "outdoors");
    require(!traits.outdoors || def.area != nullptr, "outdoors is 1, but there is no area");
}

void readRays(const World& world, const EarshotSourceDef& def, SourceTraits& traits) {
    requireRange(def.occlusion_mode, EARSHOT_OCCLUSION_IGNORE, EARSHOT_OCCLUSION_PROBES,
                 "occlusion_mode");
    traits.given.pathing = readFlag(def.pathing, "pathing");
    traits.reflections = readFlag(def.reflections, "reflections");
    require(def.reserved == 0, "reserved must be 0");
    traits.pathing = traits.given.pathing || traits.reflections;
    traits.given.occlusionMode = traits.rayMode = def.occlusion_mode;
    if (traits.pathing && traits.rayMode == EARSHOT_OCCLUSION_IGNORE) {
        traits.rayMode = EARSHOT_OCCLUSION_SINGLE_RAY;
    }
    traits.layers = def.layers;
    traits.maxHits = def.max_hits;

    requireAtMost(def.ignore_count, limits::ignoredObjects, "ignore_count");
    requireIds(world.geometry.objects(), def.ignore, def.ignore_count, "ignore");
    traits.given.ignore.assign(def.ignore, def.ignore + def.ignore_count);
    for (const EarshotObject object : traits.given.ignore) {
        traits.ignored.push_back(untagged(object.id));
    }
}

void readProbes(const World& world, const EarshotSourceDef& def, SourceTraits& traits) {
    requireRange(def.sensitivity, -1, 1, "sensitivity");
    traits.sensitivity = def.sensitivity;
    requireAtMost(def.probe_count, EARSHOT_MAX_PROBES, "probe_count");
    requireArray(def.probes, def.probe_count, "probes");
    traits.given.probes.assign(def.probes, def.probes + def.probe_count);
    for (const EarshotVec3& probe : traits.given.probes) {
        if (!withinReach(traits.probes.emplace_back(world.host.offset(vectorOf(probe))))) {
            refusePoint(probe, "a probe");
        }
    }
    if (readFlag(def.anchored, "anchored")) {
        traits.anchorPose = readPose(world.host, def.anchor_pose, "anchor_pose");
    }
    if (def.anchor.id != 0) {
        world.geometry.objects().get(def.anchor.id);
    }
    traits.anchor = def.anchor.id;
}

EarshotSourceDef describeSource(const World& world, const Source& source) {
    const SourceTraits& traits = *source.traits;
    SourceTraits::Given& given = traits.given;
    const auto gone = [&](EarshotObject object) {
        return world.geometry.objects().find(object.id) == nullptr;
    };
    std::erase_if(given.ignore, gone);

    EarshotSourceDef def = sourceDefaults;
    def.playing = source.playing ? 1 : 0;
    def.pose = world.host.hostPose(source.pose);
    def.gain = traits.gain;
    def.priority = traits.priority;
    def.occlusion_mode = given.occlusionMode;
    def.pathing = given.pathing ? 1 : 0;
    def.reflections = traits.reflections ? 1 : 0;
    def.layers = traits.layers;
    def.max_hits = traits.maxHits;
    def.sensitivity = traits.sensitivity;
    def.probe_count = static_cast<std::uint32_t>(given.probes.size());
    def.probes = given.probes.data();
    def.ignore_count = static_cast<std::uint32_t>(given.ignore.size());
    def.ignore = given.ignore.data();
    if (traits.anchorPose) {
        def.anchored = 1;
        def.anchor_pose = world.host.hostPose(*traits.anchorPose);
    }
    def.anchor.id = gone({traits.anchor}) ? 0 : traits.anchor;
    def.attenuation = &given.attenuation;
    def.area = traits.area ? given.area.of(*traits.area, world.host) : nullptr;
    def.name = given.name.text();
    def.radius = given.radius;
    def.outdoors = traits.outdoors ? 1 : 0;
    def.diffraction_scale = traits.diffractionScale;
    def.wet_gain = traits.wetScale;
    return def;
}

} // namespace

Source earshot::detail::readSource(const World& world, const EarshotSourceDef* given,
                                   const char* name) {
    const EarshotSourceDef def = readStruct(given, sourceDefaults, name);
    Source source;
    source.playing = readFlag(def.playing, "playing");
    source.pose = readPose(world.host, def.pose, "pose");
    auto traits = makeShared<SourceTraits>();
    readLoudness(world.host, def, *traits);
    readExtent(world.host, def, *traits);
    readRays(world, def, *traits);
    readProbes(world, def, *traits);
    traits->given.name = readName(def.name);
    source.traits = std::move(traits);
    return source;
}

EarshotStatus earshot_shape_init(EarshotShape* shape, size_t size) {
    return initStruct(__func__, shape, size, shapeDefaults);
}

EarshotStatus earshot_source_def_init(EarshotSourceDef* def, size_t size) {
    return initStruct(__func__, def, size, sourceDefaults);
}

EarshotStatus earshot_source_create(EarshotWorld* world, const EarshotSourceDef* def,
                                    EarshotSource* source) {
    return withWorld(__func__, world, [&](World& w) {
        required(source, "source");
        source->id = w.addSource(readSource(w, def, "def"));
        world->watcher.tell(EARSHOT_SUBJECT_SOURCE, EARSHOT_CHANGE_CREATED, source->id,
                            w.sources().get(source->id).pose);
    });
}

EarshotStatus earshot_source_set(EarshotWorld* world, EarshotSource source,
                                 const EarshotSourceDef* def) {
    return withWorld(__func__, world, [&](World& w) {
        w.setSource(source.id, readSource(w, def, "def"));
        world->watcher.tell(EARSHOT_SUBJECT_SOURCE, EARSHOT_CHANGE_SET, source.id,
                            w.sources().get(source.id).pose);
    });
}

EarshotStatus earshot_source_get(const EarshotWorld* world, EarshotSource source,
                                 EarshotSourceDef* def) {
    return withWorld(__func__, world, [&](const World& w) {
        writeStruct(def, describeSource(w, w.sources().get(source.id)), "def");
    });
}

EarshotStatus earshot_source_destroy(EarshotWorld* world, EarshotSource source) {
    return withWorld(__func__, world, [&](World& w) {
        w.removeSource(source.id);
        world->watcher.tell(EARSHOT_SUBJECT_SOURCE, EARSHOT_CHANGE_DESTROYED, source.id);
    });
}

EarshotStatus earshot_source_list(const EarshotWorld* world, EarshotSource* ids, uint32_t capacity,
                                  uint32_t* count) {
    return withWorld(__func__, world,
                     [&](const World& w) { listIds(w.sources(), ids, capacity, count); });
}

EarshotStatus earshot_sources_set_poses(EarshotWorld* world, const EarshotSource* sources,
                                        uint32_t count, const EarshotPose* poses, size_t stride,
                                        uint32_t flags) {
    return withWorld(__func__, world, [&](World& w) {
        const bool jump = readTeleport(flags);
        requireIds(w.sources(), sources, count, "sources");
        forCheckedPoses(w.host, poses, count, stride, [&](std::uint32_t index, const Pose& pose) {
            if (w.moveSource(sources[index].id, pose, jump)) {
                world->watcher.tell(EARSHOT_SUBJECT_SOURCE,
                                    jump ? EARSHOT_CHANGE_TELEPORTED : EARSHOT_CHANGE_MOVED,
                                    sources[index].id, pose);
            }
        });
    });
}

EarshotStatus earshot_sources_set_playing(EarshotWorld* world, const EarshotSource* sources,
                                          uint32_t count, int32_t playing) {
    return withWorld(__func__, world, [&](World& w) {
        const bool plays = readFlag(playing, "playing");
        requireIds(w.sources(), sources, count, "sources");
        for (std::uint32_t index = 0; index < count; ++index) {
            if (w.playSource(sources[index].id, plays)) {
                world->watcher.tell(EARSHOT_SUBJECT_SOURCE, EARSHOT_CHANGE_PLAYING,
                                    sources[index].id, playing);
            }
        }
    });
}
