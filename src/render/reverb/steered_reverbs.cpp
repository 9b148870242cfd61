#include "render/reverb/steered_reverbs.h"

namespace earshot::detail {
namespace {

// Seconds: the least time between two pannings, and the time that the diffuse part takes to follow.
constexpr float steeringInterval = 0.005F, diffuseGlide = 0.008F;

} // namespace

SteeredReverbs::Steered::Steered(const Layout& layout, float rate, float decayTime)
    : reverb(rate, decayTime, 1),
      history(static_cast<std::size_t>(layout.longestLag * rate) + 2 * Voice::curveFrames),
      directed(rate, layout.channelCount()) {
    panned.channels.reserve(layout.channelCount());
}

SteeredReverbs::SteeredReverbs(const Layout& layout, float rate)
    : layout_(layout), rate_(rate), panner_(layout, rate) {
    classes_.reserve(decayClassCount);
    for (const float decayTime : classDecayTimes) {
        Steered& each = classes_.emplace_back(layout, rate, decayTime);
        each.panned.history = layout.longestLag > 0 ? &each.history : nullptr;
    }
}

void SteeredReverbs::cut() {
    for (Steered& each : classes_) {
        each.reverb.cut();
    }
}

// `lean` is the reverb's mean direction in the listener's axes. Its length is 1 - the spread.
void SteeredReverbs::steer(Steered& each, const Vec3f& lean, const VoiceContext& context) {
    const bool starts = !std::exchange(each.ringing, true);
    const bool due = static_cast<float>(each.directed.sinceAimed()) >= steeringInterval * rate_;
    constexpr float unnoticed = 0.002F;
    if (!starts && !(due && glm::distance(lean, each.heardLean) > unnoticed)) {
        return;
    }
    each.heardLean = lean;
    const float length = glm::length(lean);
    const float focus = std::min(length, 1.F);
    const Vec3f direction = length > 1e-6F ? lean / length : Vec3f(0, 0, -1);
    // In ambisonics the first channel has all of the sound, whatever its spread.
    if (layout_.ambisonic) {
        panner_.panReverb(direction, 1 - focus, 1, each.panned);
        each.diffuseGoal = std::sqrt(1 - focus * focus);
    } else {
        panner_.panReverb(direction, 0, focus, each.panned);
        each.diffuseGoal = std::sqrt(1 - focus);
    }
    if (starts) {
        ++each.panned.epoch;
        each.diffuseGain = each.diffuseGoal;
    }
    each.directed.aim(&each.panned, context, context.rows.frames());
}

bool SteeredReverbs::render(const Crossover& inputs, const glm::mat3& listenerAxes,
                            const VoiceContext& context, FeedbackReverb::Signals& scratch,
                            Row* diffuse) {
    BandRows& rows = context.rows;
    const std::size_t frames = rows.frames();
    const auto length = static_cast<float>(frames);
    bool any = false;
    for (std::uint32_t index = 0; index < decayClassCount; ++index) {
        Steered& each = classes_[index];
        const std::uint32_t channel = firstDecayChannel + index;
        if (!each.reverb.render(rows.kernels(),
                                inputs.awake(channel) ? rows.rowsOf(channel) : nullptr, frames,
                                scratch, layout_.size())) {
            each.ringing = false;
            if (!each.directed.silent()) {
                each.directed.render(nullptr, context);
            }
            continue;
        }
        any = true;
        each.lean = context.tails.leanOf(index).value_or(each.lean);
        steer(each, each.lean * listenerAxes, context);
        each.directed.render((layout_.ambisonic ? scratch.front() : scratch.back()).data(),
                             context);

        const float before = each.diffuseGain;
        each.diffuseGain += (each.diffuseGoal - before) * length / (length + diffuseGlide * rate_);
        for (std::uint32_t output = layout_.ambisonic ? 1 : 0; output < layout_.size(); ++output) {
            const float gain = layout_.outputs[output].reverbGain;
            rows.kernels().addFading(scratch[output].data(), before * gain, each.diffuseGain * gain,
                                     frames, diffuse[output]);
        }
    }
    return any;
}

} // namespace earshot::detail
