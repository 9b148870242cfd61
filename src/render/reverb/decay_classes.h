// Reflections ring in reverbs of fixed decay times. Each band of a voice feeds the two whose times
// lie round its own. They are built alike, so their sum is one tail with a slope between theirs.
#pragma once

#include "render/voices/panned_sound.h"

namespace earshot::detail {

// Seconds: from 0.125 to 35, at a ratio of 1.6. A wider one would bend the sum's slope.
inline constexpr std::array<float, decayClassCount> classDecayTimes = [] {
    std::array<float, decayClassCount> times{0.125F};
    for (std::size_t index = 1; index < times.size(); ++index) {
        times[index] = times[index - 1] * 1.6F;
    }
    return times;
}();

// Adds the gains for the classes that a tail feeds, and returns how many. Each send gives its share
// of the tail its environment's decay time.
std::uint32_t shareAmongDecayClasses(const Sound::Tail& tail, const EnvironmentSends& sends,
                                     Vector<ChannelGains>& channels);

} // namespace earshot::detail
