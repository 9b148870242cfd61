#pragma once

#include "scene/stage.h"

namespace earshot::scene {

// Makes a recording's calls again in a stage's world, which has the scene's own conventions.
class Replayer {
public:
    // The stage must have applied the scene, which has a recording, at `moment`. Both must outlive
    // the replayer.
    Replayer(const Scene& scene, Stage& stage, EarshotWorld* world, Moment moment);

    // Makes each call up to there. It costs what they do, whatever else the scene holds.
    void playTo(Moment moment);
    // Puts everything as it is there, earlier or later, without the calls between.
    void jumpTo(Moment moment);

private:
    // The entry that has a track. `thing` is null if the scene has lost it to an edit.
    struct Owner {
        Subject subject = Subject::Settings;
        size_t index = 0;
        const Recorded* thing = nullptr;
    };

    void move(const Owner& owner, const Step& step);
    void makeCall(const Owner& owner);

    const Scene& scene_;
    Stage& stage_;
    EarshotWorld* world_;
    Moment now_;
    std::vector<Owner> owners_; // by track
};

} // namespace earshot::scene
