// The paths of one source and listener, and what they last gave.
#pragma once

#include "paths/track/path_tracker.h"

namespace earshot::detail {

struct PairPaths {
    enum class State : std::uint8_t {
        off,
        awake,
        asleep, // it has settled, and is not looked at until something changes
        dozing  // it is quiet, and was refused work: it asks again, and is heard again, only every
                // few updates
    };

    bool on() const { return state != State::off; }

    State state = State::off;
    bool estimated = false;
    std::uint8_t count = 0;
    std::int32_t status = EARSHOT_PATH_OFF;
    std::uint32_t followWaited = 0; // updates for which each kind of work has been put off
    std::uint32_t searchWaited = 0;
    std::uint64_t asleepAt = 0;           // the origin's changes()
    const Hearing* hearing = nullptr;     // an ambience's, or the tracker's if it has answered()
    std::shared_ptr<PathTracker> tracker; // kept for its memory while the source is stopped

    // See SearchScheduler for `turn`.
    void restart(std::uint32_t turn, double time) {
        stop();
        if (tracker == nullptr) {
            tracker = makeShared<PathTracker>();
        }
        tracker->reset(turn, time);
        state = State::awake;
    }
    void stop() { *this = {.tracker = std::move(tracker)}; }
};

} // namespace earshot::detail
