// The filters that join a channel's eight band rows into one signal. Each band passes whole at its
// own centre, is null at its neighbours' and at least 46 dB down at the others'. Equal gains give a
// flat response, with about the phase of a fourth-order Linkwitz-Riley crossover.
#pragma once

#include "render/bands/band_rows.h"

namespace earshot::detail {

// The filters form a tree, which joins eight rows into four, then two, then one.
using CrossoverDesign = std::array<JoinFilters, 3>;
CrossoverDesign designCrossover(float rate);

// The state of the filters for a range of channels. A channel that has had no input lately costs
// nothing.
class Crossover {
public:
    Crossover(const CrossoverDesign& design, float rate, std::uint32_t firstChannel,
              std::uint32_t endChannel);

    // Notes which channels had input in this chunk. Call it before the other functions in each
    // chunk.
    void wake(const BandRows& rows);
    bool awake(std::uint32_t channel) const { return states_[channel - first_].ringingFor > 0; }
    bool asleep() const { return awake_.empty(); }
    // Leaves each awake channel's signal in its first row.
    void join(BandRows& rows);
    void clearRows(BandRows& rows) const;

private:
    struct State {
        float ringingFor = 0; // seconds
        // The filters' states, by level of the tree, then by pair, then by filter. The arrays are
        // sized for the first level, which has the most.
        std::array<std::array<float, bandCount / 2 * JoinFilters::statesWith(1)>,
                   std::tuple_size_v<CrossoverDesign>>
            filters{};
    };

    void joinLevel(std::size_t level, BandRows& rows);

    const CrossoverDesign* design_;
    float rate_;
    std::uint32_t first_;
    Vector<State> states_;
    InlineVector<std::uint32_t, channelLimit> awake_;
};

// The coefficient of a first-order lowpass by the bilinear transform.
float lowpassPole(float hertz, float rate);

} // namespace earshot::detail
