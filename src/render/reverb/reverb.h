// A reverb made of a feedback delay network of sixteen lines (Jot and Chaigne, 1991), fed through a
// diffuser that turns one click into 256. It costs nothing once its tail has died.
#pragma once

#include "render/kernels.h"
#include "render/reverb/space.h"

namespace earshot::detail {

class FeedbackReverb {
public:
    // The output signals are uncorrelated with each other.
    static constexpr std::size_t mostSignals = mostOutputs + 1;
    using Signals = std::array<Row, mostSignals>;

    explicit FeedbackReverb(float rate);
    // Makes a reverb with a fixed decay time that is the same at every frequency, so it needs no
    // filters.
    FeedbackReverb(float rate, float decayTime, float level);

    // Glides to the new space, or takes it at once if the reverb is silent.
    void setSpace(const Space& space);
    const Space& space() const { return target_; }
    bool ringing() const { return ringing_; }
    // Fades the tail out.
    void cut() { cut_ = ringing_; }

    // Fills the first `count` signals, and the last one. A null input is silence. Returns false if
    // the reverb is silent.
    bool render(const Kernels& kernels, const Row* input, std::size_t frames, Signals& signals,
                std::size_t count);

private:
    // Odd multipliers, each of which assigns one kind of delay to the lines in a different order.
    struct Shuffles {
        std::size_t first, second, taps;
    };
    struct Line {
        History diffused, loop;
        std::size_t firstDelay = 0, secondDelay = 0, length = 0;
        std::array<std::size_t, 2> outputDelay{};
    };
    struct Gains {
        std::array<LineLoss, reverbLineCount / laneCount> loss{};
        LineGains loop{}; // the loss of a flat reverb, times lineMixing
        std::array<LineGains, 2> outputs{};
        float input = 0;
    };

    FeedbackReverb(float rate, const Shuffles& shuffles);

    Gains gainsFor(const Space& space) const;
    Gains advanceGains(std::size_t frames);
    void diffuse(const Kernels& kernels, std::size_t frames, LineSignals& diffused);
    void circulate(const Kernels& kernels, const Gains& before, std::size_t frames,
                   Signals& scratch);
    void silence();

    float rate_;
    Space space_, target_;
    Gains gains_;
    bool flat_ = false;
    bool ringing_ = false;
    bool cut_ = false;
    float outputFade_ = 1;
    float inputFade_ = 1;
    float tailLeft_ = 0; // the share of a 90 dB decay that is still to come
    History input_;
    std::array<Line, reverbLineCount> lines_;
    // The lines in order of their first output delay. Neighbours are then about as loud at any
    // decay time, which keeps their sums and differences uncorrelated.
    std::array<std::size_t, reverbLineCount> tapOrder_{};
    std::array<Shelves, reverbLineCount / laneCount> shelves_;
};

} // namespace earshot::detail
