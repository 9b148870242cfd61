#include "world/pair_steps.h"

namespace earshot::detail {
namespace {

constexpr double oldestRays = 0.15; // seconds
constexpr double dialSteps = 4294967296.0;
// The nearest point of a convex shape never outruns the listener. By this many metres more, it has
// jumped to another side.
constexpr double sideChange = 0.02;

} // namespace

void RayDial::advance(double seconds) {
    from_ += static_cast<std::uint32_t>(swept_);
    swept_ = static_cast<std::uint64_t>(std::ceil(std::min(seconds / oldestRays, 1.0) * dialSteps));
}

PairSteps::PairSteps(const Moment& moment, const RayDial& dial)
    : moment_(moment), dial_(dial),
      smoothing_(smoothingStep(moment.seconds, moment.settings.routes.smoothingTime)) {}

void PairSteps::relocate(const PairAtWork& work, std::uint32_t turn) const {
    Pair& pair = *work.pair;
    const SourceView& source = *work.source;
    const Placement at = place(source, work.listener->viewpoint.position);

    bool afresh = !pair.live || source.settledAt == moment_.number || work.listener->settling;
    if (afresh) {
        pair.live = true;
        pair.epoch = static_cast<std::uint32_t>(moment_.number);
        pair.crossfade.reset();
    } else if (source.traits->area && source.reshapedAt != moment_.number &&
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

    if (!needsRays(source, at, moment_.settings)) {
        pair.untrace();
        return;
    }
    pair.settling = afresh || !pair.traced;
    pair.traced = pair.raysStale = true;
    if (pair.settling || source.refilteredAt == moment_.number) {
        pair.rays.invalidate();
        pair.raysDue = pair.raysUrgent = true;
    }
    if (!source.traits->pathing) {
        pair.unroute();
    } else if (pair.settling || !pair.routed) {
        if (pair.link == nullptr) {
            pair.link = makeShared<Link>();
        }
        pair.hearing = nullptr;
        pair.link->reset(turn);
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
        pair.crossfade->advance(moment_.seconds);
        pair.busy = pair.crossfade->running();
    }
    if (!pair.traced) {
        return false;
    }
    pair.raysStale = pair.raysStale || moment_.levelChanged;
    if (pair.raysStale && !pair.raysDue &&
        (pair.placement.distance <= moment_.settings.syncDistance || dial_.passed(turn))) {
        pair.raysStale = pair.raysDue =
            !pair.raysCurrent(moment_.level, *work.source, work.listener->rayEnd, moment_.host);
    }
    pair.mayCast = pair.maySearch = true;
    return true;
}

bool PairSteps::follow(const PairAtWork& work, RouteScratch& scratch) const {
    Pair& pair = *work.pair;
    const Ear& ear = *work.listener->ear;
    // Rays that are about to change need the routes to be heard again.
    pair.following = pair.changed || pair.raysDue || pair.awaitedBatch != 0 ||
                     !pair.rays.steady() || !pair.link->atRest(moment_.router.frame(), ear);
    if (!pair.following) {
        return false;
    }
    pair.hearing = nullptr;
    pair.pathStatus = EARSHOT_PATH_PENDING; // these two stand if the routes run out of memory
    const Link::Followed followed =
        pair.link->follow(moment_.router.frame(), ear, pair.routedSource(*work.source->traits),
                          pair.maySearch, scratch);
    if ((followed.sightChanged && pair.raysStale) ||
        (pair.rays.lacksGains() && !answered(pair.link->status()))) {
        pair.raysDue = pair.raysUrgent = true;
    }
    return followed.searched;
}

std::uint32_t PairSteps::trace(const PairAtWork& work) const {
    Pair& pair = *work.pair;
    // The host's physics may have answered already.
    std::uint32_t cast = pair.castAt == moment_.number ? pair.raysCast : 0;
    if (pair.raysDue && pair.mayCast) {
        cast = pair.castRays(moment_.level, *work.source, work.listener->rayEnd, moment_.host);
        pair.raysCast = cast;
        pair.castAt = moment_.number;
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
                         moment_.settings.fullObstructionDistance == 0 || moment_.settingsChanged ||
                         work.source->changedAt == moment_.number);
    if (pair.settling || gliding || cast > 0 || rescaled) {
        pair.takeBlockage(*work.source->traits, moment_.settings);
    }
    pair.busy = pair.busy || pair.raysStale || pair.raysDue || !pair.rays.steady();
    return cast;
}

void PairSteps::hear(const PairAtWork& work) const {
    Pair& pair = *work.pair;
    if (!pair.following) {
        return;
    }
    const std::int32_t status = pair.link->status();
    if (answered(status)) {
        pair.hearing =
            &pair.link->hear(moment_.router.frame(), *work.listener->ear,
                             pair.routedSource(*work.source->traits), pair.straightLine());
    }
    pair.pathStatus = status;
    pair.routeCount = static_cast<std::uint8_t>(pair.link->routeCount());
}

} // namespace earshot::detail
