// The table of built-in materials. presets.cpp names the sources of its figures.
#pragma once

#include <span>

#include "base/bands.h"

namespace earshot::detail {

// A built-in material.
struct Preset {
    const char* name;
    std::array<float, bandCount> loss;
    std::array<float, bandCount> absorption;
    float scattering;
    float thickness; // metres; 0 for sheets and hollow walls, whose models are seldom to scale
    bool passable;
};

std::span<const Preset> presets();

} // namespace earshot::detail
