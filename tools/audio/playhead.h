#pragma once

#include "audio/sounds.h"

#include <memory>

namespace earshot::audio {

// Plays one sound: from its start each time that it is switched on, with a fade as it is cut off.
class Playhead {
public:
    Playhead(std::shared_ptr<const Samples> sound, bool loops);

    void setPlaying(bool playing);
    // The next block, which is valid until the next call; or null for silence.
    const float* next(size_t frames);

private:
    float sampleAt(size_t& place) const;

    std::shared_ptr<const Samples> sound_;
    bool loops_;
    bool playing_ = false;
    size_t place_ = 0;
    size_t fadingPlace_ = 0;
    size_t fadingFor_ = 0; // frames
    Samples block_;
};

} // namespace earshot::audio
