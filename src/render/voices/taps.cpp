#include "render/voices/taps.h"

namespace earshot::detail {
namespace {

Bands sizeOf(const Bands& values) { return max(values, 0 - values); }
Bands reachedGains(const TapChannel& channel, const Tap& tap) {
    return channel.from + channel.change * tap.ramp.progress;
}

void startRamp(Tap& tap, float lag, float perFrame) {
    tap.lagFrom += tap.lagChange * tap.ramp.progress;
    tap.lagChange = lag - tap.lagFrom;
    tap.ramp = {0, perFrame};
}

void fadeOut(Tap& tap, std::span<TapChannel> channels, float perFrame) {
    for (TapChannel& channel : channels) {
        channel.from = reachedGains(channel, tap);
        channel.change = 0 - channel.from;
    }
    tap.fadeFrom = tap.shareLeft();
    tap.fading = true;
    tap.liveChannels = 0;
    tap.fine = tap.fadeFrom * perFrame * gainStepFrames <= finestStep;
    startRamp(tap, tap.lagFrom + tap.lagChange * tap.ramp.progress, perFrame);
}

// Builds the next list from the last one, feed by feed.
class TapAimer {
public:
    TapAimer(TapList& last, const TapGlide& glide, TapList& next)
        : last_(last), glide_(glide), next_(next),
          reserved_(glide.sound.channels.size() + glide.sends.size()) {
        next_.tapCount = next_.channelCount = 0;
    }

    void addFeed(const Feed& feed, std::span<const ChannelGains> own,
                 std::span<const ChannelGains> sends) {
        const double goal = feed.travel + feed.slope * glide_.age;
        const Tap* old = claim(feed, goal);
        const std::span<const TapChannel> before =
            old != nullptr ? last_.channelsOf(*old) : std::span<TapChannel>();
        Tap& tap = next_.taps[next_.tapCount] = old != nullptr ? *old : newTap(feed, goal);
        tap.firstChannel = static_cast<std::uint16_t>(next_.channelCount);

        std::uint64_t continued = 0; // a bit for each channel in `before`
        Bands loudest;
        Bands fastest;
        const auto add = [&](std::uint32_t channel, const Bands& from, const Bands& to) {
            next_.channels[next_.channelCount++] = {from, to - from, channel};
            loudest = max(loudest, max(sizeOf(from), sizeOf(to)));
            fastest = max(fastest, sizeOf(to - from));
        };
        std::size_t index = 0;
        for (const auto wanted : {own, sends}) {
            for (const ChannelGains& each : wanted) {
                // Channels usually come in the same order as before, so search only if the next one
                // does not match.
                if (index >= before.size() || before[index].channel != each.channel) {
                    index = static_cast<std::size_t>(
                        std::ranges::find(before, each.channel, &TapChannel::channel) -
                        before.begin());
                }
                const bool known = index < before.size();
                continued |= known ? std::uint64_t{1} << index : 0;
                const Bands from = known ? reachedGains(before[index++], tap) : 0;
                add(each.channel, glide_.perFrame < 1 ? from : each.gains, each.gains);
            }
        }
        tap.liveChannels = static_cast<std::uint16_t>(next_.channelCount - tap.firstChannel);
        reserved_ -= tap.liveChannels;
        for (index = 0; index < before.size(); ++index) {
            if ((continued >> index & 1U) == 0 && hasRoomFor(1)) {
                const Bands from = reachedGains(before[index], tap);
                if (greatest(sizeOf(from)) > finestStep * greatest(loudest)) {
                    add(before[index].channel, from, 0);
                }
            }
        }
        tap.channelCount = static_cast<std::uint16_t>(next_.channelCount - tap.firstChannel);
        tap.fine =
            greatest(fastest) * glide_.perFrame * gainStepFrames <= finestStep * greatest(loudest);
        tap.goal = goal;
        tap.slope = feed.slope;
        tap.fading = false;
        startRamp(tap, feed.lag, glide_.perFrame);
        next_.tapCount += tap.channelCount > 0 ? 1 : 0;
    }

    // Fades out the taps that no feed claimed. The oldest are listed last, and are dropped if there
    // is no room.
    void fadeTheRest() {
        for (std::size_t index = 0; index < last_.tapCount; ++index) {
            const Tap& old = last_.taps[index];
            if ((claimed_ >> index & 1U) != 0 || next_.tapCount == TapList::mostTaps ||
                !hasRoomFor(old.channelCount)) {
                continue;
            }
            Tap& tap = next_.taps[next_.tapCount++] = old;
            tap.firstChannel = static_cast<std::uint16_t>(next_.channelCount);
            std::ranges::copy(last_.channelsOf(old), &next_.channels[next_.channelCount]);
            next_.channelCount += old.channelCount;
            // Fades restart with the other glides, so that a sum of taps moves in a straight line.
            if (!old.retired) {
                fadeOut(tap, next_.channelsOf(tap), glide_.perFrame);
                tap.retired = (leapt_ >> index & 1U) != 0;
            }
        }
    }

private:
    bool hasRoomFor(std::size_t count) const {
        return next_.channelCount + reserved_ + count <= next_.channels.size();
    }

    const Tap* claim(const Feed& feed, double goal) {
        for (std::size_t index = 0; index < last_.tapCount; ++index) {
            const Tap& tap = last_.taps[index];
            if (tap.key == feed.key && !tap.retired) {
                const bool leaps = std::abs(tap.goal - goal) > glide_.leap;
                (leaps ? leapt_ : claimed_) |= std::uint64_t{1} << index;
                return leaps ? nullptr : &tap;
            }
        }
        return nullptr;
    }

    // A new tap's lowpasses start as if its delay had always moved at the feed's slope.
    Tap newTap(const Feed& feed, double goal) const {
        Tap tap;
        tap.key = feed.key;
        tap.lagFrom = feed.lag;
        for (double& stage : tap.travel) {
            stage = goal -= feed.slope * glide_.smoothing;
        }
        return tap;
    }

    TapList& last_;
    const TapGlide& glide_;
    TapList& next_;
    std::size_t reserved_;                  // channels kept for the feeds still to come
    std::uint64_t claimed_ = 0, leapt_ = 0; // a bit for each tap of the last list
};

} // namespace

void aimTaps(TapList& list, const TapGlide& glide, TapList& scratch) {
    static_assert(TapList::mostTaps <= 64 && TapList::mostTaps >= 2 * PannedSound::mostFeeds);
    assert(scratch.channels.size() == list.channels.size());
    const PannedSound& sound = glide.sound;
    TapAimer aimer(list, glide, scratch);
    std::span<const ChannelGains> channels = sound.channels;
    for (std::size_t index = 0; index < sound.feeds.size(); ++index) {
        const Feed& feed = sound.feeds[index];
        aimer.addFeed(feed, channels.first(feed.channelCount),
                      glide.sends.first(index == sound.wetFeed ? glide.sends.size() : 0));
        channels = channels.subspan(feed.channelCount);
    }
    aimer.fadeTheRest();
    list.tapCount = scratch.tapCount;
    list.channelCount = scratch.channelCount;
    std::copy_n(scratch.taps.begin(), scratch.tapCount, list.taps.begin());
    std::copy_n(scratch.channels.begin(), scratch.channelCount, list.channels.begin());
}

void retireTaps(TapList& list, float perFrame) {
    for (Tap& tap : list.used()) {
        if (!tap.retired) {
            fadeOut(tap, list.channelsOf(tap), perFrame);
            tap.retired = true;
        }
    }
}

} // namespace earshot::detail
