#pragma once

#include "render/kernels.h"
#include "render/reverb/space.h"

namespace earshot::detail {

// A feedback delay network of sixteen lines (Jot and Chaigne, 1991), fed through a diffuser that
// turns one click into 256. It costs nothing once its tail has died.
class FeedbackReverb {
public:
    // Its outputs are all unlike each other.
    static constexpr std::size_t mostSignals = mostOutputs + 1;
    using Signals = std::array<Row, mostSignals>;

    explicit FeedbackReverb(float rate);
    // One that decays alike at every pitch, for good. It needs no filters.
    FeedbackReverb(float rate, float decayTime, float level);

    // Glides there, unless it is silent.
    void setSpace(const Space& space);
    const Space& space() const { return target_; }
    bool ringing() const { return ringing_; }
    // Fades the tail out.
    void cut() { cut_ = ringing_; }

    // Fills the first `count` signals, and the last. A null input is silence. False if it is
    // silent.
    bool render(const Kernels& kernels, const Row* input, std::size_t frames, Signals& signals,
                std::size_t count);

private:
    // Odd numbers, each of which deals one kind of delay out among the lines in another order.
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
    float tailLeft_ = 0; // of 90 dB
    History input_;
    std::array<Line, reverbLineCount> lines_;
    // The lines by their first output delay. Neighbours are then about as loud at any decay time,
    // which keeps their sums and differences unlike each other.
    std::array<std::size_t, reverbLineCount> tapOrder_{};
    std::array<Shelves, reverbLineCount / laneCount> shelves_;
};

} // namespace earshot::detail
