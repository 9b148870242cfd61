// The audio thread's side of a voice. It writes the host's samples to a delay line, and mixes each
// of its taps into the shared rows.
#pragma once

#include "render/reverb/reverb_bank.h"
#include "render/reverb/tail_energy.h"
#include "render/voices/taps.h"

namespace earshot::detail {

// What all voices of a renderer share, on the audio thread.
struct VoiceContext {
    BandRows& rows;
    ReverbBank& reverbs;
    TailEnergy& tails;
    TapList& scratch;
};

class Voice {
public:
    // The frames that a delay line needs beyond its delays, because interpolation reads four
    // samples.
    static constexpr std::size_t curveFrames = 4;

    Voice(float rate, std::size_t layoutChannels) : rate_(rate), taps_(layoutChannels) {}

    // Starts a glide to a new sound. Call before a block, with the block's length. The sound must
    // last until another is given. Null means that the last sound was given again.
    void aim(const PannedSound* fresh, const VoiceContext& context, std::size_t blockFrames);
    void release();
    // Drops the sound that is still in the delay line.
    void forgetSound();
    // Renders the rows' chunk. Null samples are silence.
    void render(const float* samples, const VoiceContext& context);

    // Call these three in order. Each prefetches memory for render(), and reads what the one before
    // it fetched.
    void prefetchState() const;
    void prefetchTaps() const;
    void prefetchHistory(std::size_t frames) const;

    std::uint64_t frame() const { return frame_; }
    std::size_t sinceAimed() const { return sinceAimed_; }
    std::uint64_t sinceFreshSound() const { return frame_ - freshSoundAt_; }
    bool silent() const { return silentFrames_ > memory_; }
    bool faded() const { return released_ && taps_.tapCount == 0; }
    // Whether all the samples that the voice was given have been heard.
    bool drained() const;
    ReverbSet reverbs() const { return reverbs_; }

private:
    static constexpr std::size_t forever = std::size_t{1} << 30U; // frames

    void moveTo(History& history);
    void forgetHeardSound(float nextDelay);
    const float* takeInput(const float* samples, BandRows& rows);
    double travelOn(Tap& tap, std::size_t frames) const;
    const float* read(const float* input, double from, double to, BandRows& rows) const;
    void mix(const Tap& tap, const float* signal, float progress, BandRows& rows);
    void rampOn(Tap& tap, float progress);

    float rate_;
    const PannedSound* sound_ = nullptr;
    History* history_ = nullptr;
    std::size_t memory_ = 0;             // frames for which a sample may still be heard
    std::size_t remembered_ = forever;   // frames of real input that the history holds
    std::size_t silentFrames_ = forever; // consecutive frames of silent input, up to now
    std::uint64_t frame_ = 0, freshSoundAt_ = 0;
    std::size_t sinceAimed_ = 0;
    std::size_t sinceGlideBegan_ = 0;
    float longestDelay_ = 0; // frames, copied from the current sound
    ReverbSet reverbs_ = 0;
    std::optional<std::uint64_t> tailKey_;
    std::uint32_t epoch_ = 0;
    bool released_ = false;
    TailShare tail_;
    TapList taps_;
};

} // namespace earshot::detail
