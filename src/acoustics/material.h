// The acoustic properties of a surface. What it blocks has two descriptions: a loss in each band,
// and the single obstruction value that middleware uses.
#pragma once

#include "base/bands.h"

namespace earshot::detail {

// Decibels. A loss of this much or more counts as silence.
inline constexpr float silentLoss = 120;

// A material with both its obstruction and its loss filled in. The default is opaque.
struct Material {
    float obstruction = 1; // 0: no obstacle at all
    Bands loss = silentLoss;
    Bands absorption = 0.1F;
    float scattering = 0.3F; // the share of what it reflects that leaves by Lambert's law
    float thickness = 0;     // the metres at which `loss` applies; 0: at any thickness
    bool passable = false;

    bool operator==(const Material&) const = default;
};

// These convert between a material's two descriptions.
Bands lossFromObstruction(float obstruction);
float obstructionFromLoss(const Bands& loss);

} // namespace earshot::detail
