#include "occlusion/pattern.h"

namespace earshot::detail {

std::uint32_t RayRequest::patternSize() const {
    if (usesProbes()) {
        return static_cast<std::uint32_t>(probes.size());
    }
    return mode == EARSHOT_OCCLUSION_MULTI_RAY ? 1 + outerRayCount : 1;
}

std::array<Vec3, outerRayCount> outerOffsets(const Vec3& from, const Vec3& to) {
    const Vec3 along = unitOr(to - from, Vec3(0, 0, -1));
    const Vec3 side = unitOr(Vec3(-along.z, 0, along.x), Vec3(1, 0, 0)) * outerRadius;
    const Vec3 above = glm::cross(side, along);
    return {side, -side, above, -above};
}

void planBlindRays(const RayRequest& request, const Vec3& listener, Vector<Segment>& rays) {
    if (request.mode != EARSHOT_OCCLUSION_MULTI_RAY) {
        for (std::uint32_t ray = 0; ray < request.rayCount(); ++ray) {
            rays.push_back({request.start(ray), listener});
        }
        return;
    }
    const auto offsets = outerOffsets(request.source, listener);
    rays.push_back({request.source, listener});
    for (const Vec3& offset : offsets) {
        rays.push_back({request.source + offset, listener + offset});
    }
    // A physics engine may miss a surface that a ray starts on, so a feeler starts a little way
    // along the centre ray.
    const Vec3 inwards = unitOr(listener - request.source, Vec3(0)) * 0.01;
    for (const Vec3& offset : offsets) {
        rays.push_back({request.source + inwards, request.source + offset});
        rays.push_back({listener - inwards, listener + offset});
    }
}

void foldBlindRays(std::int32_t mode, std::span<Segment> rays, std::span<Transmission> found) {
    if (mode != EARSHOT_OCCLUSION_MULTI_RAY) {
        return;
    }
    for (std::size_t outer = 0; outer < outerRayCount; ++outer) {
        const std::size_t feeler = 1 + outerRayCount + 2 * outer;
        if (found[feeler].value > 0 || found[feeler + 1].value > 0) {
            rays[1 + outer] = rays[0];
            found[1 + outer] = found[0];
        }
    }
}

} // namespace earshot::detail
