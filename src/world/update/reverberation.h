// The reverb of each source with reflections, as one listener hears it. A background pass computes
// the field a few times a second, and results glide from one answer to the next.
#pragma once

#include "reflections/field/field_tracker.h"
#include "world/update/pair_work.h"

namespace earshot::detail {

// The factor from reflected gains to a result's gains, for a main path of `way` metres. Reflected
// gains already fall as 1 / distance, so only the distance model's departure from that is applied.
inline float reflectionScale(const SourceTraits& traits, float way) {
    return traits.gain * traits.wetScale * traits.attenuation.gain(way) * std::max(way, 1.F);
}

// The metres of the main path, or with none the straight distance.
inline float wayOf(const Hearing& hearing, const Placement& placement) {
    return hearing.pathLength > 0 ? hearing.pathLength : placement.distance;
}

// An unmapped reverb is estimated to be as loud as the dry sound. This is before air absorption.
inline Bands estimatedEnergy(const Hearing& hearing, const Placement& placement) {
    const Bands gains = hearing.wet / std::max(wayOf(hearing, placement), 1.F);
    return gains * gains;
}

class Reverberation {
public:
    Reverberation() = default;
    ~Reverberation();
    Reverberation(const Reverberation&) = delete;
    Reverberation& operator=(const Reverberation&) = delete;

    // Bytes that all listeners' maps together may take, on top of memory_budget.
    static std::size_t memoryFor(const PathSettings& settings) { return settings.memoryBudget / 8; }

    // Call once the pairs are up to date. `changed` lists the slots of the playing sources with
    // reflections that changed in this update. `memory` is in bytes.
    void update(const UpdateContext& context, Jobs& jobs, const Listener& listener,
                std::span<const std::uint32_t> changed, std::size_t memory);

    Reverb of(std::uint32_t slot) const;
    // The loudness that reflection work is shared out by. It includes the reverb, which may be
    // heard even when the dry sound is blocked.
    float loudnessOf(std::uint32_t slot, const Pair& pair, const SourceTraits& traits) const;
    // The decay times of a sound made at the listener. There are none until the field there is
    // known.
    std::optional<Bands> decayTimesHere(const Level& level, std::uint32_t layers) const;
    // Null until a pass has answered for where the listener is.
    const std::shared_ptr<const Field>& field() const { return field_; }
    const MapCarrier& carrier() const { return carrier_; }
    float progress() const { return progress_; }
    void count(EarshotStats& stats) const;

private:
    class Pass;

    struct Glide {
        std::uint32_t epoch = 0; // the pair's startEpoch; 0 while it has no reverb
        Reverb from, to;
        std::optional<double> progress; // of a steep glide, which lags behind the others
    };

    bool servesAfterJump(const UpdateContext& context, const Listener& listener) const;
    bool hasAmbienceMoved(const UpdateContext& context, const Listener& listener) const;
    void takeAnswer(const UpdateContext& context);
    void advanceGlides(const UpdateContext& context, const Listener& listener);
    void countEstimates(const UpdateContext& context);
    void startSounds(const UpdateContext& context, const Listener& listener,
                     std::span<const std::uint32_t> slots);
    void startPass(const UpdateContext& context, Jobs& jobs, const Listener& listener,
                   std::size_t memory);

    std::shared_ptr<FieldTracker> tracker_; // only the pass may use this while one is running
    std::shared_ptr<Pass> pass_;
    double startedAt_ = -infinity;
    bool jumped_ = true; // the listener has jumped since the last pass started
    bool wanted_ = true;
    bool loading_ = true;

    std::shared_ptr<const Field> field_;
    MapCarrier carrier_;
    float progress_ = 0;
    std::uint32_t omittedTiles_ = 0;
    std::uint32_t estimated_ = 0;
    std::optional<std::size_t>
        countedAmong_;   // the playing sources at the last count; unset if a reverb has changed
    double seconds_ = 0; // the time taken by the pass that this update took in

    Vector<Glide> glides_;                             // by the source's slot
    Vector<std::pair<std::uint32_t, Vec3>> ambiences_; // their slots, and places in the last pass
    float glided_ = 1;                                 // the progress of the glides, from 0 to 1
    Vector<std::uint32_t> steep_; // the slots whose glides have a progress of their own
    Vector<std::pair<float, std::uint32_t>> starting_;
};

} // namespace earshot::detail
