// Reflections are rendered by a few reverbs of fixed decay times, called decay classes. Each band
// of a voice feeds the two classes whose times lie either side of its own. The reverbs are built
// alike, so their sum is one tail with a decay time between theirs.
#pragma once

#include "render/voices/panned_sound.h"

namespace earshot::detail {

// The decay times in seconds, from 0.125 to 35 at a ratio of 1.6. With a larger ratio, the sum of
// two would not decay at a steady rate.
inline constexpr std::array<float, decayClassCount> classDecayTimes = [] {
    std::array<float, decayClassCount> times{0.125F};
    for (std::size_t index = 1; index < times.size(); ++index) {
        times[index] = times[index - 1] * 1.6F;
    }
    return times;
}();

// Appends the gains of the classes that a tail feeds, and returns how many there are. Each send's
// share of the tail takes the decay time of the send's environment.
std::uint32_t shareAmongDecayClasses(const Sound::Tail& tail, const EnvironmentSends& sends,
                                     Vector<ChannelGains>& channels);

} // namespace earshot::detail
