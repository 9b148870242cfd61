#pragma once

#include "render/kernels.h"

namespace earshot::detail {

// Gathers signals on their way to one channel, so that its rows are read and written once for
// several of them: adding each alone is held up by its stores.
class Batch {
public:
    Batch(Row* rows, std::size_t rowCount) : rows_(rows), rowCount_(rowCount) {}

    // The signal is not copied, and must stay as it is until the next flush.
    void add(const Kernels& kernels, const Row& signal, std::size_t frames, const EarGains& gains) {
        if (count_ == capacity) {
            flush(kernels, frames);
        }
        signals_[count_] = &signal;
        gains_[count_++] = gains;
    }

    void flush(const Kernels& kernels, std::size_t frames) {
        if (count_ > 0) {
            kernels.mix(signals_.data(), gains_.data(), count_, frames, rows_, rowCount_);
        }
        count_ = 0;
    }

private:
    static constexpr std::size_t capacity = 24;

    std::array<const Row*, capacity> signals_{};
    std::array<EarGains, capacity> gains_{};
    Row* rows_;
    std::size_t rowCount_;
    std::size_t count_ = 0;
};

// The signals that batches point to. One serves every channel that hears it, which keeps them all
// in the first-level cache.
struct SignalPool {
    static constexpr std::size_t capacity = 12;

    // A gliding gain is two signals: the samples, and the samples under the ramp.
    std::array<std::array<Row, 2>, capacity> pairs{};
    std::size_t used = 0;
};

} // namespace earshot::detail
