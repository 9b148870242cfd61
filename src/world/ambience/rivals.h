// Weights for a rival: a second part of an area that is heard beside the loudest. It counts more
// the louder it is and the more its direction differs.
#pragma once

#include "paths/hearing.h"

namespace earshot::detail {

// The loudness at or below which a rival has no weight.
float rivalFloor(float loudest, float ideal);
// How much a part counts towards the direction, from 1 if it is as loud as the loudest to 0 at
// rivalFloor(). The floor rises as `loudest` nears `ideal`, the loudness with no obstacle, so
// rivals fade in from nothing.
float rivalWeight(float loudness, float loudest, float ideal);
// A weight from 0, for a part that arrives from the direction of the loudest, to 1 for one well
// apart.
float apartWeight(const Vec3& arrival, const Vec3& loudestArrival);

} // namespace earshot::detail
