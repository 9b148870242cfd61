// The distance, direction and gains between a source and a listener, ignoring the level.
#pragma once

#include "world/objects/settings.h"
#include "world/objects/source.h"

namespace earshot::detail {

struct Placement {
    Vec3 position{0};
    Vec3f direction{0, 0, -1};
    float distance = 0;
    float distanceGain = 0;
    float cone = 1;
};

Placement place(const SourceView& source, const Vec3& listener);

// Whether a source needs any rays or searches.
inline bool needsRays(const SourceView& source, const Placement& at, const Settings& settings) {
    return source.traits->rayMode != EARSHOT_OCCLUSION_IGNORE && at.distanceGain > 0 &&
           at.distance <= settings.maxDistance;
}

inline RoutedSource routedSource(const SourceView& source, const Placement& at) {
    const SourceTraits& traits = *source.traits;
    return {at.position,    &traits.attenuation,
            traits.ignored, traits.cone.omnidirectional() ? nullptr : &traits.cone,
            source.forward, traits.diffractionScale};
}

} // namespace earshot::detail
