// How much a second part of an area counts beside the loudest.
#pragma once

#include "paths/hearing.h"

namespace earshot::detail {

// The loudness at and under which a rival counts for nothing.
float rivalFloor(float loudest, float ideal);
// How much a part counts towards the direction, from 1 for the loudest to 0. The nearer the loudest
// is to the `ideal`, the less may another fall short of it, so rivals grow from nothing.
float rivalWeight(float loudness, float loudest, float ideal);
// The same, from 0 for a part that arrives by the way of the loudest to 1 for one well apart.
float apartWeight(const Vec3& arrival, const Vec3& loudestArrival);

} // namespace earshot::detail
