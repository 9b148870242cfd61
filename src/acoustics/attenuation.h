// How a source's gain falls with distance and with the angle from its axis.
#pragma once

#include <cmath>

#include <earshot/distance.h>

#include <glm/trigonometric.hpp>

#include "base/memory.h"
#include "base/vec.h"

namespace earshot::detail {

// A source's distance model, in metres.
struct Attenuation {
    std::int32_t model = EARSHOT_MODEL_INVERSE;
    std::int32_t beyondMax = EARSHOT_BEYOND_MAX_HOLD;
    float minDistance = 1;
    float maxDistance = 1000;
    float rolloff = 1;
    Vector<EarshotCurvePoint> points;

    bool operator==(const Attenuation& other) const;
    float gain(float distance) const;
};

// OpenAL's cone. Both angles are full angles, in degrees.
struct Cone {
    float inner = 360;
    float outer = 360;
    float outerGain = 0;

    bool omnidirectional() const { return inner >= 360; }
    float gain(float degreesOffAxis) const;
    // The gain of sound that leaves in the direction `leaving`. Both arguments are unit vectors.
    float gain(const Vec3f& axis, const Vec3f& leaving) const {
        return gain(glm::degrees(std::acos(std::clamp(glm::dot(axis, leaving), -1.F, 1.F))));
    }
};

// The distance gain of the reverb send: the dry distance gain to the power of `wetRolloff`.
inline float wetGain(float gain, float wetRolloff) {
    if (wetRolloff == 0.5F) {
        return std::sqrt(gain);
    }
    // A gain of 0 stays 0 even to the power of 0, or a source out of range would still feed the
    // reverb.
    return wetRolloff == 1 || gain == 0 ? gain : std::pow(gain, wetRolloff);
}

} // namespace earshot::detail
