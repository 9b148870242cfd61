#include "acoustics/attenuation.h"

#include <algorithm>
#include <cmath>

namespace earshot::detail {
namespace {

float curveGain(const Vector<EarshotCurvePoint>& points, float distance) {
    const auto after = std::ranges::upper_bound(points, distance, {}, &EarshotCurvePoint::distance);
    if (after == points.begin()) {
        return points.front().gain;
    }
    if (after == points.end()) {
        return points.back().gain;
    }
    const EarshotCurvePoint& before = *(after - 1);
    const float along = (distance - before.distance) / (after->distance - before.distance);
    return std::max(0.F, before.gain + (after->gain - before.gain) * along);
}

// The model's formula at a distance beyond minDistance, without clamping at maxDistance.
double formulaGain(const Attenuation& of, double distance) {
    const double near = of.minDistance;
    const double rolloff = of.rolloff;
    switch (of.model) {
    case EARSHOT_MODEL_LINEAR:
        return std::max(0.0, 1 - rolloff * (distance - near) / (of.maxDistance - near));
    case EARSHOT_MODEL_EXPONENTIAL:
        return of.rolloff == 1 ? near / distance : std::pow(distance / near, -rolloff);
    default:
        return near / (near + rolloff * (distance - near));
    }
}

// The formula, lowered to meet 0 at maxDistance and stretched back to 1 at minDistance.
double silencedGain(const Attenuation& of, double distance) {
    if (distance >= of.maxDistance) {
        return 0;
    }
    const double floor = formulaGain(of, of.maxDistance);
    if (floor > 1 - 1e-9) { // no rolloff, so fade linearly
        return (of.maxDistance - distance) / (double{of.maxDistance} - of.minDistance);
    }
    return (formulaGain(of, distance) - floor) / (1 - floor);
}

} // namespace

bool Attenuation::operator==(const Attenuation& other) const {
    const auto same = [](const EarshotCurvePoint& a, const EarshotCurvePoint& b) {
        return a.distance == b.distance && a.gain == b.gain;
    };
    return model == other.model && beyondMax == other.beyondMax &&
           minDistance == other.minDistance && maxDistance == other.maxDistance &&
           rolloff == other.rolloff && std::ranges::equal(points, other.points, same);
}

float Attenuation::gain(float distance) const {
    if (model == EARSHOT_MODEL_CURVE) {
        return curveGain(points, distance);
    }
    if (model == EARSHOT_MODEL_NONE || distance <= minDistance) {
        return 1;
    }
    if (model == EARSHOT_MODEL_LINEAR && maxDistance <= minDistance) {
        return 0;
    }
    if (beyondMax == EARSHOT_BEYOND_MAX_SILENCE) {
        return static_cast<float>(silencedGain(*this, distance));
    }
    const bool held = beyondMax == EARSHOT_BEYOND_MAX_HOLD && distance > maxDistance;
    return static_cast<float>(formulaGain(*this, held ? maxDistance : distance));
}

float Cone::gain(float degreesOffAxis) const {
    const float full = 2 * degreesOffAxis;
    if (full <= inner) {
        return 1;
    }
    if (full >= outer) {
        return outerGain;
    }
    return 1 + (outerGain - 1) * (full - inner) / (outer - inner);
}

} // namespace earshot::detail
