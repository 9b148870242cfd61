// The part of a result that a source has only with reflections.
#pragma once

#include "reflections/reflected.h"
#include "world/objects/conventions.h"
#include "world/objects/listener.h"

namespace earshot::detail {

struct ReflectedSound {
    const SourceTraits& traits;
    const Placement& placement;
    const Bands& air; // the gains of air absorption over the straight line
    const Hearing& hearing;
    const Reverb& reverb;
    std::span<const Echo> echoes;
};

// Replaces `result.wet`, and fills in the fields from `reflections` on.
void describeReflections(const Conventions& host, const Viewpoint& viewpoint,
                         const ReflectedSound& sound, EarshotResult& result);

} // namespace earshot::detail
