// The rows of samples that all voices are mixed into, one chunk at a time (see signal.h). Signals
// wait in a batch for each channel, so that the channel's rows are read and written once for many
// signals.
#pragma once

#include <bitset>
#include <cassert>
#include <utility>

#include "base/inline_vector.h"
#include "render/kernels.h"

namespace earshot::detail {

class BandRows {
public:
    // The most rows that one voice may reserve: its input, and two for each of its taps.
    static constexpr std::size_t mostReserved = 1 + 2 * 48;

    explicit BandRows(std::size_t channelCount)
        : rows_(channelCount * bandCount), batches_(channelCount), scratch_(mostReserved) {}

    const Kernels& kernels() const { return kernels_; }
    std::size_t frames() const { return frames_; }
    Row* rowsOf(std::uint32_t channel) { return &rows_[channel * bandCount]; }

    // Every row must already be zero.
    void startChunk(std::size_t frames) {
        assert(frames <= chunkFrames && waiting_.empty());
        frames_ = frames;
        fed_.reset();
    }
    bool fed(std::uint32_t channel) const { return fed_[channel]; }
    void markFed(std::uint32_t channel, bool fed = true) { fed_[channel] = fed; }
    void clear(std::uint32_t channel) {
        for (std::size_t band = 0; band < bandCount; ++band) {
            std::fill_n(rowsOf(channel)[band].data(), paddedFrames(frames_), 0.F);
        }
    }

    // Makes sure that `count` scratch rows can be borrowed. This may flush, which takes back the
    // rows that were borrowed earlier.
    void reserve(std::size_t count) {
        assert(count <= mostReserved);
        if (borrowed_ > 0 && borrowed_ + count > usualBorrowed) {
            flush();
        }
    }
    Row& borrow() { return scratch_[borrowed_++]; }

    // The signal is not copied, and must stay as it is until the next flush.
    void add(std::uint32_t channel, const float* signal, const MixGains& gains) {
        Batch& batch = batches_[channel];
        if (batch.count == 0) {
            waiting_.add(channel);
        } else if (batch.count == Batch::capacity) {
            mix(channel);
        }
        batch.signals[batch.count] = signal;
        batch.gains[batch.count++] = gains;
    }

    // Mixes every signal that is waiting.
    void flush() {
        for (const std::uint32_t channel : waiting_) {
            mix(channel);
            markFed(channel);
        }
        waiting_.clear();
        borrowed_ = 0;
    }

private:
    struct Batch {
        static constexpr std::size_t capacity = 24;

        std::size_t count = 0;
        std::array<const float*, capacity> signals{};
        alignas(64) std::array<MixGains, capacity> gains{};
    };
    // Flush after borrowing this many rows, because more would fall out of the cache before they
    // were mixed.
    static constexpr std::size_t usualBorrowed = 48;

    void mix(std::uint32_t channel) {
        Batch& batch = batches_[channel];
        kernels_.mix(batch.signals.data(), batch.gains.data(), std::exchange(batch.count, 0),
                     frames_, rowsOf(channel));
    }

    Kernels kernels_ = fastestKernels();
    std::size_t frames_ = 0;
    std::size_t borrowed_ = 0;
    Vector<Row> rows_;
    Vector<Batch> batches_;
    Vector<Row> scratch_;
    std::bitset<channelLimit> fed_;
    InlineVector<std::uint32_t, channelLimit> waiting_;
};

} // namespace earshot::detail
