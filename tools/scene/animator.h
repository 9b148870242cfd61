#pragma once

#include "scene/stage.h"
#include "scene/timeline.h"

namespace earshot::scene {

// Passes on to a stage's world, which has the scene's own conventions, what the keyframes change.
class Animator {
public:
    // The stage must have applied the scene at `time`. Both must outlive the animator.
    Animator(const Scene& scene, const Stage& stage, EarshotWorld* world, double time);

    // With `jump`, every listener teleports, which settles every source.
    void moveTo(double time, bool jump);

private:
    // Something that has keyframes, and what the world was last told of it.
    struct Moving {
        size_t index;
        Tracks tracks;
        EarshotPose pose;
        float openness;
        bool on; // enabled or playing
    };

    void moveObjects(double time);
    void moveSources(double time);
    void moveListeners(double time, bool jump);

    const Scene& scene_;
    const Stage& stage_;
    EarshotWorld* world_;
    double time_;
    std::vector<Moving> objects_, sources_;
    std::vector<Tracks> listeners_, cameras_;
    std::vector<EarshotSource> batchIds_;
    std::vector<EarshotPose> batchPoses_;
};

} // namespace earshot::scene
