#include "world/update/pair_rays.h"

#include <cassert>

namespace earshot::detail {
namespace {

// Seconds over which a change in the share in sight fades in, whatever smoothing_time is. This
// hides the step when a spoke slips past an edge, or when a far source has waited for its turn.
constexpr double nearGlide = 0.05;
constexpr double farGlide = 0.15;

RayRequest requestFor(const SourceTraits& traits) {
    RayRequest request;
    request.mode = traits.rayMode;
    request.filter = {traits.layers, traits.maxHits, traits.ignored};
    request.pathing = traits.pathing;
    request.radius = traits.area ? 0 : traits.radius;
    if (traits.rayMode == EARSHOT_OCCLUSION_PROBES) {
        request.probes = traits.probes;
    }
    return request;
}

} // namespace

RayRequest aimedRequest(const SourceView& source, const Vec3& position, const Conventions& host,
                        const PathSettings& settings, ProbePlaces& probes) {
    const SourceTraits& traits = *source.traits;
    RayRequest request = requestFor(traits);
    request.surfaceDepth = settings.surfaceDepth;
    request.pathLayers = settings.layers;
    request.detourLoss = {settings.diffractionStrength * traits.diffractionScale,
                          &traits.attenuation, &settings.airLossPerMetre};
    request.source = position;
    if (!request.probes.empty()) {
        const Pose carrier = source.carrier.value_or(Pose{position, source.pose.rotation});
        const Mat3 turn = host.rotation(carrier.rotation);
        for (std::size_t probe = 0; probe < request.probes.size(); ++probe) {
            probes[probe] = carrier.position + turn * request.probes[probe];
        }
        request.probes = {probes.data(), request.probes.size()};
    }
    return request;
}

std::uint32_t rayCost(const SourceTraits& traits) { return requestFor(traits).cost(); }

Blockage blockageOf(const RayGroup& rays, const SourceTraits& traits, float distance,
                    const Settings& settings) {
    const float reach = settings.fullObstructionDistance;
    return rays.blockage(distance <= reach ? 1 : reach / distance, traits.sensitivity);
}

void PairRays::stop() {
    group_.clear();
    state_ = State::off;
    waited = count_ = 0;
    awaitedBatch = 0;
}

void PairRays::restart() {
    group_.forgetHeard();
    group_.invalidate();
    state_ = State::fresh;
    awaitedBatch = 0;
}

void PairRays::invalidate() {
    assert(on());
    group_.invalidate();
    state_ = std::min(state_, State::due);
}

void PairRays::takeTurn(const Level& level, const RayRequest& request, const RayEnd& listener) {
    assert(state_ == State::stale);
    state_ = group_.current(level, request, listener) ? State::current : State::due;
}

// The first real values apply at once, because there is nothing to smooth from.
void PairRays::noteTaken(State next, std::uint32_t count, std::uint64_t now) {
    if (state_ <= State::guessed) {
        group_.settle();
    }
    state_ = next;
    count_ = count;
    takenAt_ = now;
}

void PairRays::cast(const Level& level, const RayRequest& request, const RayEnd& listener,
                    std::uint64_t now) {
    const std::uint32_t count = group_.cast(level, request, listener);
    noteTaken(group_.smallThings().carried() ? State::stale : State::current, count, now);
}

void PairRays::castCentre(const Level& level, RayRequest request, const RayEnd& listener,
                          std::uint64_t now) {
    const bool whole = request.cost() == 1;
    if (!whole) {
        request.mode = EARSHOT_OCCLUSION_SINGLE_RAY;
        request.probes = {};
        request.radius = 0;
    }
    noteTaken(whole ? State::current : State::due, group_.cast(level, request, listener), now);
}

void PairRays::guess(const Segment& line, const Transmission& found, std::uint64_t now) {
    assert(state_ == State::fresh);
    group_.take(EARSHOT_OCCLUSION_SINGLE_RAY, {&line, 1}, {&found, 1}, found);
    noteTaken(State::guessed, 0, now);
}

void PairRays::takeFromHost(const HostAnswer& answer, const Level& level, const RayRequest& request,
                            const RayEnd& listener, std::uint64_t now) {
    group_.take(answer.mode, answer.rays, answer.found, answer.centre);
    group_.survey(level, request, listener);
    noteTaken(state_ == State::due ? State::due : State::stale,
              answer.count + request.size().rayCount(), now);
}

void PairRays::noteAsked(std::uint64_t batch) {
    awaitedBatch = batch;
    state_ = state_ == State::due ? State::stale : state_;
}

bool PairRays::smooth(float step, double seconds, bool everyUpdate, std::uint64_t now) {
    const bool gliding = !group_.steady();
    if (gliding) {
        group_.smooth(step, static_cast<float>(seconds / (everyUpdate ? nearGlide : farGlide)));
    }
    return gliding || takenAt_ == now;
}

} // namespace earshot::detail
