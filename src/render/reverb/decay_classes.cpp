#include "render/reverb/decay_classes.h"

#include "render/reverb/space.h"

namespace earshot::detail {
namespace {

// A share of a tail's amplitude, with its decay times.
struct Slope {
    float share = 0;
    Bands times;
};
using Slopes = InlineVector<Slope, EARSHOT_MAX_SENDS + 1>;

Bands withinClasses(const Bands& times) {
    return min(max(times, classDecayTimes.front()), classDecayTimes.back());
}

Slopes slopesOf(const Sound::Tail& tail, const EnvironmentSends& sends) {
    constexpr Bands environmentShape{
        {environmentBass, environmentBass, 1, 1, 1, 1, environmentTreble, environmentTreble}};
    Slopes slopes;
    const float left = shareAmongSends(sends, [&](const EnvironmentSend& send, float share) {
        slopes.add({share, withinClasses(environmentShape * send.decayTime)});
    });
    if (left > 0) {
        slopes.add({left, withinClasses(tail.decayTimes)});
    }
    return slopes;
}

// The total energy of the slopes. Two tails add by amplitude only as far as their envelopes are
// alike.
Bands energyOf(const Slopes& slopes) {
    Bands energy;
    for (const Slope& a : slopes) {
        for (const Slope& b : slopes) {
            energy =
                energy + sqrt(a.times * b.times) / (a.times + b.times) * (2 * a.share * b.share);
        }
    }
    return energy;
}

// Where each time lies between the previous class's time (0) and that of class `index` (1).
Bands reached(const Bands& times, std::size_t index) {
    if (index == 0 || index == decayClassCount) {
        return index == 0 ? 1 : 0;
    }
    const float before = classDecayTimes[index - 1];
    return min(max((times - before) * (1 / (classDecayTimes[index] - before)), 0), 1);
}

} // namespace

std::uint32_t shareAmongDecayClasses(const Sound::Tail& tail, const EnvironmentSends& sends,
                                     Vector<ChannelGains>& channels) {
    const Slopes slopes = slopesOf(tail, sends);
    const Bands gains = slopes.size() > 1 ? tail.gains / sqrt(energyOf(slopes)) : tail.gains;
    Bands shortest = slopes[0].times;
    Bands longest = shortest;
    for (const Slope& slope : slopes) {
        shortest = min(shortest, slope.times);
        longest = max(longest, slope.times);
    }
    const float least = *std::ranges::min_element(shortest.values);
    const float most = greatest(longest);

    const std::size_t before = channels.size();
    for (std::uint32_t index = 0; index < decayClassCount; ++index) {
        if ((index + 1 < decayClassCount && classDecayTimes[index + 1] <= least) ||
            (index > 0 && classDecayTimes[index - 1] >= most)) {
            continue;
        }
        Bands share;
        for (const Slope& slope : slopes) {
            share = share +
                    (reached(slope.times, index) - reached(slope.times, index + 1)) * slope.share;
        }
        if (const Bands own = share * gains; sum(own) > 0) {
            channels.push_back({own, firstDecayChannel + index});
        }
    }
    return static_cast<std::uint32_t>(channels.size() - before);
}

} // namespace earshot::detail
