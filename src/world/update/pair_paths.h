// The state of one pair's paths, and their last result.
#pragma once

#include "paths/track/path_tracker.h"

namespace earshot::detail {

struct PairPaths {
    enum class State : std::uint8_t {
        off,
        awake,
        asleep, // settled, and skipped until something changes
        dozing  // quiet and refused work, so it takes part only in every fourth update
    };

    bool on() const { return state != State::off; }

    State state = State::off;
    bool estimated = false;
    std::uint8_t count = 0;
    std::int32_t status = EARSHOT_PATH_OFF;
    std::uint32_t followWaited = 0; // updates for which each kind of work has been put off
    std::uint32_t searchWaited = 0;
    std::uint64_t asleepAt = 0;           // the origin's changes() when the paths fell asleep
    const Hearing* hearing = nullptr;     // the ambience's, or the tracker's once it has an answer
    std::shared_ptr<PathTracker> tracker; // kept while the source is stopped, to reuse its memory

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
