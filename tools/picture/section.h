#pragma once

#include "picture/level.h"

#include <optional>

namespace earshot::picture {

// The line along which a horizontal plane cuts one triangle.
std::optional<Wall> sectionOf(const Triangle& triangle, double height);

} // namespace earshot::picture
