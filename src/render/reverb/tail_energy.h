// Tracks where the sound in each decay class comes from. That direction, the *lean*, is the mean of
// the voices' directions, each weighted by the energy from that voice that is still ringing.
#pragma once

#include <functional>
#include <span>
#include <utility>

#include "render/reverb/decay_classes.h"

namespace earshot::detail {

// The array is padded, so that loops over it use whole SIMD vectors.
using PerDecayClass = std::array<float, 16>;
static_assert(decayClassCount <= PerDecayClass().size());

class TailEnergy {
public:
    explicit TailEnergy(float rate) : rate_(rate) {}

    // The share of each class's energy that is left after `frames`.
    const PerDecayClass& keptOver(std::size_t frames) {
        if (std::exchange(keptFrames_, frames) != frames) {
            constexpr float logOfMillionth = -13.815511F;
            const float seconds = static_cast<float>(frames) / rate_;
            for (std::size_t index = 0; index < decayClassCount; ++index) {
                kept_[index] = std::exp(logOfMillionth * seconds / classDecayTimes[index]);
            }
        }
        return kept_;
    }
    void decay(std::size_t frames) {
        const PerDecayClass& kept = keptOver(frames);
        for (PerDecayClass& sum : sums_) {
            std::ranges::transform(sum, kept, sum.begin(), std::multiplies());
        }
    }
    // `weight` is 1 for new energy, and 0 for a change of direction.
    void add(const PerDecayClass& energy, const Vec3f& lean, float weight) {
        const std::array<float, 4> factors{lean.x, lean.y, lean.z, weight};
        for (std::size_t part = 0; part < sums_.size(); ++part) {
            for (std::size_t index = 0; index < energy.size(); ++index) {
                sums_[part][index] += factors[part] * energy[index];
            }
        }
    }
    void clear() {
        sums_ = {};
        ++clearings_;
    }
    std::uint32_t clearings() const { return clearings_; }

    // A class's lean in the world's axes. There is none until a voice has fed the class.
    std::optional<Vec3f> leanOf(std::size_t index) const {
        constexpr float least = 1e-30F;
        const float energy = sums_[3][index];
        if (energy < least) {
            return std::nullopt;
        }
        return Vec3f(sums_[0][index], sums_[1][index], sums_[2][index]) / energy;
    }

private:
    float rate_;
    std::array<PerDecayClass, 4> sums_{}; // the sums of energy times x, y and z, and of energy
    PerDecayClass kept_{};
    std::size_t keptFrames_ = 0;
    std::uint32_t clearings_ = 0;
};

// One voice's contribution to a TailEnergy. While the voice lasts, the energy that it has already
// put in turns with the direction of its reverb.
class TailShare {
public:
    // `channels` are those of the voice's tail.
    void aim(std::span<const ChannelGains> channels, const Vec3f& lean, TailEnergy& all) {
        if (std::exchange(clearings_, all.clearings()) != all.clearings()) {
            forget();
        }
        all.add(ringing_, lean - std::exchange(lean_, lean), 0);
        weights_ = {};
        for (const ChannelGains& each : channels) {
            weights_[each.channel - firstDecayChannel] = sum(each.gains * each.gains);
        }
    }
    // Stops turning the energy that the voice has already put in.
    void forget() { ringing_ = {}; }

    // `energy` is that of the samples that the voice feeds to its tail in one chunk.
    void feed(float energy, std::size_t frames, TailEnergy& all) {
        const PerDecayClass& kept = all.keptOver(frames);
        PerDecayClass added;
        for (std::size_t index = 0; index < added.size(); ++index) {
            added[index] = energy * weights_[index];
            ringing_[index] = (ringing_[index] + added[index]) * kept[index];
        }
        all.add(added, lean_, 1);
    }

private:
    PerDecayClass weights_{}, ringing_{};
    Vec3f lean_{0};
    std::uint32_t clearings_ = 0;
};

} // namespace earshot::detail
