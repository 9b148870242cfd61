#include "world/update/reverberation.h"

#include "base/sort.h"

namespace earshot::detail {
namespace {

// Seconds between the starts of passes, while anything moves.
constexpr double passInterval = 0.1 - 1e-9;
// Seconds. A glide lasts two passes, so that it does not stop and restart when a pass is late.
constexpr double shortestGlide = 0.2;
// A glide is even in amplitude, so one between very different levels would step in decibels at its
// quiet end. It is slowed wherever its steepnessOf() is over `steepest`, which allows about 2 dB in
// a substep: a sixtieth of a second of the shortest glide.
constexpr float steepest = 2.8F;
constexpr double longestSubstep = 1.0 / 12 + 1e-9;
// Changes below this energy, -60 dB, are not slowed.
constexpr float quietEnergy = 1e-6F;

// Of the sounds that start in one update, the loudest `loudStarts` read the field with more rays
// than the rest. Those after the first `mostStarts` get an estimate until the next pass.
constexpr std::size_t loudStarts = 8;
constexpr std::uint32_t loudStartRays = 32;
constexpr std::size_t mostStarts = 256;
constexpr std::uint32_t quietStartRays = 6;

// Interpolates two reverbs. Energies are blended as amplitudes, and the other values lean towards
// the louder reverb.
Reverb between(const Reverb& from, const Reverb& to, float share) {
    if (share >= 1) {
        return to;
    }
    const auto energy = [&](const Bands& a, const Bands& b) {
        const Bands gains = sqrt(a) * (1 - share) + sqrt(b) * share;
        return gains * gains;
    };
    constexpr float faint = 1e-20F;
    const Bands late = (sqrt(to.energy) + to.unmapped + faint) * share;
    const Bands weight = late / (late + (sqrt(from.energy) + from.unmapped + faint) * (1 - share));
    const float middle = weight[kilohertzBand];
    return {.energy = energy(from.energy, to.energy),
            .mirrored = energy(from.mirrored, to.mirrored),
            .decayTime = from.decayTime + (to.decayTime - from.decayTime) * weight,
            .heading = glm::mix(from.heading, to.heading, middle),
            .onset = std::lerp(from.onset, to.onset, middle),
            .unmapped = std::lerp(from.unmapped, to.unmapped, share)};
}

bool mayBeSteep(const Reverb& from, const Reverb& to) {
    constexpr float gentleRatio = (1 + steepest) * (1 + steepest);
    const Bands gentle = max(min(from.energy, to.energy), quietEnergy) * gentleRatio;
    return from.unmapped != to.unmapped || max(max(from.energy, to.energy), gentle) != gentle;
}

// Returns the greatest change of any band's amplitude per unit of a glide's progress, as a share of
// that amplitude. `estimate` is the energy that would stand in for a wholly unmapped reverb.
float steepnessOf(const Reverb& from, const Reverb& to, float share, const Bands& estimate) {
    const Bands change = sqrt(to.energy) - sqrt(from.energy);
    const Bands mapped = sqrt(from.energy) + change * share;
    const Bands energy =
        max(mapped * mapped + estimate * std::lerp(from.unmapped, to.unmapped, share), quietEnergy);
    return greatest(sqrt(change * change / energy) +
                    estimate * (std::abs(to.unmapped - from.unmapped) / 2) / energy);
}

bool isEstimated(const Reverb& reverb) { return reverb.unmapped > 0.5F; }

} // namespace

class Reverberation::Pass final : public Task {
public:
    explicit Pass(std::shared_ptr<FieldTracker> tracker)
        : Task(Lane::reflections), tracker_(std::move(tracker)) {}

    FieldRequest request;
    FieldAnswer answer;
    Vector<SourceReverb> outOfRange; // added to the answer, so that they glide with it

private:
    Steps run() override { return tracker_->run(request, answer); }

    std::shared_ptr<FieldTracker> tracker_;
};

Reverberation::~Reverberation() {
    if (pass_ != nullptr) {
        pass_->cancel();
    }
}

Reverb Reverberation::of(std::uint32_t slot) const {
    if (slot >= glides_.size()) {
        return {};
    }
    const Glide& glide = glides_[slot];
    return between(glide.from, glide.to, static_cast<float>(glide.progress.value_or(glided_)));
}

float Reverberation::loudnessOf(std::uint32_t slot, const Pair& pair,
                                const SourceTraits& traits) const {
    return std::max(pair.loudness, traits.priority *
                                       reflectionScale(traits, pair.placement.distance) *
                                       std::sqrt(glides_[slot].to.energy[kilohertzBand]));
}

std::optional<Bands> Reverberation::decayTimesHere(const Level& level, std::uint32_t layers) const {
    if (field_ == nullptr || loading_) {
        return std::nullopt;
    }
    constexpr std::uint32_t rays = 64;
    const SurfaceTracer tracer(level, layers, carrier_.frameIn(level));
    return readQuickly(tracer, *field_, field_->listener.origin, {rays, false, true}).decayTime;
}

// Whether the old field is still usable after a jump, as when a camera cuts to a place close by.
bool Reverberation::servesAfterJump(const UpdateContext& context, const Listener& listener) const {
    if (field_ == nullptr) {
        return false;
    }
    constexpr double nearby = 3; // metres
    const SurfaceTracer tracer(context.level, context.settings.paths.layers,
                               carrier_.frameIn(context.level));
    const Vec3 place = tracer.frame().toMap(listener.placeInAir());
    const Vec3& before = field_->listener.origin;
    return glm::distance(place, before) < nearby && tracer.sees(place, before);
}

void Reverberation::takeAnswer(const UpdateContext& context) {
    const std::shared_ptr<Pass> pass = std::exchange(pass_, nullptr);
    if (pass->failed()) {
        // The pass may have stopped anywhere, so its tracker cannot be trusted.
        tracker_.reset();
        jumped_ = wanted_ = loading_ = true;
        pass->rethrowFailure();
    }
    seconds_ += pass->seconds();
    if (jumped_) {
        return;
    }
    FieldAnswer& answer = pass->answer;
    answer.changed.insert(answer.changed.end(), pass->outOfRange.begin(), pass->outOfRange.end());
    field_ = answer.field;
    carrier_ = answer.carrier;
    progress_ = answer.progress;
    omittedTiles_ = answer.omittedTiles;
    loading_ = answer.loading;
    wanted_ = wanted_ || answer.unfinished || answer.loading;

    countedAmong_.reset();
    if (answer.changed.empty()) {
        return;
    }

    for (const std::uint32_t slot : context.playing) {
        glides_[slot].from = of(slot);
    }
    for (const SourceReverb& each : answer.changed) {
        if (glides_[each.slot].epoch == each.epoch) {
            glides_[each.slot].to = each.reverb;
        }
    }
    const bool settles = pass->request.jumped && pass->request.deterministic;
    glided_ = settles ? 1 : 0;
    steep_.clear();
    for (const std::uint32_t slot : context.playing) {
        Glide& glide = glides_[slot];
        glide.progress.reset();
        if (!settles && mayBeSteep(glide.from, glide.to)) {
            steep_.push_back(slot);
            glide.progress = 0;
        }
    }
}

void Reverberation::advanceGlides(const UpdateContext& context, const Listener& listener) {
    const double duration = std::max(shortestGlide, 2.0 * context.settings.paths.smoothingTime);
    const double advance = context.seconds / duration;
    glided_ = std::min(glided_ + static_cast<float>(advance), 1.F);
    std::erase_if(steep_, [&](std::uint32_t slot) {
        return glides_[slot].progress.value_or(1) >= 1 || !listener.pairs[slot].playing;
    });
    for (const std::uint32_t slot : steep_) {
        Glide& glide = glides_[slot];
        const Pair& pair = listener.pairs[slot];
        const Bands estimate = glide.from.unmapped + glide.to.unmapped > 0
                                   ? estimatedEnergy(pair.heard(), pair.placement)
                                   : 0;
        double share = glide.progress.value_or(1);
        for (double left = advance; left > 0 && share < 1;) {
            const double substep = std::min(left, longestSubstep);
            const float steepness =
                steepnessOf(glide.from, glide.to, static_cast<float>(share), estimate);
            share += substep / std::max(1.F, steepness / steepest);
            left -= substep;
        }
        glide.progress = share;
    }
}

void Reverberation::countEstimates(const UpdateContext& context) {
    if (std::exchange(countedAmong_, context.playing.size()) != context.playing.size()) {
        estimated_ = static_cast<std::uint32_t>(
            std::ranges::count_if(context.playing, [&](std::uint32_t slot) {
                return glides_[slot].epoch != 0 && isEstimated(glides_[slot].to) &&
                       context.sources.at(slot)->seen.traits->reflections;
            }));
    }
}

void Reverberation::startSounds(const UpdateContext& context, const Listener& listener,
                                std::span<const std::uint32_t> slots) {
    starting_.clear();
    for (const std::uint32_t slot : slots) {
        const Pair& pair = listener.pairs[slot];
        if (context.sources.at(slot)->seen.traits->reflections &&
            (glides_[slot].epoch != pair.startEpoch || jumped_)) {
            starting_.emplace_back(-pair.loudness, slot);
        }
    }
    if (starting_.empty()) {
        return;
    }
    countedAmong_.reset();
    sortItems(starting_);
    const PathSettings& settings = context.settings.paths;
    const SurfaceTracer tracer(context.level, settings.layers, carrier_.frameIn(context.level));
    Reverb estimate{.unmapped = 1};
    estimate.decayTime =
        (field_ != nullptr
             ? field_->listener
             : Survey(tracer, tracer.frame().toMap(listener.placeInAir()), loudStartRays))
            .decayTimes(settings.airLossPerMetre);

    for (std::size_t rank = 0; rank < starting_.size(); ++rank) {
        const std::uint32_t slot = starting_[rank].second;
        const Pair& pair = listener.pairs[slot];
        Reverb reverb = estimate;
        if (field_ != nullptr && rank < mostStarts && pair.paths.on()) {
            const RoutedSource source = pair.tracked(context.sources.at(slot)->seen);
            const SurfaceTracer own = tracer.ignoring(source.ignored);
            const bool loud = rank < loudStarts;
            reverb = readQuickly(own, *field_,
                                 soundingPlace(own, source.position, settings.surfaceDepth),
                                 {loud ? loudStartRays : quietStartRays, loud,
                                  pair.paths.status == EARSHOT_PATH_DIRECT});
            reverb.heading = Vec3f(tracer.frame().turn * Vec3(reverb.heading));
        }
        glides_[slot] = {pair.startEpoch, reverb, reverb, std::nullopt};
    }
}

void Reverberation::startPass(const UpdateContext& context, Jobs& jobs, const Listener& listener,
                              std::size_t memory) {
    if (tracker_ == nullptr) {
        tracker_ = makeShared<FieldTracker>();
    }
    const PathSettings& settings = context.settings.paths;
    auto pass = makeShared<Pass>(tracker_);
    pass->request = {.level = context.paths.level,
                     .layers = settings.layers,
                     .airLossPerMetre = settings.airLossPerMetre,
                     .surfaceDepth = settings.surfaceDepth,
                     .memory = memory,
                     .time = context.paths.time,
                     .origin = listener.placeInAir(),
                     .jumped = jumped_,
                     .deterministic = context.paths.deterministic,
                     .sources = {}};
    pass->request.sources.reserve(context.playing.size());
    ambiences_.clear();
    for (const std::uint32_t slot : context.playing) {
        const SourceView& view = context.sources.at(slot)->seen;
        const Pair& pair = listener.pairs[slot];
        Glide& glide = glides_[slot];
        if (!view.traits->reflections) {
            glide.epoch = 0;
        } else if (!pair.paths.on()) {
            // The source is out of range, so it gets an estimate and costs no ray.
            if (glide.to.unmapped < 1) {
                pass->outOfRange.push_back(
                    {slot, glide.epoch, {.decayTime = glide.to.decayTime, .unmapped = 1}});
            }
        } else {
            pass->request.sources.push_back({slot, pair.startEpoch, pair.tracked(view).position,
                                             loudnessOf(slot, pair, *view.traits),
                                             view.traits->ignored});
            if (pair.ambience != nullptr) {
                ambiences_.emplace_back(slot, pass->request.sources.back().position);
            }
        }
    }
    jobs.start(pass);
    pass_ = std::move(pass);
    startedAt_ = context.paths.time;
    jumped_ = wanted_ = false;
}

// A search can move an ambience's loudest part while everything else stands still.
bool Reverberation::hasAmbienceMoved(const UpdateContext& context, const Listener& listener) const {
    return std::ranges::any_of(ambiences_, [&](const auto& each) {
        const Pair& pair = listener.pairs[each.first];
        return pair.ambience != nullptr && pair.ambience->loudestPart() != nullptr &&
               pair.tracked(context.sources.at(each.first)->seen).position != each.second;
    });
}

void Reverberation::update(const UpdateContext& context, Jobs& jobs, const Listener& listener,
                           std::span<const std::uint32_t> changed, std::size_t memory) {
    glides_.resize(listener.pairs.size());
    seconds_ = 0;
    if (listener.settling) {
        jumped_ = loading_ = true;
        progress_ = 0;
        if (!servesAfterJump(context, listener)) {
            field_.reset();
        }
    }
    wanted_ = wanted_ || jumped_ || listener.moved || context.levelChanged ||
              context.settingsChanged || !changed.empty() || hasAmbienceMoved(context, listener);
    if (pass_ != nullptr && pass_->done()) {
        takeAnswer(context);
    }
    startSounds(context, listener, listener.settling ? context.playing : changed);
    if (pass_ == nullptr && wanted_ &&
        (loading_ || context.paths.time - startedAt_ >= passInterval)) {
        startPass(context, jobs, listener, memory);
        if (context.paths.deterministic) {
            jobs.finish(*pass_);
            takeAnswer(context);
        }
    }
    countEstimates(context);
    advanceGlides(context, listener);
}

void Reverberation::count(EarshotStats& stats) const {
    stats.reverb_zones += field_ != nullptr ? field_->graph->size() : 0;
    stats.omitted_reverb_tiles += omittedTiles_;
    stats.estimated_reverbs += estimated_;
    stats.reverb_seconds += seconds_;
}

} // namespace earshot::detail
