// Plays a plan in a world with the default settings, in the mode that games use.
#pragma once

#include "arena/checks.h"
#include "arena/plan.h"

enum class Surfaces : std::uint8_t {
    collision, // all opaque. The hull is sealed.
    drawn,     // with built-in materials. Only the added boxes are sure to be sealed.
};

// Throws std::exception if a call fails, or if the level never finishes loading.
Tally walk(const Bsp& map, const Mesh& mesh, Surfaces surfaces, const Plan& plan);
