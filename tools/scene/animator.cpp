#include "scene/animator.h"

#include <cstring>

namespace earshot::scene {
namespace {

// Stores the value, and says whether it is new.
template <typename Value> bool changeTo(Value& held, const Value& value) {
    const bool changed = std::memcmp(&held, &value, sizeof value) != 0;
    held = value;
    return changed;
}

} // namespace

Animator::Animator(const Scene& scene, const Stage& stage, EarshotWorld* world, double time)
    : scene_(scene), stage_(stage), world_(world), time_(time) {
    for (size_t i = 0; i < scene.objects.size(); ++i) {
        if (const Object& object = scene.objects[i]; !object.keyframes.empty()) {
            objects_.push_back({i, Tracks(object), poseAt(object, time), opennessAt(object, time),
                                enabledAt(object, time)});
        }
    }
    for (size_t i = 0; i < scene.sources.size(); ++i) {
        if (const Source& source = scene.sources[i]; !source.keyframes.empty()) {
            sources_.push_back(
                {i, Tracks(source), poseAt(source, time), 0, playingAt(source, time)});
        }
    }
    for (const Listener& listener : scene.listeners) {
        listeners_.emplace_back(listener);
        cameras_.emplace_back(listener.camera.value_or(Motion()));
    }
}

void Animator::moveObjects(double time) {
    for (Moving& moving : objects_) {
        const Object& object = scene_.objects[moving.index];
        const EarshotObject id = stage_.objects()[moving.index];
        if (changeTo(moving.pose, moving.tracks.poseAt(time))) {
            const EarshotPose pose = stage_.meshPose(moving.index, moving.pose);
            check(earshot_objects_set_poses(world_, &id, 1, &pose, 0));
        }
        if (changeTo(moving.openness, moving.tracks.opennessAt(time, object.openness))) {
            check(earshot_objects_set_openness(world_, &id, 1, &moving.openness, 0));
        }
        if (changeTo(moving.on, moving.tracks.enabledAt(time, object.enabled))) {
            EarshotObjectDef def;
            earshot_object_def_init(&def, sizeof def);
            check(earshot_object_get(world_, id, &def));
            def.enabled = moving.on ? 1 : 0;
            check(earshot_object_set(world_, id, &def));
        }
    }
}

void Animator::moveSources(double time) {
    batchIds_.clear();
    batchPoses_.clear();
    for (Moving& moving : sources_) {
        const Source& source = scene_.sources[moving.index];
        const EarshotSource id = stage_.sources()[moving.index];
        const bool moved = changeTo(moving.pose, moving.tracks.poseAt(time));
        if (moving.tracks.teleportsBetween(time_, time)) {
            check(
                earshot_sources_set_poses(world_, &id, 1, &moving.pose, 0, EARSHOT_MOVE_TELEPORT));
        } else if (moved) {
            batchIds_.push_back(id);
            batchPoses_.push_back(moving.pose);
        }
        if (changeTo(moving.on, moving.tracks.playingAt(time, source.playing))) {
            check(earshot_sources_set_playing(world_, &id, 1, moving.on ? 1 : 0));
        }
    }
    if (!batchIds_.empty()) {
        check(earshot_sources_set_poses(world_, batchIds_.data(),
                                        static_cast<uint32_t>(batchIds_.size()), batchPoses_.data(),
                                        0, 0));
    }
}

void Animator::moveListeners(double time, bool jump) {
    for (size_t i = 0; i < scene_.listeners.size(); ++i) {
        const Listener& listener = scene_.listeners[i];
        const EarshotListener id = stage_.listeners()[i];
        if (id.id == 0) {
            continue;
        }
        if (listener.camera && !listener.camera->keyframes.empty()) {
            EarshotListenerDef def;
            earshot_listener_def_init(&def, sizeof def);
            check(earshot_listener_get(world_, id, &def));
            def.camera = cameras_[i].poseAt(time);
            check(earshot_listener_set(world_, id, &def));
        }
        const bool teleports = jump || listeners_[i].teleportsBetween(time_, time);
        if (teleports || !listener.keyframes.empty()) {
            const EarshotPose pose =
                listener.recorded.life ? poseAt(listener, time) : listeners_[i].poseAt(time);
            check(earshot_listener_set_pose(world_, id, &pose,
                                            teleports ? EARSHOT_MOVE_TELEPORT : 0));
        }
    }
}

void Animator::moveTo(double time, bool jump) {
    moveObjects(time);
    moveSources(time);
    moveListeners(time, jump);
    time_ = time;
}

} // namespace earshot::scene
