#include "world/native_world.h"

#include "check.h"
#include "stopwatch.h"

namespace earshot::godot {
namespace {

// Seconds between estimates of the room, which shape the reverb of sounds with no reflections.
constexpr double surroundingsInterval = 0.25;

// Metres. After a shorter jump, such as a camera cut, the listener is often in the same hall, whose
// reverb should ring on.
constexpr float reverbCutDistance = 25;

World makeWorld() {
    WorldDef def;
    def.log = [](void*, int32_t level, const char* message) {
        if (level != EARSHOT_LOG_INFO) {
            printWarning(message);
        }
    };
    World world(def);
    check(world.status());
    return world;
}

} // namespace

NativeWorld::NativeWorld() : world_(makeWorld()), listener_(world_.addListener({0, 0, 0})) {
    SourceDef idle;
    idle.playing = 0;
    idle.reflections = 1;
    idleSource_ = world_.add(idle);
    check(world_.takeStatus());
}

void NativeWorld::configure(const Variant& options) {
    Settings settings;
    options.read("occlusion_max_distance", settings.occlusion_max_distance);
    options.read("path_max_length", settings.path_max_length);
    options.read("smoothing_time", settings.smoothing_time);
    options.read("diffraction_strength", settings.diffraction_strength);
    options.read("air_absorption", settings.air_absorption);
    options.read("surface_depth", settings.surface_depth);
    options.read("echo_sources", settings.echo_sources);
    options.read("ray_budget", settings.ray_budget);
    options.read("search_budget", settings.search_budget);
    check(earshot_world_set_settings(world_.get(), &settings));

    const Volume before = world_.volume();
    Volume volume = before;
    options.read("voxel_size", volume.voxel_size);
    options.read("memory_budget", volume.memory_budget);
    if (volume.voxel_size != before.voxel_size || volume.memory_budget != before.memory_budget) {
        check(earshot_world_set_volume(world_.get(), &volume));
    }
    buses.setReverbGain(options["reverb_gain"].as<float>());
}

void NativeWorld::setListener(const Transform3D& ears, const Transform3D& view) {
    hasListener_ = true;
    ears_ = ears;
    view_ = view;
}

void NativeWorld::update(double seconds) {
    bodies.follow(seconds);
    players.follow(seconds);
    moveListener(seconds);
    {
        const Stopwatch library(librarySeconds_);
        check(earshot_world_update(world_.get(), seconds));
        updateReverb(seconds);
    }
    buses.beginPlan(seconds);
    players.render(listener_, hasListener_, librarySeconds_);
    buses.publishPlan();
}

void NativeWorld::moveListener(double seconds) {
    const Vector3 from = jumps_.position();
    ListenerDef def;
    def.pose = poseOf(ears_);
    def.camera = poseOf(view_);
    def.third_person = ears_ == view_ ? 0 : 1;
    if (earshot_listener_set(world_.get(), listener_, &def) != EARSHOT_OK) {
        if (!std::exchange(warnedOfListener_, true)) {
            printWarning(std::string("the listener stays where it was: ") + earshot_last_error());
        }
    } else if (jumps_.jumpsTo(ears_.origin, seconds)) {
        world_.setPose(listener_, def.pose, EARSHOT_MOVE_TELEPORT);
        if (length(ears_.origin - from) > reverbCutDistance) {
            buses.forEachRenderer([](Renderer& renderer) { renderer.cutReverb(); });
        }
        secondsToSurroundings_ = 0;
    }
}

void NativeWorld::updateReverb(double seconds) {
    const Result idle = world_.result(listener_, idleSource_);
    buses.forEachRenderer([&](Renderer& renderer) { renderer.setListener(idle); });
    secondsToSurroundings_ -= seconds;
    if (players.anyWithoutReflections() && secondsToSurroundings_ <= 0) {
        secondsToSurroundings_ = surroundingsInterval;
        const Surroundings room = world_.surroundings(listener_);
        buses.forEachRenderer([&](Renderer& renderer) { renderer.set(room); });
    }
}

Variant NativeWorld::stats() {
    const Stats counts = world_.stats();
    const Progress progress = world_.progress();
    const Mixer::Times& audio = buses.mixer().times();
    return Variant::dictionary({
        {"air_progress", progress.air},
        {"reverb_progress", progress.refinement},
        {"voxel_size", progress.voxel_size},
        {"memory", counts.memory},
        {"sounds", players.soundCount()},
        {"unheard_sounds", players.voicelessCount()},
        {"meshes", bodies.count()},
        {"motion_latency_frames", bodies.latencyFrames()},
        {"rays", counts.occlusion_rays},
        {"routes", counts.routes},
        {"deferred_rays", counts.deferred_rays},
        {"deferred_searches", counts.deferred_searches},
        {"estimated_routes", counts.estimated_routes},
        {"estimated_reverbs", counts.estimated_reverbs},
        {"full_cells", counts.full_cells},
        {"cut_graphs", counts.cut_graphs},
        {"omitted_reverb_tiles", counts.omitted_reverb_tiles},
        {"update_library_seconds", librarySeconds_},
        {"audio_seconds", audio.total.load()},
        {"audio_library_seconds", audio.library.load()},
        {"audio_decoding_seconds", audio.decoding.load()},
    });
}

} // namespace earshot::godot
