#include "scene/timeline.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <span>

namespace earshot::scene {
namespace {

using KeyframeIterator = std::vector<Keyframe>::const_iterator;
template <typename Value> using KeyTrack = std::optional<Value> Keyframe::*;

constexpr double radiansPerDegree = std::numbers::pi / 180;

KeyframeIterator firstAfter(const Motion& motion, double time) {
    return std::upper_bound(motion.keyframes.begin(), motion.keyframes.end(), time,
                            [](double at, const Keyframe& key) { return at < key.time; });
}

template <typename Value>
const Keyframe* lastBefore(const Motion& motion, KeyTrack<Value> track, KeyframeIterator end) {
    while (end != motion.keyframes.begin()) {
        if (*--end.*track) {
            return &*end;
        }
    }
    return nullptr;
}

double between(double a, double b, double share) { return a + (b - a) * share; }
float between(float a, float b, double share) {
    return static_cast<float>(between(double{a}, double{b}, share));
}
Vec3 between(Vec3 a, Vec3 b, double share) {
    return {between(a.x, b.x, share), between(a.y, b.y, share), between(a.z, b.z, share)};
}

template <typename Value>
Value interpolated(const Motion& motion, KeyTrack<Value> track, Value still, double time) {
    const auto split = firstAfter(motion, time);
    const Keyframe* before = lastBefore(motion, track, split);
    const auto after = std::find_if(split, motion.keyframes.end(),
                                    [&](const Keyframe& key) { return (key.*track).has_value(); });
    // Before a teleport there is no interpolation: the last keyframe's value holds, or else the
    // entry's.
    if (after == motion.keyframes.end() || after->teleport) {
        return before != nullptr ? *(before->*track) : still;
    }
    if (before == nullptr) {
        return *(*after.*track);
    }
    return between(*(before->*track), *(*after.*track),
                   (time - before->time) / (after->time - before->time));
}

bool switched(const Motion& motion, KeyTrack<bool> track, bool initial, double time) {
    const Keyframe* before = lastBefore(motion, track, firstAfter(motion, time));
    return before != nullptr ? *(before->*track) : initial;
}

const EarshotPose* recordedPose(const Motion& motion, const Step& step) {
    return step.pose == Step::none ? nullptr : &motion.recorded.life->poses[step.pose];
}

// Those after `from`, and no later than `to`.
std::span<const Step> stepsBetween(const Recorded& thing, double from, double to) {
    if (!thing.life || from >= to) {
        return {};
    }
    const auto after = [&](double time) {
        return std::ranges::upper_bound(thing.life->steps, time, {}, &Step::time);
    };
    return {after(from), after(to)};
}

bool isSameTurn(EarshotQuat a, EarshotQuat b) {
    const auto dot = [](EarshotQuat p, EarshotQuat q) {
        return double{p.x} * q.x + double{p.y} * q.y + double{p.z} * q.z + double{p.w} * q.w;
    };
    // Equal to about a thousandth of a degree. A quaternion of zeros equals nothing.
    return dot(a, b) * dot(a, b) > (1 - 1e-10) * dot(a, a) * dot(b, b);
}

} // namespace

double durationOf(const Scene& scene) {
    if (scene.duration) {
        return *scene.duration;
    }
    double last = scene.recording ? scene.recording->updates.back().time : 0;
    const auto include = [&](const Motion& motion) {
        last = motion.keyframes.empty() ? last : std::max(last, motion.keyframes.back().time);
    };
    std::for_each(scene.objects.begin(), scene.objects.end(), include);
    std::for_each(scene.sources.begin(), scene.sources.end(), include);
    for (const Listener& listener : scene.listeners) {
        include(listener);
        if (listener.camera) {
            include(*listener.camera);
        }
    }
    return last;
}

int64_t lastFrameOf(const Scene& scene) {
    double rest = durationOf(scene);
    int64_t recorded = 0;
    if (scene.recording) {
        const auto& updates = scene.recording->updates;
        const auto next =
            std::partition_point(updates.begin() + 1, updates.end(),
                                 [&](const Recording::Update& each) { return each.time <= rest; });
        recorded = next - updates.begin() - 1;
        rest = next == updates.end() ? rest - updates.back().time : 0;
    }
    // 4.1 s at 60 Hz is 246 frames, though the product of the doubles is just under that.
    return recorded + static_cast<int64_t>(std::floor(rest * scene.rate * (1 + 1e-14)));
}

double timeOfFrame(const Scene& scene, int64_t frame) {
    if (!scene.recording) {
        return static_cast<double>(frame) / scene.rate;
    }
    const auto& updates = scene.recording->updates;
    const int64_t recorded = std::min(frame, static_cast<int64_t>(updates.size()) - 1);
    return updates.at(recorded).time + static_cast<double>(frame - recorded) / scene.rate;
}

Moment momentOf(const Scene& scene, double time) {
    return {time, scene.recording ? scene.recording->stepsBy(time) : 0};
}

bool presentAt(const Recorded& thing, double time) { return stepAt(thing, time).present; }

Vec3 positionAt(const Motion& motion, double time) {
    const EarshotPose* pose = recordedPose(motion, stepAt(motion.recorded, time));
    return pose != nullptr ? pose->position
                           : interpolated(motion, &Keyframe::position, motion.position, time);
}

Vec3 rotationAt(const Motion& motion, double time) {
    const EarshotPose* pose = recordedPose(motion, stepAt(motion.recorded, time));
    return pose != nullptr ? degreesFromQuat(pose->rotation)
                           : interpolated(motion, &Keyframe::rotation, motion.rotation, time);
}

EarshotPose poseAt(const Motion& motion, const Step& step, double time) {
    if (const EarshotPose* recorded = recordedPose(motion, step)) {
        return *recorded;
    }
    EarshotPose pose{
        interpolated(motion, &Keyframe::position, motion.position, time),
        quatFromDegrees(interpolated(motion, &Keyframe::rotation, motion.rotation, time))};
    // Unless the entry has been turned since it was recorded.
    if (const Track* life = motion.recorded.life.get();
        life != nullptr && life->exactRotation && isSameTurn(*life->exactRotation, pose.rotation)) {
        pose.rotation = *life->exactRotation;
    }
    return pose;
}

EarshotPose poseAt(const Motion& motion, double time) {
    return poseAt(motion, stepAt(motion.recorded, time), time);
}

float opennessAt(const Object& object, double time) {
    return stepAt(object.recorded, time)
        .level.value_or(interpolated(object, &Keyframe::openness, object.openness, time));
}

bool enabledAt(const Object& object, double time) {
    const Step& step = stepAt(object.recorded, time);
    return step.present &&
           step.on.value_or(switched(object, &Keyframe::enabled, object.enabled, time));
}

bool playingAt(const Source& source, double time) {
    const Step& step = stepAt(source.recorded, time);
    return step.present &&
           step.on.value_or(switched(source, &Keyframe::playing, source.playing, time));
}

bool stopsBetween(const Source& source, double from, double to) {
    return std::ranges::any_of(stepsBetween(source.recorded, from, to),
                               [](const Step& step) { return step.on == false; });
}

bool teleportsBetween(const Motion& motion, double from, double to) {
    if (motion.recorded.life) {
        return std::ranges::any_of(stepsBetween(motion.recorded, from, to),
                                   [](const Step& step) { return step.verb == Verb::Teleport; });
    }
    return from < to && std::any_of(firstAfter(motion, from), firstAfter(motion, to),
                                    [](const Keyframe& key) { return key.teleport; });
}

Tracks::Tracks(const Motion& motion) {
    positions_.position = motion.position;
    rotations_.rotation = motion.rotation;
    for (Keyframe key : motion.keyframes) {
        key.notes.clear();
        const auto addIf = [&](bool named, Motion& track) {
            if (named) {
                track.keyframes.push_back(key);
            }
        };
        addIf(key.position.has_value(), positions_);
        addIf(key.rotation.has_value(), rotations_);
        addIf(key.openness.has_value(), openness_);
        addIf(key.teleport, teleports_);
        addIf(key.enabled.has_value() || key.playing.has_value(), switches_);
    }
}

EarshotPose Tracks::poseAt(double time) const {
    return {positionAt(positions_, time), quatFromDegrees(rotationAt(rotations_, time))};
}

bool Tracks::teleportsBetween(double from, double to) const {
    return scene::teleportsBetween(teleports_, from, to);
}

float Tracks::opennessAt(double time, float still) const {
    return interpolated(openness_, &Keyframe::openness, still, time);
}

bool Tracks::enabledAt(double time, bool initial) const {
    return switched(switches_, &Keyframe::enabled, initial, time);
}

bool Tracks::playingAt(double time, bool initial) const {
    return switched(switches_, &Keyframe::playing, initial, time);
}

EarshotQuat quatFromDegrees(Vec3 degrees) {
    if (degrees.x == 0 && degrees.y == 0 && degrees.z == 0) {
        return {0, 0, 0, 1};
    }
    constexpr double half = radiansPerDegree / 2;
    const double cx = std::cos(degrees.x * half), sx = std::sin(degrees.x * half);
    const double cy = std::cos(degrees.y * half), sy = std::sin(degrees.y * half);
    const double cz = std::cos(degrees.z * half), sz = std::sin(degrees.z * half);
    return {static_cast<float>(sx * cy * cz - cx * sy * sz),
            static_cast<float>(cx * sy * cz + sx * cy * sz),
            static_cast<float>(cx * cy * sz - sx * sy * cz),
            static_cast<float>(cx * cy * cz + sx * sy * sz)};
}

// By half-angle sums, which stay exact at a quarter turn about Y where a matrix's entries do not.
Vec3 degreesFromQuat(EarshotQuat rotation) {
    const double x = rotation.x, y = rotation.y, z = rotation.z, w = rotation.w;
    const double below = std::hypot(w - y, x + z), above = std::hypot(w + y, z - x);
    if (below + above == 0) {
        return {};
    }
    double sum = std::atan2(x + z, w - y), difference = std::atan2(z - x, w + y);
    if (below < 1e-7 * above) {
        sum = -difference;
    } else if (above < 1e-7 * below) {
        difference = -sum;
    }
    const auto wrapped = [](double radians) {
        return std::remainder(radians / radiansPerDegree, 360.0);
    };
    const double pitch = 2 * std::atan2(above, below) - std::numbers::pi / 2;
    const Vec3 turn{wrapped(sum - difference), wrapped(pitch), wrapped(sum + difference)};
    // Two sets of angles give this rotation. Prefer the one in which a turn about Y has no X or Z.
    if (std::abs(turn.x) + std::abs(turn.z) > 180) {
        return {std::remainder(turn.x + 180, 360.0), std::remainder(180 - turn.y, 360.0),
                std::remainder(turn.z + 180, 360.0)};
    }
    return turn;
}

} // namespace earshot::scene
