#include "world/update/placement.h"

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
            at.cone = traits.cone.gain(source.forward, -at.direction);
        }
    }
    return at;
}

} // namespace earshot::detail
