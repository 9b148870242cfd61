#include "render/output/pinna.h"

#include <numbers>

namespace earshot::detail {
namespace {

// A triangular weight: 1 at the row's frequency, falling to 0 at the neighbouring rows of its band,
// if there are any.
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

// Designs a detail row's filter by frequency sampling, with a window that is flat except at its
// ends.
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

PinnaDesign::PinnaDesign(float rate) : latency(static_cast<std::size_t>(0.00075F * rate)) {
    for (std::size_t detail = 0; detail < bandCount; ++detail) {
        taps[detail] = designDetail(bandCount + detail, latency, rate);
    }
}

Pinna::Pinna(const PinnaDesign& design) : design_(&design) {
    bands_.fill(History(design.latency));
    details_.fill(History(2 * design.latency));
}

void Pinna::fold(const Kernels& kernels, Row* bands, Row* details, std::size_t frames) {
    // Filter only the difference between each detail row and its band's own row.
    for (std::size_t detail = 0; detail < bandCount; ++detail) {
        kernels.addFading(bands[earRowBand[bandCount + detail]].data(), -1, -1, frames,
                          details[detail]);
        details_[detail].push(details[detail].data(), frames);
    }
    for (std::size_t band = 0; band < bandCount; ++band) {
        bands_[band].push(bands[band].data(), frames);
        std::copy_n(bands_[band].delayed(design_->latency), frames, bands[band].data());
    }
    for (std::size_t detail = 0; detail < bandCount; ++detail) {
        const Vector<float>& taps = design_->taps[detail];
        kernels.convolve(details_[detail], taps.data(), taps.size(), frames,
                         bands[earRowBand[bandCount + detail]]);
    }
}

} // namespace earshot::detail
