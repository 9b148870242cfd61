// The part of a result that a source has only with reflections.
#pragma once

#include "reflections/reflected.h"
#include "world/objects/conventions.h"
#include "world/objects/listener.h"

namespace earshot::detail {

struct ReflectedSound {
    const SourceTraits& traits;
    float way;     // metres: the main path's length, or with none the straight distance
    Bands passing; // what the air and the level leave of the dry sound
    Vec3f heading; // the dry sound's
    const Reverb& reverb;
    std::span<const Echo> echoes;
};

// Replaces `wet`, and fills in what follows `reflections`.
void describeReflections(const Conventions& host, const Viewpoint& viewpoint,
                         const ReflectedSound& sound, EarshotResult& result);

} // namespace earshot::detail
