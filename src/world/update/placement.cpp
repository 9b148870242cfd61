#include "world/update/placement.h"

#include <glm/trigonometric.hpp>

namespace earshot::detail {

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

} // namespace earshot::detail
