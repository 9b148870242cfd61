// A sound that is already panned, which is what the game thread posts to the audio thread.
#pragma once

#include "render/control/sound.h"
#include "render/history.h"

namespace earshot::detail {

struct ChannelGains {
    Bands gains;
    std::uint32_t channel = 0;
};

// One delayed copy of a voice, which is mixed into some channels.
struct Feed {
    std::uint64_t key = 0; // unchanged from one sound to the next if the delay is to glide
    float travel = 0;      // the delay in frames, as of the sound's `frame`
    float slope = 0;       // the change in frames per frame
    float lag = 0;         // extra frames of delay at the far ear
    std::uint32_t channelCount = 0;
};

struct PannedSound {
    // Each arrival and echo may have a feed for each ear. The side channel and the tail have one
    // each.
    static constexpr std::size_t mostFeeds = 2 * (EARSHOT_MAX_ARRIVALS + EARSHOT_MAX_ECHOES) + 2;
    static constexpr std::size_t mostChannels(std::size_t layoutChannels) {
        return (EARSHOT_MAX_ARRIVALS + EARSHOT_MAX_ECHOES) * layoutChannels + 1 + decayClassCount;
    }

    std::uint32_t epoch = 0;
    std::uint32_t wetFeed = 0;     // the index of the feed that goes to the reverbs
    double frame = 0;              // when the delays apply, by the voice's own count of frames
    float longestDelay = 0;        // frames, over all parts, even silent ones
    History* history = nullptr;    // a delay line that fits every feed; null if none is needed
    Vector<ChannelGains> channels; // the channels of each feed in turn
    std::optional<Vec3f> tailLean; // with reflections; in the world's axes
    // Without reflections, the wet gains are not yet split among reverbs, because only the audio
    // thread knows which reverbs are free.
    Bands wet;
    EnvironmentSends sends;
    InlineVector<Feed, mostFeeds> feeds;

    void prefetchHead() const {
        constexpr std::size_t usualFeeds = 4;
        prefetch(this, sizeof(*this) - (mostFeeds - usualFeeds) * sizeof(Feed));
    }
};

// The sound that is arriving now and, with propagation delay, the newest sound, which is still
// travelling. `later` is played if nothing else is posted within `laterAfter`.
struct PostedSounds {
    std::size_t laterAfter = 0; // frames; 0 with no later sound
    PannedSound now, later;
};

} // namespace earshot::detail
