// When the nearest point of an area jumps to another side, the sound from the old side fades out as
// that from the new one fades in.
#pragma once

#include "paths/hearing.h"

namespace earshot::detail {

class Crossfade {
public:
    // `heard` is the last result, any earlier fade included.
    void start(const Hearing& heard);
    void advance(double seconds);
    bool running() const { return left_ > 0; }

    // Turns the new side's result into what is heard.
    void blendInto(Hearing& now) const;

private:
    Hearing old_;
    float left_ = 0;             // from 1 to 0
    std::uint32_t idOffset_ = 0; // keeps the two sides' arrivals apart
};

} // namespace earshot::detail
