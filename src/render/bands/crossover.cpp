// Each split is a fifth-order doubly complementary pair: two allpasses in parallel (Regalia, Mitra
// and Vaidyanathan, "The digital all-pass filter: a versatile signal processing building block").
#include "render/bands/crossover.h"

#include <numbers>

namespace earshot::detail {
namespace {

// In this time the lowest split and the decorrelators decay by more than 150 dB.
constexpr float filterTailSeconds = 0.25F;

double warped(double hertz, double rate) { return std::tan(std::numbers::pi * hertz / rate); }

struct Split {
    double tangent, mildDamping, sharpDamping;
};

// Designs the split between `band` and the next band up.
Split splitAbove(std::size_t band, float rate) {
    const double below = warped(bandHertz[band], rate);
    const double above = warped(bandHertz[band + 1], rate);
    // Highpass over lowpass is s (s² + a)(s² + b) / ((1 + a s²)(1 + b s²)). Zero `a` falls on
    // the nearest centre, and `b` balances the leak at the next two.
    const double a = below / above;
    const double b = 0.09 * std::pow(2 * a, 2);
    // The poles lie on the unit circle, where u = s + 1/s solves u² + p u + q = 0.
    const double p = a * b - 1;
    const double q = a + b - a * b - 1;
    const double root = std::sqrt(p * p - 4 * q);
    return {std::sqrt(below * above), (root - p) / 2, (root + p) / 2};
}

void setAllpass(Allpass& filter, std::size_t lane, double tangent, double damping) {
    const double memory = 2 / (1 + tangent * (tangent + damping));
    filter.tangent[lane] = static_cast<float>(tangent);
    filter.damping[lane] = static_cast<float>(damping);
    filter.input[lane] = static_cast<float>(memory * tangent);
    filter.memory[lane] = static_cast<float>(memory);
}

// At one level of the tree: how many bands each of a pair's two rows holds already.
constexpr std::size_t bandsJoinedBefore(std::size_t level) { return std::size_t{1} << level; }
constexpr std::size_t pairsAt(std::size_t level) { return bandCount / 2 >> level; }

} // namespace

// The SIMD lanes hold one channel's pairs in order, and then the next channel's.
CrossoverDesign designCrossover(float rate) {
    CrossoverDesign design{};
    for (std::size_t level = 0; level < design.size(); ++level) {
        JoinFilters& filters = design[level];
        const std::size_t half = bandsJoinedBefore(level);
        filters.matchCount = pairsAt(level) > 1 ? 2 * half - 1 : 0;
        for (std::size_t lane = 0; lane < laneCount; ++lane) {
            const std::size_t pair = lane % pairsAt(level);
            const Split split = splitAbove(2 * half * pair + half - 1, rate);
            setAllpass(filters.mild, lane, split.tangent, split.mildDamping);
            setAllpass(filters.sharp, lane, split.tangent, split.sharpDamping);
            filters.pole[lane] = static_cast<float>(split.tangent / (1 + split.tangent));
            // The row that this pair is joined with next has been through the splits among its own
            // bands, so match their phase.
            for (std::size_t match = 0; match < filters.matchCount; ++match) {
                const Split other = splitAbove(2 * half * (pair ^ 1U) + match, rate);
                setAllpass(filters.matches[match], lane, other.tangent, other.mildDamping);
            }
        }
    }
    return design;
}

Crossover::Crossover(const CrossoverDesign& design, float rate, std::uint32_t firstChannel,
                     std::uint32_t endChannel)
    : design_(&design), rate_(rate), first_(firstChannel), states_(endChannel - firstChannel) {}

void Crossover::wake(const BandRows& rows) {
    awake_.clear();
    const float seconds = static_cast<float>(rows.frames()) / rate_;
    for (std::uint32_t index = 0; index < states_.size(); ++index) {
        State& state = states_[index];
        if (rows.fed(first_ + index)) {
            state.ringingFor = filterTailSeconds;
        }
        if (state.ringingFor <= 0) {
            continue;
        }
        state.ringingFor -= seconds;
        if (state.ringingFor > 0) {
            awake_.add(first_ + index);
        } else {
            state = {};
        }
    }
}

void Crossover::joinLevel(std::size_t level, BandRows& rows) {
    const JoinFilters& filters = (*design_)[level];
    const std::size_t half = bandsJoinedBefore(level);
    const std::size_t total = awake_.size() * pairsAt(level);
    const std::size_t stateCount = filters.stateCount();
    assert(stateCount * pairsAt(level) <= State().filters[0].size());
    Row unused; // NOLINT(*-member-init)
    if (total % laneCount != 0) {
        unused.fill(0);
    }
    for (std::size_t first = 0; first < total; first += laneCount) {
        JoinPairs pairs{};
        std::array<float*, laneCount> states{};
        pairs.count = std::min(laneCount, total - first);
        pairs.low.fill(&unused);
        pairs.high.fill(&unused);
        for (std::size_t lane = 0; lane < pairs.count; ++lane) {
            const std::uint32_t channel = awake_[(first + lane) / pairsAt(level)];
            const std::size_t pair = lane % pairsAt(level);
            pairs.low[lane] = rows.rowsOf(channel) + 2 * half * pair;
            pairs.high[lane] = pairs.low[lane] + half;
            states[lane] = &states_[channel - first_].filters[level][pair * stateCount];
            for (std::size_t index = 0; index < stateCount; ++index) {
                pairs.state[index][lane] = states[lane][index];
            }
        }
        rows.kernels().join(filters, pairs, rows.frames());
        for (std::size_t lane = 0; lane < pairs.count; ++lane) {
            for (std::size_t index = 0; index < stateCount; ++index) {
                states[lane][index] = pairs.state[index][lane];
            }
        }
    }
}

void Crossover::join(BandRows& rows) {
    for (std::size_t level = 0; level < design_->size(); ++level) {
        joinLevel(level, rows);
    }
}

void Crossover::clearRows(BandRows& rows) const {
    for (const std::uint32_t channel : awake_) {
        rows.clear(channel);
    }
}

float lowpassPole(float hertz, float rate) {
    const double tangent = warped(hertz, rate);
    return static_cast<float>(tangent / (1 + tangent));
}

} // namespace earshot::detail
