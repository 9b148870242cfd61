#include "render/output/output_stage.h"

namespace earshot::detail {
namespace {

constexpr float faderSeconds = 0.02F;

} // namespace

OutputStage::OutputStage(const OutputDesign& design)
    : design_(&design),
      crossover_(design.crossover, design.rate, firstDryChannel, firstDecayChannel) {
    if (design.pinna) {
        pinnae_.assign(2 * design.layout->size(), Pinna(*design.pinna));
    }
    for (const Layout::Output& output : design.layout->outputs) {
        while (decorrelators_.size() <= output.decorrelator) {
            decorrelators_.emplace_back(design.rate, decorrelators_.size());
        }
    }
}

void OutputStage::setGains(float dry, float wet) {
    for (const auto& [fader, gain] : {std::pair{&dry_, dry}, {&wet_, wet}}) {
        if (gain != fader->target) {
            fader->target = gain;
            fader->gain = started_ ? fader->gain : gain;
            fader->step = std::abs(gain - fader->gain) / (faderSeconds * design_->rate);
        }
    }
}

std::pair<float, float> OutputStage::Fader::advance(std::size_t frames) {
    const float before = gain;
    const float most = step * static_cast<float>(frames);
    gain = std::abs(target - gain) <= most ? target : gain + std::copysign(most, target - gain);
    return {before, gain};
}

void OutputStage::foldPinnae(BandRows& rows) {
    const std::uint32_t ears = design_->layout->size();
    for (std::uint32_t index = 0; index < pinnae_.size(); ++index) {
        const std::uint32_t channel =
            (index < ears ? firstDryChannel : firstWetChannel) + index % ears;
        if (crossover_.awake(channel)) {
            pinnae_[index].fold(rows.kernels(), rows.rowsOf(channel), rows.rowsOf(channel + ears),
                                rows.frames());
            rows.clear(channel + ears);
        }
    }
}

void OutputStage::render(BandRows& rows, const Row* reverb, const Destination& destination,
                         std::size_t at) {
    const Layout& layout = *design_->layout;
    const Kernels& kernels = rows.kernels();
    const std::size_t frames = rows.frames();
    started_ = true;
    // The crossover skips detail rows, because foldPinnae() adds them to their ear's rows.
    for (std::uint32_t detail = layout.size(); detail < layout.channelCount(); ++detail) {
        rows.markFed(firstDryChannel + detail, false);
        rows.markFed(firstWetChannel + detail, false);
    }
    crossover_.wake(rows);
    foldPinnae(rows);
    crossover_.join(rows);

    const auto dry = dry_.advance(frames);
    const auto wet = wet_.advance(frames);
    Row side; // NOLINT(*-member-init)
    std::optional<std::uint32_t> decorrelated;
    for (std::uint32_t index = 0; index < layout.size(); ++index) {
        const Layout::Output& output = layout.outputs[index];
        Row sum; // NOLINT(*-member-init)
        std::fill_n(sum.data(), paddedFrames(frames), 0.F);
        const auto add = [&](const Row& signal, std::pair<float, float> gains, float scale) {
            kernels.addFading(signal.data(), gains.first * scale, gains.second * scale, frames,
                              sum);
        };
        if (crossover_.awake(firstDryChannel + index)) {
            add(*rows.rowsOf(firstDryChannel + index), dry, 1);
        }
        if (crossover_.awake(sideChannel) && output.sideGain != 0) {
            if (std::exchange(decorrelated, output.decorrelator) != output.decorrelator) {
                std::copy_n(rows.rowsOf(sideChannel)->data(), paddedFrames(frames), side.data());
                decorrelators_[output.decorrelator].apply(side, frames);
            }
            add(side, dry, output.sideGain);
        }
        if (crossover_.awake(firstWetChannel + index)) {
            add(*rows.rowsOf(firstWetChannel + index), wet, 1);
        }
        if (reverb != nullptr) {
            add(reverb[index], wet, 1);
        }
        float* out = destination.channels[index] + at * destination.stride;
        for (std::size_t t = 0; t < frames; ++t) {
            out[t * destination.stride] = sum[t];
        }
    }
    crossover_.clearRows(rows);
}

} // namespace earshot::detail
