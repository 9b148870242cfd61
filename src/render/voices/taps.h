// A voice's feeds as they are heard: their gains and their delays glide to each new value.
#pragma once

#include <span>

#include "render/bands/band_rows.h"
#include "render/voices/panned_sound.h"

namespace earshot::detail {

// A gain may move in steps of up to this share of its tap's loudest gain, which halves the work of
// mixing. Their buzz is then over 72 dB down. A fade that has come to this share is over.
inline constexpr float finestStep = 1.5e-3F;

struct TapChannel {
    Bands from, change; // its gains, at the start of its tap's ramp and over all of it
    std::uint32_t channel = 0;
};

struct Tap {
    std::uint64_t key = 0;
    // Results come in steps, and pitch is the delay's slope. Three lowpasses in a row smooth it.
    std::array<double, 3> travel{};
    double goal = 0; // frames
    float slope = 0; // at which the goal moves on
    float lagFrom = 0, lagChange = 0;
    Ramp ramp;          // with no step, it is at rest
    float fadeFrom = 1; // while it fades: the share of its last feed's gains that the ramp began at
    std::uint16_t firstChannel = 0, channelCount = 0;
    std::uint16_t liveChannels = 0; // the rest are fading out
    bool heard = false;             // it has started
    bool fading = false;
    bool retired = false; // on its way out, and no new feed may take it over
    bool fine = false;    // its gains move so slowly that they may move in steps

    float shareLeft() const { return fading ? fadeFrom * (1 - ramp.progress) : 1; }
    double delay() const { return travel.back() + (lagFrom + lagChange * ramp.progress); }
};

// Fixed in size, so that the audio thread never allocates.
struct TapList {
    // Room for every feed, and more that are fading.
    static constexpr std::size_t mostTaps = 48;

    explicit TapList(std::size_t layoutChannels)
        : channels(2 * PannedSound::mostChannels(layoutChannels)) {}

    std::span<Tap> used() { return std::span(taps).first(tapCount); }
    std::span<const Tap> used() const { return std::span(taps).first(tapCount); }
    std::span<TapChannel> channelsOf(const Tap& tap) {
        return std::span(channels).subspan(tap.firstChannel, tap.channelCount);
    }

    std::size_t tapCount = 0;
    std::size_t channelCount = 0;
    Vector<TapChannel> channels;
    std::array<Tap, mostTaps> taps;
};

// The next glide of a voice's taps.
struct TapGlide {
    const PannedSound& sound;
    std::span<const ChannelGains> sends; // more channels for its wet feed
    float perFrame;                      // the share of the way that a frame covers; 1: at once
    double age;                          // frames since the sound's delays held
    float leap;      // frames. A delay that is further off than this is crossfaded
    float smoothing; // frames by which each lowpass of a delay lags
};

// `scratch` is for the same layout.
void aimTaps(TapList& list, const TapGlide& glide, TapList& scratch);
// Fades every tap out for good.
void retireTaps(TapList& list, float perFrame);

} // namespace earshot::detail
