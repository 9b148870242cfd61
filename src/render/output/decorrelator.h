// Scrambles a signal's phase but keeps its spectrum, by a short delay and then Schroeder allpasses.
#pragma once

#include "base/memory.h"
#include "render/signal.h"

namespace earshot::detail {

class Decorrelator {
public:
    // Decorrelators with different values of `variant` are also uncorrelated with each other.
    Decorrelator(float rate, std::size_t variant) {
        constexpr std::array<float, 4> seconds{0.0037F, 0.00113F, 0.00241F, 0.00419F};
        for (std::size_t i = 0; i < stages_.size(); ++i) {
            // Multiples of an irrational number are well spread, so they give each variant
            // different lengths within an octave.
            constexpr std::array<float, 4> strides{0.618034F, 0.414214F, 0.732051F, 0.236068F};
            const float turns = static_cast<float>(variant) * strides[i];
            const float stretch = std::exp2(turns - std::round(turns));
            stages_[i].line.resize(static_cast<std::size_t>(seconds[i] * stretch * rate) | 1U);
            stages_[i].feedback = i == 0 ? 0 : 0.5F;
        }
    }

    void apply(Row& signal, std::size_t frames) {
        for (Stage& stage : stages_) {
            const float feedback = stage.feedback;
            for (std::size_t done = 0; done < frames;) {
                const std::size_t run = std::min(frames - done, stage.line.size() - stage.at);
                float* line = &stage.line[stage.at];
                for (std::size_t t = 0; t < run; ++t) {
                    const float late = line[t];
                    line[t] = signal[done + t] + feedback * late;
                    signal[done + t] = late - feedback * line[t];
                }
                done += run;
                stage.at = (stage.at + run) % stage.line.size();
            }
        }
    }

private:
    struct Stage {
        Vector<float> line;
        std::size_t at = 0;
        float feedback = 0;
    };
    std::array<Stage, 4> stages_;
};

} // namespace earshot::detail
