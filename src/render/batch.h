#pragma once

#include "render/kernels.h"

namespace earshot::detail {

// Gathers signals on their way to one channel, so that its rows are read and written once for
// several of them: adding each alone is held up by its stores.
class Batch {
public:
    Batch(Row* rows, std::size_t rowCount) : rows_(rows), rowCount_(rowCount) {}

    // A gliding gain is two signals: the samples, and the samples under the ramp.
    void add(const Kernels& kernels, const float* samples, std::size_t frames, const Ramp& ramp,
             const EarGains& from, const EarGains& change) {
        if (count_ + 2 > capacity) {
            flush(kernels, frames);
        }
        kernels.split(samples, frames, ramp, &signals_[count_]);
        gains_[count_++] = from;
        if (ramp.step > 0) {
            gains_[count_++] = change;
        }
    }

    void flush(const Kernels& kernels, std::size_t frames) {
        if (count_ > 0) {
            kernels.mix(signals_.data(), gains_.data(), count_, frames, rows_, rowCount_);
        }
        count_ = 0;
    }

private:
    static constexpr std::size_t capacity = 16;

    std::array<Row, capacity> signals_{};
    std::array<EarGains, capacity> gains_{};
    Row* rows_;
    std::size_t rowCount_;
    std::size_t count_ = 0;
};

} // namespace earshot::detail
