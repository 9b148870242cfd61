// A voice's recent results, so that its sound is heard as it was when it left its source.
#pragma once

#include "base/memory.h"
#include "render/control/sound.h"

namespace earshot::detail {

class SoundLog {
public:
    // Seconds. With 0 only the newest result is kept.
    explicit SoundLog(double longestDelay) : longestDelay_(longestDelay) {}

    // Whether adding `sound` would discard the whole log, as after a teleport.
    bool breaksWith(const Sound& sound) const;
    // `seconds` is the time since the last call to add() or wait().
    void add(const Sound& sound, double seconds);
    // Lets time pass with no new result.
    void wait(double seconds);

    bool empty() const { return entries_.empty(); }
    const Sound& newest() const { return entries_.back().sound; }
    // Whether the source has changed since the sound that is arriving now left it.
    bool behind() const { return oldest_ + 1 < entries_.size(); }

    // Returns the sound that reaches `listener` now, which is either newest() or `scratch`.
    const Sound& arriving(const ListenerPose& listener, Sound& scratch);

private:
    // A stretch of time in which the source neither moved nor changed its gain. All its results
    // describe the same emitted sound, so only the last is kept, which has the latest obstacles.
    struct Entry {
        double since, until; // seconds
        Sound::Emitter emitter;
        Sound sound;
    };
    class Reader;

    double longestDelay_;
    double now_ = 0;
    std::size_t oldest_ = 0; // the entries before it are no longer needed
    Vector<Entry> entries_;
};

} // namespace earshot::detail
