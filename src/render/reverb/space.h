// The parameters of a FeedbackReverb: three decay times and a level.
#pragma once

namespace earshot::detail {

struct Space {
    float lowDecay = 1, decay = 1, highDecay = 1; // seconds: below 180 Hz, at 700 Hz, at 4 kHz
    float level = 0;                              // the reverb's gain for a steady sound

    bool operator==(const Space&) const = default;
};

// An environment's decay time is multiplied by these in the bass, and at 4 kHz.
inline constexpr float environmentBass = 1.1F, environmentTreble = 0.7F;

} // namespace earshot::detail
