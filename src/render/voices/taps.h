// A tap plays one of a voice's feeds on the audio thread. Its gains and its delay glide to each new
// value.
#pragma once

#include <span>

#include "render/bands/band_rows.h"
#include "render/voices/panned_sound.h"

namespace earshot::detail {

// A gain may move in steps of up to this share of its tap's loudest gain, which halves the work of
// mixing. The steps' buzz is then over 72 dB down. A fade ends when it falls to this share.
inline constexpr float finestStep = 1.5e-3F;

struct TapChannel {
    Bands from, change; // the gains at the start of the tap's ramp, and their change over it
    std::uint32_t channel = 0;
};

struct Tap {
    std::uint64_t key = 0;
    // The delay in frames after each of three lowpasses in a row. Results come in steps, and pitch
    // follows the delay's slope, so the delay must be smoothed.
    std::array<double, 3> travel{};
    double goal = 0; // the delay that `travel` follows, in frames
    float slope = 0; // the goal's change in frames per frame
    float lagFrom = 0, lagChange = 0;
    Ramp ramp;          // a step of 0 means that the tap is at rest
    float fadeFrom = 1; // while fading: the share of the last feed's gains at the ramp's start
    std::uint16_t firstChannel = 0, channelCount = 0;
    std::uint16_t liveChannels = 0; // the rest are fading out
    bool heard = false;             // the tap has started to play
    bool fading = false;
    bool retired = false; // the tap is fading out, and no new feed may take it over
    bool fine = false;    // the gains change so slowly that they may move in steps

    float shareLeft() const { return fading ? fadeFrom * (1 - ramp.progress) : 1; }
    double delay() const { return travel.back() + (lagFrom + lagChange * ramp.progress); }
};

// The list has a fixed size, so that the audio thread never allocates.
struct TapList {
    // There is room for every feed, and for more taps that are fading out.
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
    std::span<const ChannelGains> sends; // more channels for the sound's wet feed
    float perFrame;                      // the share of the glide that one frame covers; 1: at once
    double age;                          // frames since the sound's delays applied
    float leap;                          // frames; a delay that changes by more is crossfaded
    float smoothing;                     // frames by which each lowpass of a delay lags
};

// Starts the taps gliding to a new sound. `scratch` must have been made for the same layout.
void aimTaps(TapList& list, const TapGlide& glide, TapList& scratch);
// Fades every tap out for good.
void retireTaps(TapList& list, float perFrame);

} // namespace earshot::detail
