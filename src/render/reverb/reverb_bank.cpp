#include "render/reverb/reverb_bank.h"

namespace earshot::detail {
namespace {

// The reverb gain of an environment, and of surroundings like a living room.
constexpr float roomLevel = 0.4F;

Space spaceOfEnvironment(float decayTime) {
    return {environmentBass * decayTime, decayTime, environmentTreble * decayTime, roomLevel};
}

} // namespace

Space spaceOfSurroundings(float meanFreePath, float openness, float decayTime,
                          const Bands& decayTimes) {
    const float decay = std::clamp(decayTime, 0.05F, 60.F);
    const auto near = [&](float time, float least, float most) {
        return time > 0 ? std::clamp(time, least * decay, most * decay) : decay;
    };
    // A diffuse field's energy goes as decay time over volume. That spans 40 dB from cupboard to
    // cathedral, more than a mix has room for, so its decibels are cut to a third.
    const float size = std::max(meanFreePath, 0.5F) / 2.5F;
    const float energy = std::min(decayTime, 60.F) / (0.5F * size * size * size);
    const float level = roomLevel * std::pow(energy, 1 / 6.F) * (1 - openness);
    return {near((decayTimes[0] + decayTimes[1]) / 2, 0.4F, 2.5F), decay,
            near(decayTimes[6], 0.2F, 1), level};
}

ReverbBank::ReverbBank(float rate, std::size_t forEnvironments)
    : reverbs_(forEnvironments + 1, FeedbackReverb(rate)), environments_(forEnvironments + 1) {}

ReverbSet ReverbBank::route(const Bands& wet, const EnvironmentSends& sends,
                            ReverbSends& channels) {
    if (sum(wet) == 0) {
        return 0;
    }
    ReverbSet used = 0;
    const auto add = [&](std::size_t index, float share) {
        const auto channel = static_cast<std::uint32_t>(firstReverbChannel + index);
        ChannelGains* known = std::ranges::find(channels, channel, &ChannelGains::channel);
        ChannelGains& own = known != channels.end() ? *known : channels.add({0, channel});
        own.gains = own.gains + wet * share;
        used |= ReverbSet{1} << index;
    };
    const float left = shareAmongSends(
        sends, [&](const EnvironmentSend& send, float share) { add(reverbFor(send), share); });
    if (left > 0) {
        add(0, left);
    }
    return used;
}

std::size_t ReverbBank::reverbFor(const EnvironmentSend& send) {
    std::size_t own = 0;
    std::size_t idle = 0;
    std::size_t nearest = 0;
    float leastRatio = 0;
    for (std::size_t index = reverbs_.size() - 1; index > 0; --index) {
        if ((inUse_ >> index & 1U) == 0 && !reverbs_[index].ringing()) {
            idle = index;
        } else if (environments_[index] == send.environment && send.environment != 0) {
            own = index;
            break;
        } else {
            const float decay = reverbs_[index].space().decay;
            const float ratio = std::max(decay, send.decayTime) / std::min(decay, send.decayTime);
            if (nearest == 0 || ratio < leastRatio) {
                nearest = index;
                leastRatio = ratio;
            }
        }
    }
    // The reverbs are linear and identical, so environments with the same decay time share one.
    if (own == 0 && leastRatio != 1) {
        own = idle;
    }
    if (own != 0) {
        environments_[own] = send.environment;
        reverbs_[own].setSpace(spaceOfEnvironment(send.decayTime));
    }
    const std::size_t index = own != 0 ? own : nearest;
    inUse_ |= ReverbSet{1} << index;
    return index;
}

} // namespace earshot::detail
