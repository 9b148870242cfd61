// When the nearest point of an area jumps to another side, the sound from the old side fades out as
// that from the new one fades in.
#pragma once

#include "paths/hearing.h"

namespace earshot::detail {

class Crossfade {
public:
    // `heard` is the last result, including any earlier crossfade.
    void start(const Hearing& heard);
    void advance(double seconds);
    bool running() const { return left_ > 0; }

    // Blends the old side into `now`, which is the new side's result.
    void blendInto(Hearing& now) const;

private:
    Hearing old_;
    float left_ = 0;             // from 1 to 0
    std::uint32_t idOffset_ = 0; // keeps the ids of the two sides' arrivals apart
};

} // namespace earshot::detail
