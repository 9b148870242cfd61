#include "world/update/pair_steps.h"

namespace earshot::detail {
namespace {

constexpr double oldestRays = 0.15; // seconds
constexpr double dialSteps = 4294967296.0;
// The nearest point of a convex shape never outruns the listener. By this many metres more, it has
// jumped to another side.
constexpr double sideChange = 0.02;

} // namespace

void RayScheduler::advance(double seconds) {
    from_ += static_cast<std::uint32_t>(swept_);
    swept_ = static_cast<std::uint64_t>(std::ceil(std::min(seconds / oldestRays, 1.0) * dialSteps));
}

PairSteps::PairSteps(const UpdateContext& context, const RayScheduler& rayTurns)
    : context_(context), rayTurns_(rayTurns),
      smoothing_(smoothingStep(context.seconds, context.settings.paths.smoothingTime)) {}

void PairSteps::relocate(const PairAtWork& work, std::uint32_t turn) const {
    Pair& pair = *work.pair;
    const SourceView& source = *work.source;
    const Placement at = place(source, work.listener->viewpoint.position);

    bool afresh = !pair.live || source.settledAt == context_.number || work.listener->settling;
    if (afresh) {
        pair.live = true;
        pair.epoch = static_cast<std::uint32_t>(context_.number);
        pair.crossfade.reset();
    } else if (source.traits->area && source.reshapedAt != context_.number &&
               pair.placement.distanceGain > 0 &&
               glm::distance(at.position, pair.placement.position) >
                   work.listener->step + sideChange) {
        const Hearing before = pair.heard();
        if (pair.crossfade == nullptr) {
            pair.crossfade = makeShared<Crossfade>();
        }
        pair.crossfade->start(before);
        afresh = true;
    }
    pair.placement = at;
    pair.air.reset();

    if (!needsRays(source, at, context_.settings)) {
        pair.untrace();
        return;
    }
    pair.settling = afresh || !pair.traced;
    pair.traced = pair.raysStale = true;
    if (pair.settling || source.refilteredAt == context_.number) {
        pair.rays.invalidate();
        pair.raysDue = pair.raysUrgent = true;
    }
    if (!source.traits->pathing) {
        pair.unpath();
    } else if (pair.settling || !pair.routed) {
        if (pair.tracker == nullptr) {
            pair.tracker = makeShared<PathTracker>();
        }
        pair.hearing = nullptr;
        pair.tracker->reset(turn);
        pair.routed = true;
    }
}

bool PairSteps::wake(const PairAtWork& work, std::uint32_t turn, bool changed) const {
    Pair& pair = *work.pair;
    pair.changed = changed;
    pair.settling = false;
    if (changed) {
        relocate(work, turn);
    }
    pair.busy = false;
    if (pair.crossfade != nullptr) {
        pair.crossfade->advance(context_.seconds);
        pair.busy = pair.crossfade->running();
    }
    if (!pair.traced) {
        return false;
    }
    pair.raysStale = pair.raysStale || context_.levelChanged;
    if (pair.raysStale && !pair.raysDue &&
        (pair.placement.distance <= context_.settings.syncDistance || rayTurns_.passed(turn))) {
        pair.raysStale = pair.raysDue =
            !pair.raysCurrent(context_.level, *work.source, work.listener->rayEnd, context_.host);
    }
    pair.mayCast = pair.maySearch = true;
    return true;
}

bool PairSteps::follow(const PairAtWork& work, PathScratch& scratch) const {
    Pair& pair = *work.pair;
    const ListenerSearch& ear = *work.listener->ear;
    // Rays that are about to change need the paths to be heard again.
    pair.following = pair.changed || pair.raysDue || pair.awaitedBatch != 0 ||
                     !pair.rays.steady() || !pair.tracker->atRest(context_.paths.frame(), ear);
    if (!pair.following) {
        return false;
    }
    pair.hearing = nullptr;
    pair.pathStatus = EARSHOT_PATH_PENDING; // these two stand if the paths run out of memory
    const PathTracker::Followed followed =
        pair.tracker->follow(context_.paths.frame(), ear, pair.routedSource(*work.source->traits),
                             pair.maySearch, scratch);
    if ((followed.sightChanged && pair.raysStale) ||
        (pair.rays.lacksGains() && !answered(pair.tracker->status()))) {
        pair.raysDue = pair.raysUrgent = true;
    }
    return followed.searched;
}

std::uint32_t PairSteps::trace(const PairAtWork& work) const {
    Pair& pair = *work.pair;
    // The host's physics may have answered already.
    std::uint32_t cast = pair.castAt == context_.number ? pair.raysCast : 0;
    if (pair.raysDue && pair.mayCast) {
        cast = pair.castRays(context_.level, *work.source, work.listener->rayEnd, context_.host);
        pair.raysCast = cast;
        pair.castAt = context_.number;
        pair.raysStale = pair.raysDue = pair.raysUrgent = false;
    }
    const bool gliding = !pair.rays.steady();
    if (pair.settling) {
        pair.rays.settle();
    } else if (gliding) {
        pair.rays.smooth(smoothing_);
    }
    // Distance matters only to how much of the blockage counts as obstruction.
    const bool rescaled =
        pair.changed && (pair.blockage.obstruction > 0 || pair.blockage.dry != pair.blockage.wet ||
                         context_.settings.fullObstructionDistance == 0 ||
                         context_.settingsChanged || work.source->changedAt == context_.number);
    if (pair.settling || gliding || cast > 0 || rescaled) {
        pair.takeBlockage(*work.source->traits, context_.settings);
    }
    pair.busy = pair.busy || pair.raysStale || pair.raysDue || !pair.rays.steady();
    return cast;
}

void PairSteps::hear(const PairAtWork& work) const {
    Pair& pair = *work.pair;
    if (!pair.following) {
        return;
    }
    const std::int32_t status = pair.tracker->status();
    if (answered(status)) {
        pair.hearing =
            &pair.tracker->hear(context_.paths.frame(), *work.listener->ear,
                                pair.routedSource(*work.source->traits), pair.straightLine());
    }
    pair.pathStatus = status;
    pair.pathCount = static_cast<std::uint8_t>(pair.tracker->pathCount());
}

} // namespace earshot::detail
