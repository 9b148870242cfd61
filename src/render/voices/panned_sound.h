// What crosses from the game thread to the audio thread: a sound that is already panned.
#pragma once

#include "base/prefetch.h"
#include "render/signal.h"
#include "render/voices/sound.h"

namespace earshot::detail {

// One delayed copy of a voice on its way to one channel.
struct Feed {
    // Arrivals that are not delayed cannot be told apart, and share a feed for each channel.
    static constexpr std::uint64_t undelayed = std::uint64_t{1} << 32U;

    std::uint64_t arrival;
    std::uint32_t channel;
    float travel; // frames
    float lag;    // frames more, at the ear that is turned away
    EarGains gains;
};

template <std::size_t Capacity> struct Feeds {
    static constexpr std::size_t capacity = Capacity;

    std::size_t count = 0;
    std::array<Feed, capacity> items;

    Feed* begin() { return items.data(); }
    Feed* end() { return items.data() + count; }

    // The feed for that arrival and channel. A new one is silent.
    Feed& findOrAdd(std::uint64_t arrival, std::uint32_t channel, float travel, float lag) {
        for (Feed& feed : *this) {
            if (feed.arrival == arrival && feed.channel == channel) {
                return feed;
            }
        }
        return items[count++] = {arrival, channel, travel, lag, {}};
    }
};
// Each arrival to each ear, and the side channel.
using DryFeeds = Feeds<2 * EARSHOT_MAX_ARRIVALS + 1>;
// Each send, and the surroundings.
using WetFeeds = Feeds<EARSHOT_MAX_SENDS + 1>;

struct PannedSound {
    std::uint32_t epoch = 0;

    // The wet signal stays whole, since only the audio thread knows which reverbs are free.
    std::uint32_t sendCount = 0;
    std::uint64_t wetArrival = 0;
    float wetTravel = 0; // frames
    Bands wet;
    std::array<Sound::Send, EARSHOT_MAX_SENDS> sends;

    DryFeeds dry;

    // Starts to fetch all of a sound that has two arrivals in two ears.
    void prefetchUsualFeeds() const {
        constexpr std::size_t usualFeeds = 4;
        prefetch(this, sizeof(*this) - (DryFeeds::capacity - usualFeeds) * sizeof(Feed));
    }
};

} // namespace earshot::detail
