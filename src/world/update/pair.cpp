#include "world/update/pair.h"

#include <glm/trigonometric.hpp>

namespace earshot::detail {
namespace {

RayRequest requestFor(const SourceTraits& traits) {
    RayRequest request;
    request.mode = traits.rayMode;
    request.filter = {traits.layers, traits.maxHits, traits.ignored};
    request.needsCentre = traits.pathing;
    if (traits.rayMode == EARSHOT_OCCLUSION_PROBES) {
        request.probes = traits.probes;
    }
    return request;
}

} // namespace

RayRequest aimedRequest(const SourceView& source, const Vec3& position, const Conventions& host,
                        ProbePlaces& probes) {
    RayRequest request = requestFor(*source.traits);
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

Placement place(const SourceView& source, const Vec3& listener) {
    const SourceTraits& traits = *source.traits;
    Placement at;
    at.position = traits.area ? traits.area->nearest(listener) : source.pose.position;
    const Vec3f offset(at.position - listener);
    at.distance = glm::length(offset);
    at.distanceGain = traits.attenuation.gain(at.distance);
    if (at.distance > 1e-12F) {
        at.direction = offset * (1 / at.distance);
        if (!traits.cone.omnidirectional()) {
            const float facing = std::clamp(-glm::dot(source.forward, at.direction), -1.F, 1.F);
            at.cone = traits.cone.gain(glm::degrees(std::acos(facing)));
        }
    }
    return at;
}

std::uint32_t rayCost(const SourceTraits& traits) { return requestFor(traits).rayCount(); }

void Pair::untrace() {
    if (traced) {
        rays.clear();
        blockage = {};
    }
    traced = raysStale = raysDue = raysUrgent = false;
    rayWait = 0;
    unpath();
}

void Pair::unpath() {
    if (routed) {
        tracker->reset(0); // lets go of the level that it last saw
    }
    routed = following = false;
    pathCount = 0;
    searchWait = 0;
    pathStatus = EARSHOT_PATH_OFF;
    hearing = nullptr;
}

bool Pair::raysCurrent(const Level& level, const SourceView& source, const RayEnd& listener,
                       const Conventions& host) const {
    ProbePlaces probes;
    return rays.current(level, aimedRequest(source, placement.position, host, probes), listener);
}

std::uint32_t Pair::castRays(const Level& level, const SourceView& source, const RayEnd& listener,
                             const Conventions& host) {
    ProbePlaces probes;
    RayRequest request = aimedRequest(source, placement.position, host, probes);
    request.centreOnlyHeard = routed && answered(tracker->status());
    return rays.cast(level, request, listener);
}

void Pair::takeBlockage(const SourceTraits& traits, const Settings& settings) {
    const float reach = settings.fullObstructionDistance;
    const float nearness = placement.distance <= reach ? 1 : reach / placement.distance;
    blockage = rays.blockage(nearness, traits.sensitivity);
}

StraightLine Pair::straightLine() const {
    return {rays.centre().gains, rays.centre().crossesSolid,
            blockage.occlusion + blockage.obstruction};
}

Hearing Pair::heard() const {
    const auto byRays = [this] {
        return Hearing{.dry = blockage.dry,
                       .wet = blockage.wet,
                       .occlusion = blockage.occlusion,
                       .obstruction = blockage.obstruction,
                       .pathObstruction = pathStatus == EARSHOT_PATH_OFF ? 0.F : 1.F,
                       .pathLength = 0,
                       .travelled = placement.distance,
                       .heading = placement.direction,
                       .arrivalCount = 1,
                       .arrivals = {{{straightArrivalId, placement.distance, placement.direction,
                                      blockage.dry}}}};
    };
    Hearing now = hearing != nullptr ? *hearing : byRays();
    if (crossfade != nullptr) {
        crossfade->blendInto(now);
    }
    return now;
}

} // namespace earshot::detail
