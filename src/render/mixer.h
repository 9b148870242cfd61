#pragma once

#include "render/output/decorrelator.h"
#include "render/output/pinna.h"
#include "render/voices/voice.h"

namespace earshot::detail {

// The rows that voices are mixed into, and everything from there to the output.
class Mixer {
public:
    Mixer(Output output, float rate, std::size_t environmentReverbs);

    void apply(const MixSettings& settings);
    ReverbBank& reverbs() { return reverbs_; }
    std::size_t outputCount() const { return outputCount_; }

    Chunk startChunk(std::size_t frames);
    // Writes interleaved frames.
    void finishChunk(Chunk& chunk, float* output);

private:
    struct Fader {
        float gain = 1, target = 1, step = 0;
        float next() { return gain += std::clamp(target - gain, -step, step); }
    };

    ChannelSet updateAwake(const Chunk& chunk);
    void joinBands(ChannelSet awake, std::size_t frames);
    std::size_t rowsOf(std::size_t channel) const {
        return channel < pinnae_.size() ? earRowCount : bandCount;
    }
    Row& signalOf(std::size_t channel) { return rows_[firstRowOf(channel)]; }

    Kernels kernels_ = fastestKernels();
    float rate_;
    std::size_t outputCount_;
    ReverbBank reverbs_;
    std::size_t channelCount_;
    Splits splits_;
    Vector<Row> rows_;
    Vector<Batch> batches_;
    SignalPool pool_;
    Vector<CrossoverState> crossovers_;
    Vector<float> ringingFor_; // seconds, for each channel's filters
    Vector<Pinna> pinnae_;
    Decorrelator decorrelator_;
    Fader dry_, wet_;
    std::uint32_t cuts_ = 0;
    bool started_ = false;
};

} // namespace earshot::detail
