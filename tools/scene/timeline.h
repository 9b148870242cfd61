// What the keyframes, or the recording, say at a given time.
#pragma once

#include "scene/recording.h"

namespace earshot::scene {

// The scene's own, or else the time of its last keyframe or recorded update.
double durationOf(const Scene& scene);
// Frames run from 0 to this: a recording's updates, and then or otherwise one each 1 / rate.
int64_t lastFrameOf(const Scene& scene);
double timeOfFrame(const Scene& scene, int64_t frame);
// After the last of the recorded updates that are no later than `time`.
Moment momentOf(const Scene& scene, double time);

// Whether the game had made it, and not yet destroyed it. One that is absent is neither enabled
// nor playing.
bool presentAt(const Recorded& thing, double time);

Vec3 positionAt(const Motion& motion, double time);
Vec3 rotationAt(const Motion& motion, double time);
EarshotPose poseAt(const Motion& motion, double time);
// `step` is the thing's own at that time.
EarshotPose poseAt(const Motion& motion, const Step& step, double time);
float opennessAt(const Object& object, double time);
bool enabledAt(const Object& object, double time);
bool playingAt(const Source& source, double time);
// Whether a teleport falls after `from`, and no later than `to`.
bool teleportsBetween(const Motion& motion, double from, double to);
// Likewise for a recorded stop. A game may stop a source and start it again within one frame.
bool stopsBetween(const Source& source, double from, double to);

// The keyframes' answers for one thing, frame after frame. The functions above step over the
// keyframes of other tracks, which is slow on a long recording.
class Tracks {
public:
    explicit Tracks(const Motion& motion);

    EarshotPose poseAt(double time) const;
    // Each takes the value outside the keyframes.
    float opennessAt(double time, float still) const;
    bool enabledAt(double time, bool initial) const;
    bool playingAt(double time, bool initial) const;
    bool teleportsBetween(double from, double to) const;

private:
    Motion positions_, rotations_, openness_, switches_, teleports_;
};

// Degrees about the world's X, then Y, then Z; and back.
EarshotQuat quatFromDegrees(Vec3 degrees);
Vec3 degreesFromQuat(EarshotQuat rotation);

} // namespace earshot::scene
