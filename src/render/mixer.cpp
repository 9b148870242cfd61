#include "render/mixer.h"

namespace earshot::detail {

Mixer::Mixer(const OutputDesign& design, std::size_t environmentReverbs)
    : layout_(*design.layout),
      channelCount_(static_cast<std::uint32_t>(firstReverbChannel + 1 + environmentReverbs)),
      rows_(channelCount_), reverbs_(design.rate, environmentReverbs), tails_(design.rate),
      scratchTaps_(layout_.channelCount()), steered_(layout_, design.rate),
      reverbInputs_(design.crossover, design.rate, firstDecayChannel, channelCount_),
      output_(design), signals_(1), diffuse_(layout_.size()) {
    assert(channelCount_ <= channelLimit);
}

void Mixer::apply(const MixSettings& settings) {
    output_.setGains(settings.dry, settings.wet);
    reverbs_[0].setSpace(settings.surroundings);
    if (settings.cuts != settings_.cuts) {
        for (std::size_t index = 0; index < reverbs_.size(); ++index) {
            reverbs_[index].cut();
        }
        steered_.cut();
        tails_.clear();
    }
    settings_ = settings;
}

// Renders the reverbs of the surroundings and the environments. Returns false if all are silent.
bool Mixer::renderPlainReverbs() {
    const Kernels& kernels = rows_.kernels();
    bool any = false;
    for (std::uint32_t index = 0; index < reverbs_.size(); ++index) {
        const std::uint32_t channel = firstReverbChannel + index;
        const Row* input = reverbInputs_.awake(channel) ? rows_.rowsOf(channel) : nullptr;
        if (reverbs_[index].render(kernels, input, rows_.frames(), signals_[0], layout_.size())) {
            any = true;
            for (std::uint32_t output = 0; output < layout_.size(); ++output) {
                const float gain = layout_.outputs[output].reverbGain;
                kernels.addFading(signals_[0][output].data(), gain, gain, rows_.frames(),
                                  diffuse_[output]);
            }
        }
    }
    return any;
}

void Mixer::finishChunk(const Destination& destination, std::size_t at) {
    rows_.flush();
    reverbInputs_.wake(rows_);
    reverbInputs_.join(rows_);
    const bool plain = renderPlainReverbs();
    const bool steered = steered_.render(reverbInputs_, settings_.listenerAxes, context(),
                                         signals_[0], diffuse_.data());
    tails_.decay(rows_.frames());
    reverbInputs_.clearRows(rows_);
    rows_.flush();

    output_.render(rows_, plain || steered ? diffuse_.data() : nullptr, destination, at);
    for (std::size_t output = 0; (plain || steered) && output < diffuse_.size(); ++output) {
        std::fill_n(diffuse_[output].data(), paddedFrames(rows_.frames()), 0.F);
    }
}

} // namespace earshot::detail
