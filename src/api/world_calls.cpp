#include <new>

#include "acoustics/air_absorption.h"
#include "api/arguments.h"
#include "api/world_handle.h"

using namespace earshot::detail;

template <>
constexpr std::size_t earshot::detail::firstSize<EarshotWorldDef> = offsetof(EarshotWorldDef,
                                                                             background_slice);
template <>
constexpr std::size_t earshot::detail::firstSize<EarshotStats> = offsetof(EarshotStats,
                                                                          estimated_routes);
template <>
constexpr std::size_t earshot::detail::firstSize<EarshotSettings> = offsetof(EarshotSettings,
                                                                             surface_depth);

namespace {

constexpr EarshotWorldDef worldDefaults = [] {
    EarshotWorldDef def{};
    def.size = sizeof(def);
    def.units_per_metre = 1;
    def.threads = 1;
    return def;
}();

constexpr EarshotSettings settingsDefaults{.size = sizeof(EarshotSettings),
                                           .occlusion_max_distance = EARSHOT_DEFAULT,
                                           .occlusion_max_sync_distance = EARSHOT_DEFAULT,
                                           .full_obstruction_max_distance = EARSHOT_DEFAULT,
                                           .smoothing_time = 0.1F,
                                           .path_interval = 0.25F,
                                           .path_max_length = EARSHOT_DEFAULT,
                                           .path_layers = EARSHOT_ALL_LAYERS,
                                           .diffraction_strength = 1,
                                           .wet_rolloff = 0.5F,
                                           .air_absorption = 1,
                                           .temperature = 20,
                                           .humidity = 50,
                                           .ray_budget = 0,
                                           .search_budget = 0,
                                           .reserved = 0,
                                           .surface_depth = EARSHOT_DEFAULT,
                                           .echo_sources = 32};

constexpr EarshotVolume volumeDefaults{sizeof(EarshotVolume), 0, {}, {}, EARSHOT_DEFAULT, 256};
constexpr unsigned megabyteShift = 20;

EarshotWorldDef readWorldDef(const EarshotWorldDef* given) {
    const EarshotWorldDef def =
        readStruct(given != nullptr ? given : &worldDefaults, worldDefaults, "def");
    requireRange(def.units_per_metre, 1e-3, 1e6, "units_per_metre");
    requireRange(def.up_axis, EARSHOT_UP_Y, EARSHOT_UP_Z, "up_axis");
    requireRange(def.handedness, EARSHOT_RIGHT_HANDED, EARSHOT_LEFT_HANDED, "handedness");
    requireRange(def.threads, 1, limits::threads, "threads");
    readFlag(def.deterministic, "deterministic");
    requireRange(def.background_slice, 0, 1, "background_slice");
    require(def.reserved == 0, "reserved must be 0");
    require((def.allocate == nullptr) == (def.free == nullptr),
            "allocate and free must be given together");
    return def;
}

// Fills in the default lengths in `def`, and converts it. The volume is kept from `settings`.
Settings readSettings(const Conventions& host, EarshotSettings& def, Settings settings) {
    const Settings usual;
    settings.maxDistance =
        readLength(host, def.occlusion_max_distance, usual.maxDistance, "occlusion_max_distance");
    settings.syncDistance = readLength(host, def.occlusion_max_sync_distance, usual.syncDistance,
                                       "occlusion_max_sync_distance");
    settings.fullObstructionDistance =
        readLength(host, def.full_obstruction_max_distance, usual.fullObstructionDistance,
                   "full_obstruction_max_distance");
    settings.rayBudget = def.ray_budget;
    settings.searchBudget = def.search_budget;

    requireRange(def.smoothing_time, 0, anyFloat, "smoothing_time");
    requireRange(def.path_interval, 0, anyFloat, "path_interval");
    requireRange(def.diffraction_strength, 0, limits::diffraction, "diffraction_strength");
    requireRange(def.wet_rolloff, 0, 4, "wet_rolloff");
    requireRange(def.temperature, -50, 60, "temperature");
    requireRange(def.humidity, 0, 100, "humidity");
    require(def.reserved == 0, "reserved must be 0");
    PathSettings& paths = settings.paths;
    paths.maxLength = readLength(host, def.path_max_length,
                                 static_cast<float>(usual.paths.maxLength), "path_max_length");
    paths.surfaceDepth = readLength(host, def.surface_depth,
                                    static_cast<float>(usual.paths.surfaceDepth), "surface_depth");
    requireRange(def.surface_depth, 0, host.hostLength(limits::surfaceDepth), "surface_depth");
    settings.echoSources = def.echo_sources;
    paths.layers = def.path_layers;
    paths.interval = def.path_interval;
    paths.smoothingTime = def.smoothing_time;
    paths.diffractionStrength = def.diffraction_strength;
    paths.wetRolloff = def.wet_rolloff;
    paths.airLossPerMetre = readFlag(def.air_absorption, "air_absorption")
                                ? airLossPerMetre(def.temperature, def.humidity)
                                : Bands(0);
    return settings;
}

// The heap lives in the handle, so the handle itself is allocated directly by the host's hooks.
EarshotWorld* makeHandle(const EarshotWorldDef& def) {
    if (def.allocate == nullptr) {
        return new EarshotWorld(def);
    }
    void* memory = def.allocate(def.user, sizeof(EarshotWorld), alignof(EarshotWorld));
    if (memory == nullptr) {
        throw std::bad_alloc();
    }
    return new (memory) EarshotWorld(def);
}

} // namespace

EarshotStatus earshot_world_def_init(EarshotWorldDef* def, size_t size) {
    return initStruct(__func__, def, size, worldDefaults);
}

EarshotStatus earshot_settings_init(EarshotSettings* settings, size_t size) {
    return initStruct(__func__, settings, size, settingsDefaults);
}

EarshotStatus earshot_volume_init(EarshotVolume* volume, size_t size) {
    return initStruct(__func__, volume, size, volumeDefaults);
}

EarshotStatus earshot_progress_init(EarshotProgress* progress, size_t size) {
    return initStruct(__func__, progress, size, {});
}

EarshotStatus earshot_stats_init(EarshotStats* stats, size_t size) {
    return initStruct(__func__, stats, size, {});
}

EarshotStatus earshot_world_create(const EarshotWorldDef* def, EarshotWorld** world) {
    return guarded(__func__, [&] {
        required(world, "world");
        const EarshotWorldDef checked = readWorldDef(def);
        std::unique_ptr<EarshotWorld, void (*)(EarshotWorld*)> handle(makeHandle(checked),
                                                                      earshot_world_destroy);
        const HeapScope scope(&handle->heap);
        handle->settings = settingsDefaults;
        handle->world.emplace(handle->heap, checked,
                              readSettings(Conventions(checked), handle->settings, {}));
        *world = handle.release();
    });
}

void earshot_world_destroy(EarshotWorld* world) {
    if (world != nullptr) {
        world->watcher.tell(EARSHOT_SUBJECT_WORLD, EARSHOT_CHANGE_DESTROYED, 0);
    }
    if (world == nullptr || world->heap.free == nullptr) {
        delete world;
        return;
    }
    const EarshotFreeFn release = world->heap.free;
    void* user = world->heap.user;
    world->~EarshotWorld();
    release(user, world);
}

EarshotStatus earshot_world_get_def(const EarshotWorld* world, EarshotWorldDef* def) {
    return withWorld(__func__, world, [&](const World& w) { writeStruct(def, w.def, "def"); });
}

EarshotStatus earshot_world_set_settings(EarshotWorld* world, const EarshotSettings* settings) {
    return withWorld(__func__, world, [&](World& w) {
        EarshotSettings def = readStruct(settings, settingsDefaults, "settings");
        w.settings = readSettings(w.host, def, w.settings);
        world->settings = def;
        world->watcher.tell(EARSHOT_SUBJECT_SETTINGS, EARSHOT_CHANGE_SET, 0);
    });
}

EarshotStatus earshot_world_get_settings(const EarshotWorld* world, EarshotSettings* settings) {
    return withWorld(__func__, world,
                     [&](const World&) { writeStruct(settings, world->settings, "settings"); });
}

EarshotStatus earshot_world_set_volume(EarshotWorld* world, const EarshotVolume* volume) {
    return withWorld(__func__, world, [&](World& w) {
        EarshotVolume def = readStruct(volume, volumeDefaults, "volume");
        PathSettings paths = w.settings.paths;
        paths.volume.reset();
        if (readFlag(def.bounded, "bounded")) {
            paths.volume = readBounds(w.host, def.min, def.max);
        }
        const float voxel = readLength(w.host, def.voxel_size, 0.2F, "voxel_size");
        // Round to the micrometre, so that 20 cm and 0.2 m give the same grid.
        paths.voxelSize = std::round(double{voxel} * 1e6) / 1e6;
        requireRange(paths.voxelSize, 0.02, 10, "voxel_size, in metres,");
        requireRange(def.memory_budget, 1, std::min<double>(1 << 20, SIZE_MAX >> megabyteShift),
                     "memory_budget");
        paths.memoryBudget = std::size_t{def.memory_budget} << megabyteShift;
        w.settings.paths = paths;
        world->watcher.tell(EARSHOT_SUBJECT_VOLUME, EARSHOT_CHANGE_SET, 0);
    });
}

EarshotStatus earshot_world_get_volume(const EarshotWorld* world, EarshotVolume* volume) {
    return withWorld(__func__, world, [&](const World& w) {
        const PathSettings& paths = w.settings.paths;
        EarshotVolume def = volumeDefaults;
        if (paths.volume) {
            def.bounded = 1;
            w.host.hostBounds(*paths.volume, def.min, def.max);
        }
        def.voxel_size = w.host.hostLength(paths.voxelSize);
        def.memory_budget = static_cast<std::uint32_t>(paths.memoryBudget >> megabyteShift);
        writeStruct(volume, def, "volume");
    });
}

EarshotStatus earshot_world_shift_origin(EarshotWorld* world, EarshotVec3 origin) {
    return withWorld(__func__, world, [&](World& w) {
        readPoint(w.host, origin, "origin");
        w.host.shiftOrigin(origin);
    });
}

EarshotStatus earshot_world_update(EarshotWorld* world, double seconds) {
    return withWorld(__func__, world, [&](World& w) {
        requireRange(seconds, 0, std::numeric_limits<double>::max(), "seconds");
        w.update(seconds);
        world->watcher.tell(EARSHOT_SUBJECT_WORLD, EARSHOT_CHANGE_UPDATED, 0,
                            std::min(seconds, limits::timeStep));
    });
}

EarshotStatus earshot_world_get_progress(const EarshotWorld* world, EarshotProgress* progress) {
    return withWorld(__func__, world, [&](const World& w) {
        requireOutput(progress, "progress");
        const PathStats stats = w.progress();
        world->watcher.tell(EARSHOT_SUBJECT_WORLD, EARSHOT_CHANGE_PROGRESS_ASKED, 0);
        const double voxel = std::max(stats.voxelSize, w.seenSettings().paths.voxelSize);
        writeStruct(progress, {0, stats.airProgress, stats.refinement, w.host.hostLength(voxel)},
                    "progress");
    });
}

EarshotStatus earshot_world_get_stats(const EarshotWorld* world, EarshotStats* stats) {
    return withWorld(__func__, world, [&](const World& w) {
        EarshotStats now = w.stats();
        now.memory = sizeof(EarshotWorld) + world->heap.bytes.load(std::memory_order_relaxed);
        writeStruct(stats, now, "stats");
    });
}
