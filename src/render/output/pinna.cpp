#include "render/output/pinna.h"

#include <numbers>

namespace earshot::detail {
namespace {

// 1 at the row's frequency, falling straight to 0 at the next rows of its band, if there are any.
float rowWeight(std::size_t row, float hertz) {
    const float own = earRowHertz[row];
    float weight = 1;
    for (std::size_t other = 0; other < earRowCount; ++other) {
        if (other != row && earRowBand[other] == earRowBand[row]) {
            weight = std::min(weight, (hertz - earRowHertz[other]) / (own - earRowHertz[other]));
        }
    }
    return std::max(weight, 0.F);
}

// By frequency sampling, under a window that is flat but for its ends.
Vector<float> designDetail(std::size_t row, std::size_t half, float rate) {
    const std::size_t bins = 8 * half;
    Vector<float> taps(2 * half + 1);
    for (std::size_t bin = 0; bin < bins; ++bin) {
        const float place = (static_cast<float>(bin) + 0.5F) / static_cast<float>(bins);
        const float weight = rowWeight(row, place * rate / 2) / static_cast<float>(bins);
        for (std::size_t n = 0; weight > 0 && n <= half; ++n) {
            const auto lag = static_cast<float>(n);
            const float window = 1 - std::pow(lag / static_cast<float>(half + 1), 4.F);
            taps[half + n] += weight * window * std::cos(std::numbers::pi_v<float> * place * lag);
            taps[half - n] = taps[half + n];
        }
    }
    return taps;
}

} // namespace

Pinna::Pinna(float rate) : latency_(static_cast<std::size_t>(0.00075F * rate)) {
    for (std::size_t row = 0; row < earRowCount; ++row) {
        histories_[row] = History(2 * latency_);
        if (row >= bandCount) {
            taps_[row] = designDetail(row, latency_, rate);
        }
    }
}

void Pinna::fold(const Kernels& kernels, Row* rows, std::size_t frames) {
    // Only what a detail row has over its band's own is filtered.
    for (std::size_t row = bandCount; row < earRowCount; ++row) {
        const Row& own = rows[earRowBand[row]];
        for (std::size_t t = 0; t < frames; ++t) {
            rows[row][t] -= own[t];
        }
    }
    for (std::size_t row = 0; row < earRowCount; ++row) {
        histories_[row].push(rows[row].data(), frames);
        if (row < bandCount) {
            std::copy_n(histories_[row].delayed(latency_), frames, rows[row].data());
        } else {
            kernels.convolve(histories_[row], taps_[row].data(), taps_[row].size(), frames,
                             rows[earRowBand[row]]);
        }
    }
}

} // namespace earshot::detail
