// Joins the rows of the dry and wet channels, adds the side channel and the reverb, and writes the
// host's buffers.
#pragma once

#include <optional>

#include "render/bands/crossover.h"
#include "render/layouts/layout.h"
#include "render/output/decorrelator.h"
#include "render/output/pinna.h"

namespace earshot::detail {

// The parts of the output that are fixed for a renderer's life. Any thread may read them.
struct OutputDesign {
    OutputDesign(std::shared_ptr<const Layout> outputs, float sampleRate)
        : layout(std::move(outputs)), rate(sampleRate), crossover(designCrossover(rate)) {
        if (layout->hasPinnae) {
            pinna.emplace(rate);
        }
    }

    std::shared_ptr<const Layout> layout;
    float rate;
    CrossoverDesign crossover;
    std::optional<PinnaDesign> pinna;
};

class OutputStage {
public:
    explicit OutputStage(const OutputDesign& design);

    void setGains(float dry, float wet);
    // Writes a chunk, from frame `at` of the destination, and clears its rows. `reverb` is null, or
    // has a row for each output.
    void render(BandRows& rows, const Row* reverb, const Destination& destination, std::size_t at);
    bool silent() const { return crossover_.asleep(); }

private:
    struct Fader {
        float gain = 1, target = 1, step = 0; // the step is for one frame

        // Returns the gains at the chunk's start and its end.
        std::pair<float, float> advance(std::size_t frames);
    };

    void foldPinnae(BandRows& rows);

    const OutputDesign* design_;
    Crossover crossover_;
    Vector<Pinna> pinnae_; // the dry channels', then the wet ones'
    Vector<Decorrelator> decorrelators_;
    Fader dry_, wet_;
    bool started_ = false;
};

} // namespace earshot::detail
