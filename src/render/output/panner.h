#pragma once

#include <optional>

#include "render/output/head.h"
#include "render/voices/panned_sound.h"

namespace earshot::detail {

// A voice's propagation delay.
struct Travel {
    float longest = 0;      // frames; 0: no propagation delay
    std::uint32_t lead = 0; // the arrival whose delay the reverb and the side channel take
};

// Works out where a sound goes.
class Panner {
public:
    Panner(Output output, float rate, std::optional<Head> head);

    void pan(const Sound& sound, Travel& travel, PannedSound& panned) const;

    float rate() const { return rate_; }
    float longestLag() const { return head_ ? longestEarLag * rate_ : 0; }

private:
    EarResponse responseTo(const Vec3f& direction, float diffuse) const;
    void settleEar(std::uint32_t ear, const Bands& kept, DryFeeds& feeds) const;

    Output output_;
    float rate_;
    std::optional<Head> head_;
};

} // namespace earshot::detail
