// The built-in head for binaural output: a sphere with a simple model of the pinna.
#pragma once

#include "base/vec.h"
#include "render/layouts/ear_response.h"

namespace earshot::detail {

// What an average head hears from a unit vector with x right, y up and z behind.
EarResponse modelledResponse(const Vec3f& direction);

} // namespace earshot::detail
