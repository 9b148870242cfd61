#include "occlusion/ray_group.h"

namespace earshot::detail {
namespace {

void settleRay(Ray& ray) {
    ray.gains = ray.found.gains;
    ray.value = ray.found.value;
}

// Within a few thousandths of a decibel, or else 120 dB down.
bool hasArrived(const Ray& ray) {
    const Bands off = ray.gains - ray.found.gains;
    const Bands allowed = ray.found.gains * 1e-4F + 1e-6F;
    return sum(off * off / (allowed * allowed)) < bandCount &&
           std::abs(ray.value - ray.found.value) < 1e-5F;
}

template <class Value> Value mix(const Value& from, const Value& to, float share) {
    return from * (1 - share) + to * share;
}

} // namespace

float smoothingStep(double seconds, float smoothingTime) {
    return smoothingTime > 0 ? static_cast<float>(-std::expm1(-seconds / smoothingTime)) : 1;
}

bool RayGroup::current(const Level& level, const RayRequest& request,
                       const RayEnd& listener) const {
    if (castVersion_ == 0 || line_.to != listener.position() || line_.from != request.source ||
        mode_ != request.mode || (request.needsCentre && !hasCentre_)) {
        return false;
    }
    const auto startsAt = [](const Ray& ray, const Vec3& probe) { return ray.from == probe; };
    if (mode_ == EARSHOT_OCCLUSION_PROBES) {
        const auto starts = request.usesProbes() ? request.probes : std::span(&request.source, 1);
        if (!std::equal(rays_.begin(), rays_.end(), starts.begin(), starts.end(), startsAt)) {
            return false;
        }
    }
    if (castVersion_ == level.version()) {
        return true;
    }
    const auto changedAlong = [&](const Vec3& from) {
        return level.changes().touch({from, line_.to}, 2 * outerRadius, castVersion_,
                                     ChangeKind::raysOnly);
    };
    if (changedAlong(line_.from) ||
        (request.usesProbes() && std::ranges::any_of(request.probes, changedAlong))) {
        return false;
    }
    castVersion_ = level.version();
    return true;
}

void RayGroup::invalidate() {
    castVersion_ = 0;
    source_.invalidate();
}

void RayGroup::aim(const Level& level, const RayRequest& request, const RayEnd& listener) {
    line_ = {request.source, listener.position()};
    for (std::size_t index = 0; index < rays_.size(); ++index) {
        rays_[index].from = request.start(index);
        rays_[index].to = line_.to;
    }
    if (request.mode != EARSHOT_OCCLUSION_MULTI_RAY) {
        return;
    }
    source_.moveTo(level, line_.from, request.filter);
    std::optional<RayEnd> ownEnd;
    if (listener.crampedDespite(request.filter)) {
        ownEnd.emplace().moveTo(level, line_.to, request.filter);
    }
    const RayEnd& ear = ownEnd ? *ownEnd : listener;
    Ray* ray = rays_.data();
    for (const Vec3& offset : outerOffsets(line_.from, line_.to)) {
        ++ray;
        ray->from = source_.spread(offset, line_.to);
        ray->to = ear.spread(offset, line_.from);
    }
}

std::uint32_t RayGroup::cast(const Level& level, const RayRequest& request,
                             const RayEnd& listener) {
    const std::size_t known = rays_.size();
    rays_.resize(request.patternSize());
    aim(level, request, listener);
    RayFilter filter = request.filter;
    for (Ray& ray : rays_) {
        filter.valueOnly =
            request.centreOnlyHeard && (request.usesProbes() || &ray != rays_.data());
        ray.found = transmit(level, ray.from, ray.to, filter, ray.occluders);
    }
    hasCentre_ = !request.usesProbes() || request.needsCentre;
    centre_ = request.usesProbes() && hasCentre_
                  ? transmit(level, line_.from, line_.to, request.filter)
                  : rays_.front().found;
    lacksGains_ = request.centreOnlyHeard;
    if (lacksGains_) {
        for (Ray& ray : rays_) {
            ray.gains = ray.found.gains = centre_.gains;
        }
    }
    noteFound(request.mode, known);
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
    lacksGains_ = false;
    steady_ = true;
    invalidate();
}

void RayGroup::settle() {
    std::ranges::for_each(rays_, settleRay);
    steady_ = true;
}

void RayGroup::smooth(float step) {
    steady_ = true;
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
    // Worked in gains, not in 1 - gain, which would round a faint band away.
    const Bands dry = min(meanGains, first.gains);
    const float obstruction = nearness * std::max(0.F, first.value - mean);
    return {dry, dry + (meanGains - dry) * nearness, std::max(mean, first.value) - obstruction,
            obstruction};
}

} // namespace earshot::detail
