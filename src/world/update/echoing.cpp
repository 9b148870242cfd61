#include "world/update/echoing.h"

#include "base/sort.h"

namespace earshot::detail {
namespace {

// Once in this many seconds, the sources are ranked, the mirrors are found, and each source has a
// turn.
constexpr double echoInterval = 0.15;
// Seconds. A change is heard within two intervals and two fades, one out and one in.
constexpr double shortestEchoFade = 0.25;

// A source with an area has no single position to mirror, so it has no echoes.
bool canEcho(const SourceTraits& traits, const Pair& pair) {
    return pair.playing && traits.reflections && !traits.area;
}

EchoEnds echoEndsOf(const Listener& listener, const SourceView& view, const Vec3& lift) {
    const Cone& cone = view.traits->cone;
    return {listener.placeInAir(), view.pose.position + lift,
            cone.omnidirectional() ? nullptr : &cone, view.forward};
}

} // namespace

const SourceEchoes* Echoing::of(std::uint32_t slot) const {
    const auto source = std::ranges::lower_bound(sources_, slot, {}, &Echoed::slot);
    return source != sources_.end() && source->slot == slot ? &source->echoes : nullptr;
}

void Echoing::dropStopped(const UpdateContext& context, const Listener& listener) {
    std::erase_if(sources_, [&](const Echoed& source) {
        const Pair& pair = listener.pairs[source.slot];
        return listener.settling || !pair.playing || pair.startEpoch != source.epoch ||
               !canEcho(*context.sources.at(source.slot)->seen.traits, pair) ||
               (!source.wanted && source.echoes.empty());
    });
}

void Echoing::rank(const UpdateContext& context, const Listener& listener) {
    rankedAt_ = context.paths.time;
    ranking_.clear();
    for (const std::uint32_t slot : context.playing) {
        const SourceTraits& traits = *context.sources.at(slot)->seen.traits;
        const Pair& pair = listener.pairs[slot];
        if (canEcho(traits, pair) && pair.paths.on()) {
            ranking_.emplace_back(-listener.reverberation->loudnessOf(slot, pair, traits), slot);
        }
    }
    if (const std::size_t most = context.settings.echoSources; ranking_.size() > most) {
        selectLeast(std::span(ranking_), most);
        ranking_.resize(most);
    }

    for (Echoed& source : sources_) {
        source.wanted = false;
    }
    for (const auto& [quietness, slot] : ranking_) {
        auto source = std::ranges::lower_bound(sources_, slot, {}, &Echoed::slot);
        if (source == sources_.end() || source->slot != slot) {
            source = sources_.emplace(source);
            source->slot = slot;
            source->epoch = listener.pairs[slot].startEpoch;
            source->starts =
                listener.settling || context.sources.at(slot)->seen.restartedAt == context.number;
        }
        source->wanted = true;
    }
    for (Echoed& source : sources_) {
        if (!source.wanted) {
            source.echoes.fadeOut();
            source.chosenIn = 0;
        }
    }
}

void Echoing::noteChanges(const UpdateContext& context, const Listener& listener) {
    const Vec3 place = listener.placeInAir();
    const bool touched =
        context.level.changes().touch(Bounds{place, place}.grown(SurfaceTracer::skyDistance),
                                      levelVersion_, ChangeKind::obstacle);
    levelVersion_ = context.level.version();
    if (listener.settling) {
        lookedAt_ = movedAt_ = -infinity;
    } else if (listener.moved) {
        movedAt_ = context.paths.time;
    }
    if (touched || listener.moved || listener.settling || context.settingsChanged) {
        lookIsStale_ = true;
        changedIn_ = context.number;
    }

    mirrors_.follow(context.level);
    if (lookIsStale_ && !sources_.empty() && context.paths.time - lookedAt_ >= echoInterval) {
        // Looking while moving favours the current mirrors, so look once more after the listener
        // stops.
        const bool moving = context.paths.time - movedAt_ < echoInterval;
        mirrors_.look({context.level, context.settings.paths.layers, {}}, place, moving);
        lookIsStale_ = moving;
        lookedAt_ = context.paths.time;
        changedIn_ = context.number;
    }
}

void Echoing::choose(const UpdateContext& context, const Listener& listener, Echoed& source) {
    const SourceView& view = context.sources.at(source.slot)->seen;
    if (!source.wanted || source.chosenIn >= std::max(changedIn_, view.changedAt)) {
        return;
    }
    const PathSettings& settings = context.settings.paths;
    const SurfaceTracer tracer =
        SurfaceTracer(context.level, settings.layers, {}).ignoring(view.traits->ignored);
    source.lift =
        soundingPlace(tracer, view.pose.position, settings.surfaceDepth) - view.pose.position;
    source.echoes.choose(tracer, mirrors_, echoEndsOf(listener, view, source.lift));
    source.chosenIn = context.number;
}

void Echoing::update(const UpdateContext& context, const Listener& listener,
                     std::span<const std::uint32_t> changed) {
    dropStopped(context, listener);
    const bool anyStarts = std::ranges::any_of(changed, [&](std::uint32_t slot) {
        return context.sources.at(slot)->seen.restartedAt == context.number;
    });
    if (anyStarts || listener.settling || context.settingsChanged ||
        context.paths.time - rankedAt_ >= echoInterval) {
        rank(context, listener);
    }
    noteChanges(context, listener);

    const auto count = static_cast<double>(sources_.size());
    turns_ = std::min(turns_ + count * context.seconds / echoInterval, count);
    const auto due = static_cast<std::size_t>(turns_);
    turns_ -= static_cast<double>(due);
    for (std::size_t turn = 0; turn < due; ++turn) {
        next_ = (next_ + 1) % sources_.size();
        choose(context, listener, sources_[next_]);
    }

    const PathSettings& settings = context.settings.paths;
    const double fade = std::max(shortestEchoFade, 2.0 * settings.smoothingTime);
    for (Echoed& source : sources_) {
        if (std::exchange(source.starts, false)) {
            choose(context, listener, source);
            source.echoes.settle();
        }
        source.echoes.glide(static_cast<float>(context.seconds / fade));
        source.echoes.place(
            context.level, echoEndsOf(listener, context.sources.at(source.slot)->seen, source.lift),
            settings.airLossPerMetre);
    }
}

} // namespace earshot::detail
