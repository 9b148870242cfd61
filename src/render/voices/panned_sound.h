// What crosses from the game thread to the audio thread: a sound that is already panned.
#pragma once

#include "render/control/sound.h"
#include "render/history.h"

namespace earshot::detail {

struct ChannelGains {
    Bands gains;
    std::uint32_t channel = 0;
};

// One delayed copy of a voice, on its way to some channels.
struct Feed {
    std::uint64_t key = 0; // the same from one sound to the next, while the delay is to glide
    float travel = 0;      // frames, as of the sound's `frame`
    float slope = 0;       // frames a frame
    float lag = 0;         // frames more, at an ear that is turned away
    std::uint32_t channelCount = 0;
};

struct PannedSound {
    // Each arrival and echo to a near ear and a far one, the side channel, and the tail.
    static constexpr std::size_t mostFeeds = 2 * (EARSHOT_MAX_ARRIVALS + EARSHOT_MAX_ECHOES) + 2;
    static constexpr std::size_t mostChannels(std::size_t layoutChannels) {
        return (EARSHOT_MAX_ARRIVALS + EARSHOT_MAX_ECHOES) * layoutChannels + 1 + decayClassCount;
    }

    std::uint32_t epoch = 0;
    std::uint32_t wetFeed = 0;     // the one that the reverbs hear
    double frame = 0;              // of the voice's own, at which its delays hold
    float longestDelay = 0;        // frames, of any part, however silent
    History* history = nullptr;    // long enough for all of them; null if none is needed
    Vector<ChannelGains> channels; // each feed's in turn
    std::optional<Vec3f> tailLean; // with reflections; in the world's axes
    // Otherwise the wet signal stays whole, since only the audio thread knows which reverbs are
    // free.
    Bands wet;
    EnvironmentSends sends;
    InlineVector<Feed, mostFeeds> feeds;

    void prefetchHead() const {
        constexpr std::size_t usualFeeds = 4;
        prefetch(this, sizeof(*this) - (mostFeeds - usualFeeds) * sizeof(Feed));
    }
};

// A sound, and with propagation delay the newer one that is still on its way. That is played if no
// other comes in time.
struct PostedSounds {
    std::size_t laterAfter = 0; // frames; 0 with no later sound
    PannedSound now, later;
};

} // namespace earshot::detail
