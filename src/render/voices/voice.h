#pragma once

#include "render/batch.h"
#include "render/voices/tap.h"

namespace earshot::detail {

// What all voices are mixed into, for one chunk.
struct Chunk {
    const Kernels& kernels;
    Batch* batches; // for each channel
    std::size_t frames;
    double travelShare;
    ChannelSet fed = 0;
};

// One sound on the audio thread.
class Voice {
public:
    // `longestTravel` is in seconds, and 0 for no propagation delay.
    Voice(const Panner& panner, float longestTravel);

    // Call before a block, with its length.
    void aim(const Sound& sound, ReverbBank& reverbs, std::size_t blockFrames);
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
    // Room for every feed, and as many that are fading.
    static constexpr std::size_t tapCapacity = 2 * Feeds::capacity;

    void retireAll(float perFrame);
    Tap* tapFor(const Feed& feed);
    void startTap(const Feed& feed, const Tap* sibling, float perFrame);
    bool takeInput(const float* samples, const Chunk& chunk, Row& input);

    const Panner& panner_;
    Travel travel_;
    std::size_t memory_;       // frames for which a sample may still be heard; 0: no history
    std::size_t silentFrames_; // in a row, up to now
    std::size_t sinceAimed_ = 0;
    std::size_t sincePanned_ = 0;
    std::size_t tapCount_ = 0;
    bool aimed_ = false;
    bool released_ = false;
    History history_;
    std::array<Tap, tapCapacity> taps_;
    Sound sound_;
};

} // namespace earshot::detail
