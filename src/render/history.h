// A delay line, kept in a ring buffer. The start of the buffer is repeated past its end, so that
// any chunk can be read in one piece.
#pragma once

#include <algorithm>
#include <bit>

#include "base/memory.h"
#include "base/prefetch.h"
#include "render/signal.h"

namespace earshot::detail {

class History {
public:
    History() = default;
    explicit History(std::size_t longestDelay)
        : mask_(std::bit_ceil(longestDelay + 2 * overhang) - 1), samples_(mask_ + 1 + overhang) {}

    // This is at least the delay that the constructor was given, in frames.
    std::size_t longestDelay() const { return mask_ + 1 - 2 * overhang; }

    // To write a chunk in place, put up to chunkFrames samples here, and then commit() those that
    // count.
    float* nextChunk() { return &samples_[next_]; }
    void commit(std::size_t frames) {
        float* ring = samples_.data();
        const std::size_t size = mask_ + 1;
        latest_ = next_;
        if (latest_ + frames > size) {
            std::copy(ring + size, ring + latest_ + frames, ring);
        } else if (latest_ < overhang) {
            std::copy_n(ring + latest_, std::min(frames, overhang - latest_),
                        ring + size + latest_);
        }
        next_ = (latest_ + frames) & mask_;
    }
    void push(const float* samples, std::size_t frames) {
        std::copy_n(samples, frames, nextChunk());
        commit(frames);
    }
    // Copies in the contents of a shorter line that this one replaces.
    void continueFrom(const History& shorter) {
        for (std::size_t left = shorter.longestDelay(); left > 0;) {
            const std::size_t frames = std::min(left, chunkFrames);
            push(shorter.upcoming(left), frames);
            left -= frames;
        }
    }

    // A view of the line that a loop can keep in registers.
    struct View {
        const float* samples;
        std::size_t latest, mask;
        const float* delayed(std::size_t delay) const {
            return samples + ((latest - delay) & mask);
        }
    };
    View view() const { return {samples_.data(), latest_, mask_}; }

    // The chunk last pushed, `delay` frames late.
    const float* delayed(std::size_t delay) const { return view().delayed(delay); }
    // Like delayed(), for the chunk that is about to be pushed. The delay must be at least a chunk.
    const float* upcoming(std::size_t delay) const { return &samples_[(next_ - delay) & mask_]; }

    // Prefetches what upcoming() points to. With a delay of 0, that is where the next push is
    // written.
    void prefetchUpcoming(std::size_t delay, std::size_t frames) const {
        prefetch(upcoming(delay), frames * sizeof(float));
    }

    void clear() { std::fill(samples_.begin(), samples_.end(), 0.F); }

private:
    static constexpr std::size_t overhang = chunkFrames + 16;

    std::size_t mask_ = 0;
    std::size_t latest_ = 0;
    std::size_t next_ = 0;
    Vector<float> samples_;
};

} // namespace earshot::detail
