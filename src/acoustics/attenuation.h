#pragma once

#include <earshot/distance.h>

#include "base/memory.h"

namespace earshot::detail {

// A source's distance model, in metres.
struct Attenuation {
    std::int32_t model = EARSHOT_MODEL_INVERSE;
    std::int32_t beyondMax = EARSHOT_BEYOND_MAX_HOLD;
    float minDistance = 1;
    float maxDistance = 1000;
    float rolloff = 1;
    Vector<EarshotCurvePoint> points;

    float gain(float distance) const;
};

} // namespace earshot::detail
