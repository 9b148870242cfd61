#include "world/update/pair_steps.h"

namespace earshot::detail {
namespace {

// Metres. The nearest point of a convex shape never moves further than the listener does. If it
// moves this much further, it has jumped to another side.
constexpr double sideChange = 0.02;

// The guess for a new source that gets no ray from ray_budget and has no paths: half hidden, and 12
// dB down. With paths, the straight line is guessed to be silent instead.
constexpr Transmission halfHidden{0.25F, 0.5F, true};

// A dozing pair takes part in one update out of this many. In a quiet sound, the steps are too
// small to hear.
constexpr std::uint64_t dozeUpdates = 4;

// A hidden source may come into view at any moment, so it is never ranked as more than 40 dB down.
constexpr float leastHeardShare = 0.01F;

float loudnessAt(const PairWork& work, float heardShare) {
    return work.openLoudness() * std::max(heardShare, leastHeardShare);
}

} // namespace

PairSteps::PairSteps(const UpdateContext& context, const RayScheduler& rayTurns)
    : context_(context), rayTurns_(rayTurns),
      smoothing_(smoothingStep(context.seconds, context.settings.paths.smoothingTime)) {}

void PairSteps::relocate(const PairWork& work, std::uint32_t turn) const {
    Pair& pair = *work.pair;
    const SourceView& source = *work.source;
    const Placement at = place(source, work.listener->viewpoint.position);

    bool afresh = !pair.playing || source.restartedAt == context_.number || work.listener->settling;
    if (afresh) {
        pair.playing = true;
        pair.epoch = pair.startEpoch = static_cast<std::uint32_t>(context_.number);
        pair.crossfade.reset();
    } else if (source.traits->area && pair.ambience == nullptr &&
               source.reshapedAt != context_.number && pair.placement.distanceGain > 0 &&
               glm::distance(at.position, pair.placement.position) >
                   work.listener->step + sideChange) {
        const Hearing before = pair.heard();
        if (pair.crossfade == nullptr) {
            pair.crossfade = makeShared<Crossfade>();
        }
        pair.crossfade->start(before);
        afresh = true;
    }
    const double shift = glm::distance(at.position, pair.placement.position);
    pair.placement = at;
    pair.air.reset();

    if (!needsRays(source, at, context_.settings)) {
        pair.clear();
        return;
    }
    afresh = afresh || !pair.rays.on();
    if (afresh) {
        pair.rays.restart();
    } else if (source.refilteredAt == context_.number ||
               (context_.settingsChanged && source.traits->pathing)) {
        pair.rays.invalidate();
    }
    if (Ambience::serves(*source.traits)) {
        relocateAmbience(work, turn, afresh, shift);
        return;
    }
    if (pair.ambience != nullptr) {
        pair.ambience.reset();
        pair.paths.stop();
    }
    if (!source.traits->pathing) {
        pair.paths.stop();
    } else if (afresh || !pair.paths.on()) {
        pair.paths.restart(turn, context_.paths.time);
    }
}

// `shift` is the metres that the area's nearest point has moved.
void PairSteps::relocateAmbience(const PairWork& work, std::uint32_t turn, bool afresh,
                                 double shift) const {
    Pair& pair = *work.pair;
    const SourceView& source = *work.source;
    if (afresh || pair.ambience == nullptr || pair.paths.on() != source.traits->pathing) {
        pair.paths.stop();
        pair.crossfade.reset();
        if (pair.ambience == nullptr) {
            pair.ambience = makeShared<Ambience>();
        }
        pair.ambience->reset(turn);
        pair.paths.state = source.traits->pathing ? PairPaths::State::awake : PairPaths::State::off;
    }
    if (source.reshapedAt == context_.number || source.refilteredAt == context_.number) {
        pair.ambience->noteReshaped(shift);
    }
}

Ambience::Scene PairSteps::sceneOf(const PairWork& work) const {
    return {context_.paths,
            work.pair->paths.on() ? &work.listener->search->origin() : nullptr,
            *work.source->traits,
            work.pair->placement,
            work.listener->viewpoint.position,
            !context_.paths.deterministic};
}

// Returns whether the ambience has any work to do.
bool PairSteps::prepareAmbience(PairWork& work, PairScratch& scratch) const {
    Pair& pair = *work.pair;
    Ambience& ambience = *pair.ambience;
    const Ambience::Scene scene = sceneOf(work);
    work.demand = ambience.demand(scene, work.source->changedAt == context_.number);
    // Like any new source, the ambience first takes a cheap estimate, to find out how loud it is.
    if (work.demand.first && work.routed &&
        !(context_.paths.deterministic && context_.settings.searchBudget == 0)) {
        pair.paths.hearing = nullptr;
        pair.paths.status = EARSHOT_PATH_PENDING;
        if (ambience.update(scene, PathTracker::cheapPlan, scratch).needsMapping) {
            work.listener->search->checkGoals();
        }
        pair.loudness = loudnessAt(work, ambience.gain(scene));
        work.demand = ambience.demand(scene, false);
        work.demand.first = true;
        work.demand.follow = 0;
    }
    return work.demand.any() || !ambience.steady();
}

// Whether a move calls for the blockage to be computed again. Distance affects only how much of it
// counts as obstruction.
bool PairSteps::dependsOnDistance(const PairWork& work) const {
    const Blockage& blockage = work.pair->blockage;
    return blockage.obstruction > 0 || blockage.dry != blockage.wet ||
           context_.settings.fullObstructionDistance == 0 || context_.settingsChanged ||
           work.source->changedAt == context_.number;
}

void PairSteps::prepareRays(PairWork& work, std::uint32_t turn) const {
    Pair& pair = *work.pair;
    if (work.moved || context_.levelChanged) {
        pair.rays.noteChange();
    }
    if (pair.rays.state() == PairRays::State::stale &&
        (pair.placement.distance <= context_.settings.syncDistance || rayTurns_.isTurnOf(turn))) {
        ProbePlaces probes;
        pair.rays.takeTurn(context_.level,
                           aimedRequest(*work.source, pair.placement.position, context_.host,
                                        context_.settings.paths, probes),
                           work.listener->rayEnd);
    }
    work.rayPlan = pair.rays.wanted() ? RayPlan::all : RayPlan::none;
}

// Returns whether the paths have any work to do.
bool PairSteps::preparePaths(PairWork& work, PairScratch& scratch) const {
    Pair& pair = *work.pair;
    PathTracker& tracker = *pair.paths.tracker;
    const PathContext& paths = context_.paths;
    const SearchOrigin& origin = work.listener->search->origin();
    const RoutedSource source = routedSource(*work.source, pair.placement);
    work.demand = tracker.demand(paths, origin, source, work.source->changedAt == context_.number);
    if (!work.demand.first || (paths.deterministic && context_.settings.searchBudget == 0)) {
        return work.demand.any() || !tracker.steady();
    }
    // A new source takes an estimate first. That says how loud it is, and so how soon it needs
    // more.
    pair.paths.hearing = nullptr;
    pair.paths.status = EARSHOT_PATH_PENDING;
    if (tracker.update(paths, origin, source, PathTracker::cheapPlan, scratch.paths).needsMapping) {
        work.listener->search->checkGoals();
    }
    pair.loudness = loudnessAt(work, tracker.gain(source));
    work.demand = tracker.demand(paths, origin, source, false);
    work.demand.first = true;
    work.demand.follow = 0;
    return true;
}

// Whether the paths take part in this update.
bool PairSteps::wakePaths(const PairWork& work, std::uint32_t turn, bool raysBusy) const {
    PairPaths& paths = work.pair->paths;
    switch (paths.state) {
    case PairPaths::State::off:
        return false;
    case PairPaths::State::awake:
        break;
    case PairPaths::State::asleep:
        if (!work.moved && !raysBusy && !context_.levelChanged &&
            paths.asleepAt == work.listener->search->origin().changes()) {
            return false;
        }
        paths.state = PairPaths::State::awake;
        break;
    case PairPaths::State::dozing:
        if ((context_.number + turn) % dozeUpdates != 0) {
            if ((work.moved || context_.levelChanged) && work.pair->ambience != nullptr) {
                work.pair->ambience->noteBehind();
            } else if (work.moved || context_.levelChanged) {
                paths.tracker->noteBehind();
            }
            paths.followWaited += paths.followWaited > 0 ? 1 : 0;
            paths.searchWaited += paths.searchWaited > 0 ? 1 : 0;
            return false;
        }
        break;
    }
    return true;
}

bool PairSteps::prepare(PairWork& work, std::uint32_t turn, PairScratch& scratch) const {
    Pair& pair = *work.pair;
    work.moved = work.source->changedAt == context_.number || work.listener->moved ||
                 work.listener->settling || context_.settingsChanged;
    if (work.moved) {
        relocate(work, turn);
    }
    if (pair.crossfade != nullptr) {
        pair.crossfade->advance(context_.seconds);
    }
    if (!pair.rays.on()) {
        pair.loudness = 0;
        return false;
    }
    prepareRays(work, turn);
    const bool raysBusy =
        work.rayPlan != RayPlan::none || !pair.rays.group().steady() || pair.rays.awaitedBatch != 0;
    work.routed = wakePaths(work, turn, raysBusy);
    if (pair.ambience != nullptr && !pair.paths.on()) {
        return prepareAmbience(work, scratch) || raysBusy || work.moved;
    }
    if (!work.routed) {
        const bool dozes = pair.paths.state == PairPaths::State::dozing;
        return raysBusy || (work.moved && (!dozes || dependsOnDistance(work)));
    }
    PairPaths& paths = pair.paths;
    const bool busy =
        pair.ambience != nullptr ? prepareAmbience(work, scratch) : preparePaths(work, scratch);
    if (busy || raysBusy || work.moved || paths.state == PairPaths::State::dozing) {
        return true;
    }
    paths.followWaited = paths.searchWaited = 0; // work that it waited for is no longer wanted
    if (const SearchOrigin& origin = work.listener->search->origin();
        pair.ambience != nullptr ? pair.ambience->atRest(sceneOf(work))
                                 : paths.tracker->atRest(origin)) {
        paths.state = PairPaths::State::asleep;
        paths.asleepAt = origin.changes();
    }
    return false;
}

PathTracker::Outcome PairSteps::follow(const PairWork& work, PairScratch& scratch) const {
    PairPaths& paths = work.pair->paths;
    paths.hearing = nullptr;
    paths.status = EARSHOT_PATH_PENDING; // kept, like `hearing`, if the paths run out of memory
    const PathTracker::Outcome outcome =
        work.pair->ambience != nullptr
            ? work.pair->ambience->update(sceneOf(work), work.pathPlan, scratch)
            : paths.tracker->update(context_.paths, work.listener->search->origin(),
                                    routedSource(*work.source, work.pair->placement), work.pathPlan,
                                    scratch.paths);
    if (outcome.needsMapping) {
        work.listener->search->checkGoals();
    }
    return outcome;
}

void PairSteps::castRays(const PairWork& work) const {
    Pair& pair = *work.pair;
    const SourceTraits& traits = *work.source->traits;
    const bool routed = answered(!work.routed               ? pair.paths.status
                                 : pair.ambience != nullptr ? pair.ambience->status()
                                                            : pair.paths.tracker->status());
    if (work.routed) {
        pair.rays.noteShortWay(routed && pair.ambience == nullptr &&
                               pair.paths.tracker->hasShortOpenPath());
    }
    RayPlan plan = work.rayPlan;
    // The outer rays were cast without their gains, which are needed now that the paths have no
    // answer.
    if (!routed && pair.rays.group().lacksGains()) {
        pair.rays.invalidate();
        plan = context_.settings.rayBudget == 0 ? RayPlan::all : plan;
    }
    if (plan == RayPlan::guess) {
        pair.rays.guess({pair.placement.position, work.listener->viewpoint.position},
                        routed ? silenced : halfHidden, context_.number);
    } else if (plan != RayPlan::none) {
        ProbePlaces probes;
        RayRequest request = aimedRequest(*work.source, pair.placement.position, context_.host,
                                          context_.settings.paths, probes);
        request.centreOnlyHeard = routed;
        if (plan == RayPlan::all) {
            pair.rays.cast(context_.level, request, work.listener->rayEnd, context_.number);
        } else {
            pair.rays.castCentre(context_.level, request, work.listener->rayEnd, context_.number);
        }
    }
    const bool everyUpdate = pair.placement.distance <= context_.settings.syncDistance;
    if (pair.rays.smooth(smoothing_, context_.seconds, everyUpdate, context_.number) ||
        (work.moved && dependsOnDistance(work))) {
        pair.blockage =
            blockageOf(pair.rays.group(), traits, pair.placement.distance, context_.settings);
    }
}

void PairSteps::hearAmbience(const PairWork& work, PairScratch& scratch) const {
    Pair& pair = *work.pair;
    PairPaths& paths = pair.paths;
    Ambience& ambience = *pair.ambience;
    const Ambience::Scene scene = sceneOf(work);
    const RayGroup& rays = pair.rays.group();
    pair.blockage = blockageOf(rays, scene.traits, pair.placement.distance, context_.settings);
    if (!paths.on()) {
        ambience.update(scene, {}, scratch); // without paths, this needs no scheduling
    } else if (!work.routed) {
        ambience.raiseToHeard(scene, pair.blockage);
        return;
    }
    paths.hearing = &ambience.hear(
        scene, straightLineOf(rays, pair.blockage, pair.rays.currentIn(context_.number)),
        pair.blockage);
    ambience.raiseToHeard(scene, pair.blockage);
    if (paths.on()) {
        const PathTracker* tracker = pair.tracker();
        paths.status = ambience.status();
        paths.count = tracker != nullptr ? static_cast<std::uint8_t>(tracker->pathCount()) : 0;
        paths.estimated = tracker != nullptr && tracker->estimated();
        paths.state =
            work.refused && ambience.steady() ? PairPaths::State::dozing : PairPaths::State::awake;
    }
}

void PairSteps::hear(const PairWork& work, PairScratch& scratch) const {
    Pair& pair = *work.pair;
    PairPaths& paths = pair.paths;
    if (pair.ambience != nullptr) {
        hearAmbience(work, scratch);
    } else if (work.routed) {
        PathTracker& tracker = *paths.tracker;
        if (answered(tracker.status())) {
            paths.hearing = &tracker.hear(context_.paths, work.listener->search->origin(),
                                          routedSource(*work.source, pair.placement),
                                          straightLineOf(pair.rays.group(), pair.blockage,
                                                         pair.rays.currentIn(context_.number)));
        }
        paths.status = tracker.status();
        paths.count = static_cast<std::uint8_t>(tracker.pathCount());
        paths.estimated = tracker.estimated();
        // A pair that is still being smoothed stays awake, so that dozing causes no audible step.
        paths.state =
            work.refused && tracker.steady() ? PairPaths::State::dozing : PairPaths::State::awake;
    }
    if (work.routed) {
        pair.rays.noteHeard(paths.hearing != nullptr ? paths.hearing->dry : 0);
    }
    pair.loudness = loudnessAt(
        work, (paths.hearing != nullptr ? paths.hearing->dry : pair.blockage.dry)[kilohertzBand]);
}

} // namespace earshot::detail
