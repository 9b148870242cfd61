#pragma once

#include <span>

#include "render/batch.h"
#include "render/output/panner.h"
#include "render/reverb/reverb_bank.h"
#include "render/voices/tap.h"

namespace earshot::detail {

// What all voices are mixed into, for one chunk.
struct Chunk {
    const Kernels& kernels;
    std::span<Batch> batches; // for each channel
    SignalPool& pool;
    std::size_t frames;
    double travelShare;
    ChannelSet fed = 0;

    // Mixes every signal that is waiting, which empties the pool.
    void flush() {
        for (Batch& batch : batches) {
            batch.flush(kernels, frames);
        }
        pool.used = 0;
    }
};

// One sound on the audio thread.
class Voice {
public:
    // `longestTravel` is in frames, and 0 for no propagation delay.
    Voice(const Panner& panner, float longestTravel);

    // Call before a block, with its length. The sound must last until another is given, and
    // null means that the last one was given again.
    void aim(const PannedSound* fresh, ReverbBank& reverbs, std::size_t blockFrames);
    void release();
    // Null samples are silence.
    void render(const float* samples, Chunk& chunk);

    // Each starts to fetch memory that `render` needs, and reads what the one before it fetched.
    void prefetchState() const;
    void prefetchTaps() const;
    void prefetchHistory(std::size_t frames) const;

    bool finished() const { return released_ && tapCount_ == 0; }
    ChannelSet channels() const;

private:
    // Room for every feed, and at least as many that are fading. `aim` has a bit for each.
    static constexpr std::size_t tapCapacity = 32;
    static_assert(tapCapacity >= 2 * (DryFeeds::capacity + WetFeeds::capacity));

    void retireAll(float perFrame);
    Tap* tapFor(const Feed& feed);
    void startTap(const Feed& feed, const Tap* sibling, float perFrame);
    bool takeInput(const float* samples, const Chunk& chunk, Row& input);

    float rate_;
    float longestTravel_; // frames
    const PannedSound* sound_ = nullptr;
    std::size_t memory_;       // frames for which a sample may still be heard; 0: no history
    std::size_t silentFrames_; // in a row, up to now
    std::size_t sinceAimed_ = 0;
    std::size_t sinceGlideBegan_ = 0;
    std::size_t tapCount_ = 0;
    std::uint32_t epoch_ = 0;
    bool released_ = false;
    History history_;
    std::array<Tap, tapCapacity> taps_;
};

} // namespace earshot::detail
