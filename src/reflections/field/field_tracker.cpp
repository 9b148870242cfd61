#include "reflections/field/field_tracker.h"

namespace earshot::detail {
namespace {

// The map usually covers `usualRange` metres round the listener. In a closed space it extends to
// the walls in view, and then grows a step at a time while the sound near its edge is within 40 dB
// of the source's own at 1 m. It shrinks again once that sound is 46 dB down.
constexpr double usualRange = 64;
constexpr double rangeStep = 16;
constexpr float closedSky = 0.2F;
constexpr float carriedEnergy = 1e-4F, lostEnergy = 2.5e-5F;
// Metres a second. A faster listener would outrun fine tiles, so it gets coarse ones.
constexpr double hurriedSpeed = 8;
// Metres. After a shorter jump the last solution is still the best start.
constexpr double shortJump = 1;
// Metres. The first pass after a jump builds only tiles this near, so that near sounds get their
// reverb soon.
constexpr double firstRange = 6;
// Metres that the listener walks before the tiles that it needs are listed again.
constexpr double replannedAfter = 1;
// Metres. A listener that moves less in the map's frame is at rest, which allows for rounding
// aboard a vehicle.
constexpr double stillWithin = 1e-3;

// The budget of rays for building tiles: how many are added each second, and how many can be saved
// up for a sudden change.
constexpr double tileRaysPerSecond = 300'000;
constexpr double mostSavedRays = 1'000'000;
// Tiles in which only slim bodies have changed have a smaller budget of their own. People who stop
// and start change the reverb little, and would otherwise use up the main budget.
constexpr double minorRaysPerSecond = 30'000;
constexpr double mostSavedMinorRays = 300'000;
// The most rays for tiles in one pass, which bounds how long the listener waits for its answer.
constexpr std::size_t tileRaysPerPass = 100'000;
constexpr std::size_t tileRaysPerLoadingPass = 250'000;

// What one pass may spend on the solve, in links, and on the sources, in rays.
constexpr std::size_t solveWork = 300'000;
constexpr std::size_t sourceRays = 8000;
// Both budgets are multiplied by this factor while the field settles after a jump. The limit on
// passes ends that stage in a level that never stops changing.
constexpr std::size_t settlingFactor = 8;
constexpr std::uint32_t mostSettlingPasses = 40;

} // namespace

std::uint32_t originRays(const Survey& survey) {
    // The origin's sampling error affects every source's reverb, so it gets more rays than a
    // source.
    constexpr std::uint32_t factor = 4;
    constexpr std::uint32_t most = 4096;
    return std::min(factor * survey.raysNeeded(), most);
}

Steps FieldTracker::lookRound(const SurfaceTracer& tracer, Vec3 place) {
    survey_ = Survey(tracer, place, Survey::usualRays);
    co_yield castProbe(tracer, place, originRays(survey_), hits_);
    seenTiles_.clear();
    range_ = usualRange;
    for (const ProbeHit& hit : hits_) {
        const TileKey key = Tile::keyAt(place + Vec3(hit.offset));
        if (std::find(seenTiles_.begin(), seenTiles_.end(), key) == seenTiles_.end()) {
            seenTiles_.push_back(key);
        }
    }
    // The survey has few rays, so a glimpse of far hills through a window seldom widens the range.
    if (survey_.sky < closedSky) {
        constexpr double cornersBeyond = 4; // times the root mean square of the distances
        range_ = std::clamp(cornersBeyond * std::sqrt(survey_.squareDistance), usualRange,
                            SurfaceTracer::skyDistance);
    }
}

// Adjusts carriedRange_ to how far the sound carries. Returns whether the map should grow.
bool FieldTracker::fitRange() {
    const double range = std::max(range_, carriedRange_);
    const bool closed = survey_.sky < closedSky;
    // Sound is lost at the map's edge, so its loudness is measured one step inside the edge.
    if (closed && range < SurfaceTracer::skyDistance &&
        field_->loudestBeyond(range - rangeStep) > carriedEnergy) {
        carriedRange_ = std::min(range + rangeStep, SurfaceTracer::skyDistance);
        plannedFrom_.reset();
        return true;
    }
    if (carriedRange_ > 0 &&
        (!closed || field_->loudestBeyond(range - 2 * rangeStep) < lostEnergy)) {
        carriedRange_ = range - rangeStep > range_ ? range - rangeStep : 0;
    }
    return false;
}

Steps FieldTracker::buildTiles(const SurfaceTracer& tracer, const FieldRequest& request) {
    const bool loading = stage_ == Stage::mapping;
    const std::size_t before = map_.raysCast();
    const std::size_t limit = request.deterministic ? unlimitedWork
                              : loading             ? tileRaysPerLoadingPass
                                                    : tileRaysPerPass;
    const auto savingsFor = [&](const ZoneMap::Job& job) -> double& {
        return job.minor ? savedMinorRays_ : savedRays_;
    };
    const auto isFree = [&](const ZoneMap::Job& job) { return loading && !job.renews; };
    const auto affords = [&](const ZoneMap::Job& job) {
        if (job.rank == infinity || map_.raysCast() - before >= limit) {
            return false;
        }
        if (request.jumped && !request.deterministic) {
            return job.distance <= firstRange;
        }
        return isFree(job) || savingsFor(job) > 0;
    };

    // Each new tile may reveal more, so the plan is made again after a few jobs.
    constexpr std::size_t jobsPerPlan = 8;
    bool mapped = false;
    for (bool built = true; built;) {
        Vector<ZoneMap::Job> jobs = map_.plan({survey_.origin, std::max(range_, carriedRange_),
                                               seenTiles_, request.memory, request.time, hurried_});
        tilesWanted_ = jobs.size();
        mapped = std::ranges::all_of(jobs, &ZoneMap::Job::renews);
        std::size_t count = 0;
        for (const ZoneMap::Job& job : jobs) {
            if (count < jobsPerPlan && affords(job)) {
                ++count;
                const std::size_t rays = map_.raysCast();
                co_yield map_.build(tracer, job, request.time);
                savingsFor(job) -= isFree(job) ? 0 : static_cast<double>(map_.raysCast() - rays);
            }
        }
        built = count > 0;
        co_yield Pause{};
    }
    plannedFrom_ = survey_.origin;
    if (loading && mapped) {
        stage_ = Stage::settling;
    }
}

Steps FieldTracker::takeInTiles(const SurfaceTracer& tracer) {
    const auto graph = makeShared<ZoneGraph>();
    co_yield graph->assemble(map_.tiles());
    const ZoneGraph& before = *solver_.graph();
    probes_.renumber(before, *graph, before.matchIn(*graph, tracer));
    co_yield Pause{};
    solver_.setGraph(graph, graph->matchIn(before, tracer));
    co_yield Pause{};
}

Steps FieldTracker::solve(const SurfaceTracer& tracer, const FieldRequest& request,
                          bool newOrigin) {
    if (newOrigin) {
        co_yield findZones(tracer, *solver_.graph(), survey_.origin, hits_);
        solver_.setAir(request.airLossPerMetre);
        solver_.setOrigin(survey_.origin, hits_, originRays(survey_));
        co_yield Pause{};
    }
    co_yield solver_.solve(request.jumped && request.deterministic ? FieldSolver::longestSolve
                           : stage_ == Stage::following            ? solveWork
                                                                   : settlingFactor * solveWork);
    const auto field = makeShared<Field>();
    solver_.describe(*field);
    field->listener = survey_;
    field_ = field;
    co_yield Pause{};
}

Steps FieldTracker::run(const FieldRequest& request, FieldAnswer& answer) {
    const Level& level = *request.level;
    carrier_.update(level, request.layers, request.origin);
    const SurfaceTracer tracer(level, request.layers, carrier_.frameIn(level));
    const Vec3 place = tracer.frame().toMap(request.origin);
    const double seconds = request.time - std::exchange(time_, request.time);
    savedRays_ = std::min(savedRays_ + tileRaysPerSecond * seconds, mostSavedRays);
    savedMinorRays_ = std::min(savedMinorRays_ + minorRaysPerSecond * seconds, mostSavedMinorRays);
    const double walked = glm::distance(place, survey_.origin);
    hurried_ = !request.jumped && walked > hurriedSpeed * seconds;
    if (request.jumped) {
        stage_ = Stage::mapping;
        settlingPasses_ = 0;
        savedRays_ = mostSavedRays;
        savedMinorRays_ = mostSavedMinorRays;
        if (walked > shortJump) {
            solver_.clear();
            carriedRange_ = 0;
        }
    }

    // A change that touches no tile may still have put a new surface in view.
    const Bounds inReach = Bounds{request.origin, request.origin}.grown(SurfaceTracer::skyDistance);
    // Other layers can add or remove surfaces anywhere, and the level logs no change for that.
    const bool relayered = std::exchange(layers_, request.layers) != request.layers;
    const auto changed = [&](ChangeKind kind) {
        return relayered || level.changes().touch(inReach, levelVersion_, kind);
    };
    const bool touched = changed(ChangeKind::obstacle);
    const bool remapped = changed(ChangeKind::mapped);
    // Doors are never mapped, so they count as resting once a pass sees no change at all.
    const bool cameToRest = std::exchange(touched_, touched) && !touched;
    levelVersion_ = level.version();
    const bool resized = std::exchange(memory_, request.memory) != request.memory;
    const bool stale = map_.noteChanges(tracer, request.time) || touched || resized;
    const bool moved = request.jumped || walked > stillWithin;
    const bool raysTurned =
        std::exchange(rayTurn_, tracer.frame().rayTurn) != tracer.frame().rayTurn;
    const bool looks = moved || stale || raysTurned || tilesWanted_ > 0;
    if (looks) {
        co_yield lookRound(tracer, place);
    }
    if (request.jumped || stale || tilesWanted_ > 0 || !plannedFrom_ ||
        glm::distance(place, *plannedFrom_) > replannedAfter) {
        co_yield buildTiles(tracer, request);
    }
    const bool newTiles = map_.takeChanged();
    if (newTiles) {
        co_yield takeInTiles(tracer);
    }
    const bool newOrigin = looks || newTiles || field_->airLossPerMetre != request.airLossPerMetre;
    const bool solves = newOrigin || !solver_.converged();
    if (solves) {
        co_yield solve(tracer, request, newOrigin);
    }
    bool grows = solves && fitRange();
    for (; grows && request.jumped && request.deterministic; grows = fitRange()) {
        stage_ = Stage::mapping;
        co_yield buildTiles(tracer, request);
        if (map_.takeChanged()) {
            co_yield takeInTiles(tracer);
            co_yield solve(tracer, request, true);
        }
    }
    if (grows && stage_ == Stage::settling) {
        stage_ = Stage::mapping;
    }

    const bool turned = std::exchange(turn_, tracer.frame().turn) != tracer.frame().turn;
    const std::size_t rays = request.jumped && request.deterministic ? unlimitedWork
                             : stage_ == Stage::following            ? sourceRays
                                                                     : settlingFactor * sourceRays;
    co_yield probes_.update({tracer, *field_, solves || turned, touched, remapped || cameToRest,
                             request.surfaceDepth, rays},
                            request.sources, answer.changed);
    for (SourceReverb& each : answer.changed) {
        each.reverb.heading = Vec3f(turn_ * Vec3(each.reverb.heading));
    }

    if (stage_ == Stage::settling &&
        ((solver_.converged() && !probes_.behind()) || ++settlingPasses_ == mostSettlingPasses)) {
        stage_ = Stage::following;
    }
    const auto built = static_cast<float>(map_.tileCount());
    answer.field = field_;
    answer.carrier = carrier_;
    answer.loading = stage_ != Stage::following;
    answer.unfinished =
        grows || touched || tilesWanted_ > 0 || !solver_.converged() || probes_.unfinished();
    answer.progress = answer.loading ? built / (built + static_cast<float>(tilesWanted_) + 1) : 1;
    answer.omittedTiles = map_.omitted();
}

} // namespace earshot::detail
