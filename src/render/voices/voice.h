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

// One sound on the audio thread.
class Voice {
public:
    // Frames that a delay line needs beyond its delays: interpolation draws a curve through four.
    static constexpr std::size_t curveFrames = 4;

    Voice(float rate, std::size_t layoutChannels) : rate_(rate), taps_(layoutChannels) {}

    // Call before a block, with its length. The sound must last until another is given, and
    // null means that the last one was given again.
    void aim(const PannedSound* fresh, const VoiceContext& context, std::size_t blockFrames);
    void release();
    // Drops what is still on its way.
    void forgetSound();
    // Renders the rows' chunk. Null samples are silence.
    void render(const float* samples, const VoiceContext& context);

    // Each starts to fetch memory that `render` needs, and reads what the one before it fetched.
    void prefetchState() const;
    void prefetchTaps() const;
    void prefetchHistory(std::size_t frames) const;

    std::uint64_t frame() const { return frame_; }
    std::size_t sinceAimed() const { return sinceAimed_; }
    std::uint64_t sinceFreshSound() const { return frame_ - freshSoundAt_; }
    bool silent() const { return silentFrames_ > memory_; }
    bool faded() const { return released_ && taps_.tapCount == 0; }
    // Whether all the sound that it was given has been heard.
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
    std::size_t remembered_ = forever;   // frames of its sound that the history has
    std::size_t silentFrames_ = forever; // in a row, up to now
    std::uint64_t frame_ = 0, freshSoundAt_ = 0;
    std::size_t sinceAimed_ = 0;
    std::size_t sinceGlideBegan_ = 0;
    float longestDelay_ = 0; // frames, as its sound has it
    ReverbSet reverbs_ = 0;
    std::optional<std::uint64_t> tailKey_;
    std::uint32_t epoch_ = 0;
    bool released_ = false;
    TailShare tail_;
    TapList taps_;
};

} // namespace earshot::detail
