// Owns the rows that voices are mixed into, and takes each chunk from there through the reverbs to
// the output.
#pragma once

#include "render/output/output_stage.h"
#include "render/reverb/steered_reverbs.h"

namespace earshot::detail {

// The settings that apply to a whole renderer.
struct MixSettings {
    float dry = 1, wet = 1;
    Space surroundings;
    std::uint32_t cuts = 0; // how often the reverb has been cut
    glm::mat3 listenerAxes{1};
};

class Mixer {
public:
    Mixer(const OutputDesign& design, std::size_t environmentReverbs);

    void apply(const MixSettings& settings);
    const MixSettings& settings() const { return settings_; }
    VoiceContext context() { return {rows_, reverbs_, tails_, scratchTaps_}; }
    // Any thread may call this.
    std::uint32_t channelCount() const { return channelCount_; }

    // Takes the rows' chunk through the reverbs, and writes it from frame `at` of the destination.
    void finishChunk(const Destination& destination, std::size_t at);

private:
    bool renderPlainReverbs();

    const Layout& layout_;
    std::uint32_t channelCount_;
    BandRows rows_;
    ReverbBank reverbs_;
    TailEnergy tails_;
    TapList scratchTaps_;
    SteeredReverbs steered_;
    Crossover reverbInputs_;
    OutputStage output_;
    MixSettings settings_;
    Vector<FeedbackReverb::Signals> signals_; // scratch space for one reverb's outputs
    Vector<Row> diffuse_;                     // for each output, the diffuse sound of all reverbs
};

} // namespace earshot::detail
