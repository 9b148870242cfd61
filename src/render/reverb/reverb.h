#pragma once

#include "render/kernels.h"
#include "render/voices/sound.h"

namespace earshot::detail {

// A feedback delay network of sixteen lines (Jot and Chaigne, 1991), fed through a diffuser that
// turns one click into 256. It costs nothing once its tail has died.
class FeedbackReverb {
public:
    explicit FeedbackReverb(float rate);

    // Glides there, unless it is silent.
    void setSpace(const Space& space);
    const Space& space() const { return target_; }
    bool ringing() const { return ringing_; }
    // Fades the tail out.
    void cut() { fading_ = ringing_; }

    // Adds to each output's row. A null input is silence.
    void render(const Kernels& kernels, const Row* input, std::size_t frames, Row* outputs,
                std::size_t outputCount);

private:
    using PerLine = std::array<float, reverbLineCount>;
    struct Line {
        History diffused, loop;
        std::size_t firstDelay = 0, secondDelay = 0, length = 0;
        std::array<std::size_t, 2> outputDelay{};
    };
    struct Gains {
        std::array<LineLoss, reverbLineCount / laneCount> loss{};
        std::array<PerLine, 2> outputs{};
        float input = 0;
    };

    Gains gainsFor(const Space& space) const;
    Gains advanceGains(std::size_t frames);
    void silence();

    float rate_;
    Space space_, target_;
    Gains gains_;
    bool ringing_ = false;
    bool fading_ = false;
    float outputFade_ = 1;
    float inputFade_ = 1;
    float tailLeft_ = 0; // of 90 dB
    History input_;
    std::array<Line, reverbLineCount> lines_;
    std::array<Shelves, reverbLineCount / laneCount> shelves_;
};

} // namespace earshot::detail
