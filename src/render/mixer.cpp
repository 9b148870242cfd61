#include "render/mixer.h"

#include "render/voices/crossover.h"

namespace earshot::detail {
namespace {

// By then the lowest split and the decorrelator have died by more than 150 dB.
constexpr float filterTailSeconds = 0.25F;
constexpr float faderSeconds = 0.02F;
constexpr double travelSmoothingSeconds = 0.03;

} // namespace

Mixer::Mixer(Output output, float rate, std::size_t environmentReverbs)
    : rate_(rate), outputCount_(output == Output::Mono ? 1 : 2), reverbs_(rate, environmentReverbs),
      channelCount_((firstReverbChannel + reverbs_.size() + laneCount - 1) / laneCount * laneCount),
      splits_(designSplits(rate)), rows_(firstRowOf(channelCount_)),
      crossovers_(channelCount_ / laneCount), ringingFor_(channelCount_), decorrelator_(rate) {
    if (output == Output::Binaural) {
        pinnae_.assign(2, Pinna(rate));
    }
    batches_.reserve(channelCount_);
    for (std::size_t channel = 0; channel < channelCount_; ++channel) {
        batches_.emplace_back(&signalOf(channel), rowsOf(channel));
    }
}

void Mixer::apply(const MixSettings& settings) {
    for (const auto& [fader, gain] : {std::pair{&dry_, settings.dry}, {&wet_, settings.wet}}) {
        if (gain != fader->target) {
            fader->target = gain;
            fader->gain = started_ ? fader->gain : gain;
            fader->step = std::abs(gain - fader->gain) / (faderSeconds * rate_);
        }
    }
    reverbs_[0].setSpace(settings.surroundings);
    for (std::size_t index = 0; settings.cuts != cuts_ && index < reverbs_.size(); ++index) {
        reverbs_[index].cut();
    }
    cuts_ = settings.cuts;
}

Chunk Mixer::startChunk(std::size_t frames) {
    started_ = true;
    const double seconds = static_cast<double>(frames) / rate_;
    return {kernels_, batches_, pool_, frames, 1 - std::exp(-seconds / travelSmoothingSeconds)};
}

// Returns the channels that were fed lately.
ChannelSet Mixer::updateAwake(const Chunk& chunk) {
    ChannelSet awake = 0;
    for (std::size_t channel = 0; channel < channelCount_; ++channel) {
        float& left = ringingFor_[channel];
        if ((chunk.fed & only(channel)) != 0) {
            left = filterTailSeconds;
        }
        if (left <= 0) {
            continue;
        }
        left -= static_cast<float>(chunk.frames) / rate_;
        if (left > 0) {
            awake |= only(channel);
            continue;
        }
        for (Lanes& state : crossovers_[channel / laneCount]) {
            state[channel % laneCount] = 0;
        }
    }
    return awake;
}

void Mixer::joinBands(ChannelSet awake, std::size_t frames) {
    for (std::size_t ear = 0; ear < pinnae_.size(); ++ear) {
        if ((awake & only(ear)) != 0) {
            pinnae_[ear].fold(kernels_, &signalOf(ear), frames);
        }
    }
    for (std::size_t first = 0; first < channelCount_; first += laneCount) {
        if ((awake >> first & (only(laneCount) - 1)) == 0) {
            continue;
        }
        std::array<Row*, laneCount> channels{};
        for (std::size_t lane = 0; lane < laneCount; ++lane) {
            channels[lane] = &signalOf(first + lane);
        }
        kernels_.joinBands(channels, splits_, crossovers_[first / laneCount], frames);
    }
}

void Mixer::finishChunk(Chunk& chunk, float* output) {
    const std::size_t frames = chunk.frames;
    chunk.flush();
    const ChannelSet awake = updateAwake(chunk);
    joinBands(awake, frames);

    if ((awake & only(sideChannel)) != 0) {
        decorrelator_.apply(signalOf(sideChannel), frames);
    }
    std::array<Row, 2> wet{};
    for (std::size_t index = 0; index < reverbs_.size(); ++index) {
        const std::size_t channel = firstReverbChannel + index;
        reverbs_[index].render(kernels_,
                               (awake & only(channel)) != 0 ? &signalOf(channel) : nullptr, frames,
                               wet.data(), outputCount_);
    }

    const Row& left = signalOf(leftChannel);
    const Row& right = signalOf(rightChannel);
    const Row& side = signalOf(sideChannel);
    Fader dryFader = dry_;
    Fader wetFader = wet_;
    for (std::size_t t = 0; t < frames; ++t) {
        const float dryGain = dryFader.next();
        const float wetGain = wetFader.next();
        if (outputCount_ == 1) {
            output[t] = dryGain * left[t] + wetGain * wet[0][t];
        } else {
            const float eachSide = wetGain * std::sqrt(0.5F);
            output[2 * t] = dryGain * (left[t] + side[t]) + eachSide * wet[0][t];
            output[2 * t + 1] = dryGain * (right[t] - side[t]) + eachSide * wet[1][t];
        }
    }
    dry_ = dryFader;
    wet_ = wetFader;

    for (std::size_t channel = 0; channel < channelCount_; ++channel) {
        for (std::size_t row = 0; (awake & only(channel)) != 0 && row < rowsOf(channel); ++row) {
            std::fill_n(rows_[firstRowOf(channel) + row].data(), paddedFrames(frames), 0.F);
        }
    }
}

} // namespace earshot::detail
