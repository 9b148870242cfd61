#include "occlusion/ray_group.h"

namespace earshot::detail {
namespace {

void settleRay(Ray& ray) {
    ray.gains = ray.found.gains;
    ray.value = ray.found.value;
}

// Whether a ray is within a few thousandths of a decibel of its target, or the error is 120 dB
// down.
bool hasArrived(const Ray& ray) {
    const Bands off = ray.gains - ray.found.gains;
    const Bands allowed = ray.found.gains * 1e-4F + 1e-6F;
    return sum(off * off / (allowed * allowed)) < bandCount &&
           std::abs(ray.value - ray.found.value) < 1e-5F;
}

template <class Value> Value mix(const Value& from, const Value& to, float share) {
    return from * (1 - share) + to * share;
}

// An end that only touches a surface stays there, since a ray does not cross what it ends on.
Segment lineBetween(const std::array<Surfaced, 2>& ends, const RayRequest& request,
                    const RayEnd& listener) {
    return {ends[0].sunken ? ends[0].place : request.source,
            ends[1].sunken ? ends[1].place : listener.position()};
}

} // namespace

float smoothingStep(double seconds, float smoothingTime) {
    return smoothingTime > 0 ? static_cast<float>(-std::expm1(-seconds / smoothingTime)) : 1;
}

bool RayGroup::current(const Level& level, const RayRequest& request,
                       const RayEnd& listener) const {
    if (castVersion_ == 0 || smallThings_.carried() || line_.to != listener.position() ||
        line_.from != request.source || mode_ != request.mode || (request.pathing && !hasCentre_)) {
        return false;
    }
    const auto startsAt = [](const Ray& ray, const Vec3& probe) { return ray.from == probe; };
    if (request.usesProbes() && !std::ranges::equal(rays_, request.probes, startsAt)) {
        return false;
    }
    if (castVersion_ == level.version()) {
        return true;
    }
    const auto changedAlong = [&](const Vec3& from) {
        return level.changes().touch({from, line_.to}, 2 * outerRadius, castVersion_,
                                     ChangeKind::raysOnly);
    };
    const auto changedIn = [&](const Bounds& region) {
        return !region.empty() && level.changes().touch(region, castVersion_, ChangeKind::raysOnly);
    };
    if (changedAlong(line_.from) || changedIn(smallThings_.examined()) ||
        changedIn(inSight_.examined()) ||
        (request.usesProbes() && std::ranges::any_of(request.probes, changedAlong))) {
        return false;
    }
    castVersion_ = level.version();
    return true;
}

void RayGroup::invalidate() {
    castVersion_ = 0;
    source_.invalidate();
    smallThings_.invalidate();
    inSight_.invalidate();
    std::ranges::for_each(surfacedEnds_, &SurfacedEnd::invalidate);
}

RayGroup::Ends RayGroup::endsFor(const Level& level, const RayRequest& request,
                                 const RayEnd& listener) {
    Ends ends{{{request.source}, {listener.position()}}};
    if (!request.pathing) {
        return ends;
    }
    Obstacles solids = Obstacles::searched(request.pathLayers);
    solids.ignored = request.filter.ignored;
    const Ends given = ends;
    ends[0] = surfacedEnds_[0].at(level, solids, request.source, request.surfaceDepth);
    if (listener.mayBeWithin(surfacingReach(request.surfaceDepth))) {
        ends[1] = surfacedEnds_[1].at(level, solids, listener.position(), request.surfaceDepth);
    }
    // If the other end seems to be in a solid too, both are in a room that was modelled inside out.
    for (std::size_t end = 0; end < 2; ++end) {
        if (ends[end].sunken && isInsideSolid(level, solids, ends[1 - end].place)) {
            ends[end] = given[end];
        }
    }
    return ends;
}

Segment RayGroup::lineFor(const Level& level, const RayRequest& request, const RayEnd& listener) {
    return lineBetween(endsFor(level, request, listener), request, listener);
}

void RayGroup::survey(const Level& level, const RayRequest& request, const RayEnd& listener) {
    const Ends ends = endsFor(level, request, listener);
    survey(level, request, lineBetween(ends, request, listener), ends);
}

void RayGroup::survey(const Level& level, const RayRequest& request, const Segment& line,
                      const Ends& ends) {
    if (request.pathing && centre_.crossesSolid) {
        smallThings_.find(level, line, centre_.gains, request.filter, request.detourLoss, heard_);
    } else {
        smallThings_.clear();
    }
    if (SourceSize size = request.size(); !size.isPoint()) {
        size.centre = ends[0].place;
        inSight_.measure(level, request.filter, size, ends[1].place);
        steady_ = steady_ && inSight_.steady();
    } else if (!inSight_.spokes().empty()) {
        inSight_.clear();
    }
}

void RayGroup::aim(const Level& level, const RayRequest& request, const RayEnd& listener,
                   const Segment& line) {
    for (std::size_t index = 0; index < rays_.size(); ++index) {
        rays_[index].from = request.usesProbes() ? request.probes[index] : line.from;
        rays_[index].to = line.to;
    }
    if (request.mode != EARSHOT_OCCLUSION_MULTI_RAY) {
        return;
    }
    source_.moveTo(level, line.from, request.filter);
    std::optional<RayEnd> ownEnd;
    if (line.to != listener.position() || listener.crampedDespite(request.filter)) {
        ownEnd.emplace().moveTo(level, line.to, request.filter);
    }
    const RayEnd& ear = ownEnd ? *ownEnd : listener;
    Ray* ray = rays_.data();
    for (const Vec3& offset : outerOffsets(line.from, line.to)) {
        ++ray;
        ray->from = source_.spread(offset, line.to);
        ray->to = ear.spread(offset, line.from);
    }
}

std::uint32_t RayGroup::cast(const Level& level, const RayRequest& request,
                             const RayEnd& listener) {
    const std::size_t known = rays_.size();
    rays_.resize(request.patternSize());
    line_ = {request.source, listener.position()};
    const Ends ends = endsFor(level, request, listener);
    const Segment line = lineBetween(ends, request, listener);
    aim(level, request, listener, line);
    RayFilter filter = request.filter;
    for (Ray& ray : rays_) {
        filter.valueOnly =
            request.centreOnlyHeard && (request.usesProbes() || &ray != rays_.data());
        ray.found = transmit(level, ray.from, ray.to, filter, ray.occluders);
    }
    hasCentre_ = !request.usesProbes() || request.pathing;
    centre_ = request.usesProbes() && hasCentre_
                  ? transmit(level, line.from, line.to, request.filter)
                  : rays_.front().found;
    lacksGains_ = request.centreOnlyHeard;
    if (lacksGains_) {
        for (Ray& ray : rays_) {
            ray.gains = ray.found.gains = centre_.gains;
        }
    }
    noteFound(request.mode, known);
    survey(level, request, line, ends);
    castVersion_ = level.version();
    return request.rayCount();
}

void RayGroup::take(std::int32_t mode, std::span<const Segment> rays,
                    std::span<const Transmission> found, const Transmission& centre) {
    const std::size_t known = rays_.size();
    rays_.resize(rays.size());
    for (std::size_t index = 0; index < rays.size(); ++index) {
        rays_[index].from = rays[index].from;
        rays_[index].to = rays[index].to;
        rays_[index].found = found[index];
    }
    centre_ = centre;
    lacksGains_ = false;
    noteFound(mode, known);
    castVersion_ = 0;
}

void RayGroup::noteFound(std::int32_t mode, std::size_t known) {
    for (std::size_t index = known; index < rays_.size(); ++index) {
        settleRay(rays_[index]);
    }
    // A new mode or count changes blockage() even where no ray has changed.
    steady_ = steady_ && known == rays_.size() && mode_ == mode &&
              std::ranges::all_of(rays_, [](const Ray& ray) {
                  return ray.value == ray.found.value && ray.gains == ray.found.gains;
              });
    mode_ = mode;
}

void RayGroup::clear() {
    rays_.clear();
    centre_ = {};
    smallThings_.clear();
    inSight_.clear();
    lacksGains_ = false;
    steady_ = true;
    invalidate();
}

void RayGroup::settle() {
    std::ranges::for_each(rays_, settleRay);
    inSight_.settle();
    steady_ = true;
}

void RayGroup::smooth(float step, float glide) {
    if (!inSight_.steady()) {
        inSight_.smooth(step, glide);
    }
    steady_ = inSight_.steady();
    for (Ray& ray : rays_) {
        ray.gains = mix(ray.gains, ray.found.gains, step);
        ray.value = mix(ray.value, ray.found.value, step);
        if (hasArrived(ray)) {
            settleRay(ray);
        } else {
            steady_ = false;
        }
    }
}

Blockage RayGroup::blockage(float nearness, float sensitivity) const {
    if (rays_.empty()) {
        return {};
    }
    const Ray& first = rays_.front();
    Bands meanGains = 0;
    float mean = 0;
    for (const Ray& ray : rays_) {
        meanGains = meanGains + ray.gains;
        mean += ray.value;
    }
    meanGains = lacksGains_ ? first.gains : meanGains / static_cast<float>(rays_.size());
    mean /= static_cast<float>(rays_.size());

    if (mode_ == EARSHOT_OCCLUSION_PROBES) {
        const bool worst = sensitivity > 0;
        Bands extremeGains = first.gains;
        float extreme = first.value;
        for (const Ray& ray : rays_) {
            extremeGains = worst ? min(extremeGains, ray.gains) : max(extremeGains, ray.gains);
            extreme = worst ? std::max(extreme, ray.value) : std::min(extreme, ray.value);
        }
        const Bands gains = min(mix(meanGains, extremeGains, std::abs(sensitivity)), 1);
        return {gains, gains, std::min(mix(mean, extreme, std::abs(sensitivity)), 1.F), 0};
    }
    // Compute with gains, because 1 - gain would round a faint band to silence.
    const Bands dry = min(meanGains, first.gains);
    const float obstruction = nearness * std::max(0.F, first.value - mean);
    return {dry, dry + (meanGains - dry) * nearness, std::max(mean, first.value) - obstruction,
            obstruction};
}

} // namespace earshot::detail
