// Records a world while it is put through random operations. In a build with no scene library, it
// does nothing.
#pragma once

#include <earshot/scene.h>

#include "stress/dice.h"

class Recording {
public:
    explicit Recording(EarshotWorld* world) : world_(world) {}
    ~Recording();
    Recording(const Recording&) = delete;
    Recording& operator=(const Recording&) = delete;

    // Mostly goes on, but may start or stop.
    void step(Dice& dice);
    // Saves what it holds, and expects that to open. False if there was nothing to save.
    bool saveAndOpen();

private:
    [[maybe_unused]] EarshotWorld* world_;
    [[maybe_unused]] EarshotRecorder* recorder_ = nullptr;
};
