#include "render/reverb/reverb.h"

#include <numeric>

#include "base/sort.h"
#include "render/bands/crossover.h"

namespace earshot::detail {
namespace {

constexpr float shortestLine = 0.023F, longestLine = 0.089F; // seconds
constexpr float spaceGlideSeconds = 0.08F;
constexpr float tailFadeSeconds = 0.01F;

std::size_t primeFrom(std::size_t number) {
    for (std::size_t divisor = 2; divisor * divisor <= number; ++divisor) {
        if (number % divisor == 0) {
            ++number;
            divisor = 1;
        }
    }
    return number;
}

// A position from 0 to 1 for each line. There is one in every sixteenth of the range, shuffled and
// unevenly spaced.
float scattered(std::size_t line, std::size_t shuffle) {
    const std::size_t slot = (line * shuffle + shuffle / 2) % reverbLineCount;
    const auto jitter = static_cast<float>((slot * slot * 37 + shuffle * 11) % 61) / 61;
    return (static_cast<float>(slot) + 0.9F * jitter) / reverbLineCount;
}

float approach(float value, float target, float share) {
    return std::abs(target - value) < 1e-3F * target + 1e-6F ? target
                                                             : value + (target - value) * share;
}

} // namespace

FeedbackReverb::FeedbackReverb(float rate) : FeedbackReverb(rate, Shuffles{5, 11, 7}) {}

FeedbackReverb::FeedbackReverb(float rate, const Shuffles& shuffles)
    : rate_(rate), input_(static_cast<std::size_t>(0.011F * rate)) {
    const auto framesIn = [](float frames) { return static_cast<std::size_t>(frames); };
    for (std::size_t i = 0; i < reverbLineCount; ++i) {
        Line& line = lines_[i];
        const float length =
            rate * shortestLine * std::pow(longestLine / shortestLine, scattered(i, 1));
        line.length = primeFrom(framesIn(length));
        line.firstDelay = framesIn(0.011F * rate * scattered(i, shuffles.first));
        line.secondDelay = framesIn(0.007F * rate * scattered(i, shuffles.second));
        // The two taps are half a line apart, so that left and right are uncorrelated.
        const float place = scattered(i, shuffles.taps);
        line.outputDelay = {framesIn(length * place),
                            framesIn(length * (place < 0.5F ? place + 0.5F : place - 0.5F))};
        line.diffused = History(line.secondDelay);
        line.loop = History(line.length);
    }
    for (Shelves& shelves : shelves_) {
        shelves.lowPole = lowpassPole(180, rate);
        shelves.highPole = lowpassPole(4000, rate);
    }
    std::iota(tapOrder_.begin(), tapOrder_.end(), 0);
    sortItems(tapOrder_, {},
              [&](std::size_t line) { return std::pair(lines_[line].outputDelay[0], line); });
    gains_ = gainsFor(space_);
}

// A tail's level in each octave varies by chance, as in noise. These shuffles keep it within about
// 1 dB at 48 kHz, which the tests check.
FeedbackReverb::FeedbackReverb(float rate, float decayTime, float level)
    : FeedbackReverb(rate, Shuffles{113, 69, 57}) {
    setSpace({decayTime, decayTime, decayTime, level});
    flat_ = true;
}

void FeedbackReverb::setSpace(const Space& space) {
    target_ = space;
    if (!ringing_ && space_ != space) {
        space_ = space;
        gains_ = gainsFor(space_);
    }
}

// Each line's loss is proportional to its length, so all modes decay together.
FeedbackReverb::Gains FeedbackReverb::gainsFor(const Space& space) const {
    const auto after = [&](std::size_t frames, float decayTime) {
        constexpr float sixtyDecibels = -6.9077553F;
        return std::exp(sixtyDecibels * static_cast<float>(frames) / (rate_ * decayTime));
    };
    Gains gains;
    float kept = 0;
    std::array<float, 2> heard{};
    for (std::size_t i = 0; i < reverbLineCount; ++i) {
        const Line& line = lines_[i];
        LineLoss& loss = gains.loss[i / laneCount];
        const float gain = after(line.length, space.decay);
        // At its corner, a shelf's energy is midway between those of its ends.
        const float corner = std::min(after(line.length, space.highDecay) / gain, 1.F);
        loss.gain[i % laneCount] = gain;
        loss.low[i % laneCount] = after(line.length, space.lowDecay) - gain;
        loss.high[i % laneCount] = 1 - std::sqrt(std::max(2 * corner * corner - 1, 0.01F));
        gains.loop[i] = gain * lineMixing[i];
        kept += gain * gain / reverbLineCount;
        for (std::size_t side = 0; side < 2; ++side) {
            gains.outputs[side][i] = after(line.outputDelay[side], space.decay);
            heard[side] += gains.outputs[side][i] * gains.outputs[side][i] / reverbLineCount;
        }
    }
    for (std::size_t side = 0; side < 2; ++side) {
        for (float& gain : gains.outputs[side]) {
            gain /= std::sqrt(heard[side]);
        }
    }
    // Divide by 4, because the diffuser's sixteen taps add up to four times the amplitude of one.
    gains.input = space.level * std::sqrt(1 - kept) / 4;
    return gains;
}

// Returns the gains at the chunk's start, and leaves those at its end.
FeedbackReverb::Gains FeedbackReverb::advanceGains(std::size_t frames) {
    const Gains before = gains_;
    if (space_ != target_) {
        const float share = static_cast<float>(frames) / (spaceGlideSeconds * rate_);
        space_ = {approach(space_.lowDecay, target_.lowDecay, share),
                  approach(space_.decay, target_.decay, share),
                  approach(space_.highDecay, target_.highDecay, share),
                  approach(space_.level, target_.level, share)};
        gains_ = gainsFor(space_);
    }
    return before;
}

// Turns the input's latest chunk into one signal for each line.
void FeedbackReverb::diffuse(const Kernels& kernels, std::size_t frames, LineSignals& diffused) {
    Scattering first{{}, &lineMixing, &lineMixing, nullptr, {}, reverbLineCount};
    for (std::size_t i = 0; i < reverbLineCount; ++i) {
        first.signals[i] = input_.delayed(lines_[i].firstDelay);
        first.outputs[i] = lines_[i].diffused.nextChunk();
    }
    kernels.scatter(first, frames);
    for (std::size_t i = 0; i < reverbLineCount; ++i) {
        lines_[i].diffused.commit(frames);
        diffused[i] = lines_[i].diffused.delayed(lines_[i].secondDelay);
    }
}

// Feeds a chunk from the end of each line back into the start of every line, and adds the input.
void FeedbackReverb::circulate(const Kernels& kernels, const Gains& before, std::size_t frames,
                               Signals& scratch) {
    LineSignals diffused;
    diffuse(kernels, frames, diffused);
    const LineGains* gains = flat_ ? &gains_.loop : &lineMixing;
    Scattering loop{{}, gains, gains, &diffused, {}, reverbLineCount};
    for (std::size_t i = 0; i < reverbLineCount; ++i) {
        loop.signals[i] = lines_[i].loop.upcoming(lines_[i].length);
        loop.outputs[i] = lines_[i].loop.nextChunk();
    }
    if (!flat_) {
        for (std::size_t group = 0; group < shelves_.size(); ++group) {
            kernels.absorb(&loop.signals[group * laneCount], before.loss[group], gains_.loss[group],
                           shelves_[group], frames, &scratch[group * laneCount]);
        }
        for (std::size_t i = 0; i < reverbLineCount; ++i) {
            loop.signals[i] = scratch[i].data();
        }
    }
    kernels.scatter(loop, frames);
    for (Line& line : lines_) {
        line.loop.commit(frames);
    }
}

bool FeedbackReverb::render(const Kernels& kernels, const Row* input, std::size_t frames,
                            Signals& signals, std::size_t count) {
    const float seconds = static_cast<float>(frames) / rate_;
    const bool fed = input != nullptr && (space_.level > 0 || target_.level > 0);
    if (fed) {
        ringing_ = true;
        tailLeft_ = 1;
    }
    if (!ringing_) {
        inputFade_ = 1;
        return false;
    }
    tailLeft_ -= seconds / (0.1F + 1.5F * std::max(space_.decay, space_.lowDecay));
    const bool fades = cut_ || tailLeft_ <= 0;

    const Gains before = advanceGains(frames);
    const float fadeStep = seconds / tailFadeSeconds;
    const float inputFade = std::min(inputFade_ + fadeStep, 1.F);
    const float outputFade = fades ? std::max(outputFade_ - fadeStep, 0.F) : 1;

    Row scaled{};
    if (fed) {
        kernels.addFading(input->data(), before.input * inputFade_, gains_.input * inputFade,
                          frames, scaled);
    }
    input_.push(scaled.data(), frames);

    circulate(kernels, before, frames, signals);

    // Each line is tapped twice. The second taps' sum is signal 1, and the first taps give the
    // rest.
    for (std::size_t side = 0; side < std::min<std::size_t>(count, 2); ++side) {
        LineGains from;
        LineGains to;
        Scattering taps{{},      &from, &to,
                        nullptr, {},    side == 0 ? std::max<std::size_t>(count, 2) : 1};
        for (std::size_t i = 0; i < reverbLineCount; ++i) {
            const std::size_t line = tapOrder_[i];
            taps.signals[i] = lines_[line].loop.delayed(lines_[line].outputDelay[side]);
            from[i] = before.outputs[side][line] * outputFade_;
            to[i] = gains_.outputs[side][line] * outputFade;
            taps.outputs[i] = signals[i == 0 ? side : i == 1 ? mostSignals - 1 : i].data();
        }
        kernels.scatter(taps, frames);
    }

    inputFade_ = inputFade;
    outputFade_ = outputFade;
    if (outputFade == 0) {
        silence();
    }
    return true;
}

void FeedbackReverb::silence() {
    input_.clear();
    for (Line& line : lines_) {
        line.diffused.clear();
        line.loop.clear();
    }
    for (Shelves& shelves : shelves_) {
        shelves.lowState = shelves.highState = {};
    }
    ringing_ = cut_ = false;
    outputFade_ = 1;
    inputFade_ = 0; // fade the input back in, so that a continuing sound does not click
    setSpace(target_);
}

} // namespace earshot::detail
