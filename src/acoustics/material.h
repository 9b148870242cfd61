#pragma once

#include "base/bands.h"

namespace earshot::detail {

// Loss from here on is silence.
inline constexpr float silentLoss = 120;

// A material with both of its descriptions filled in. The default is opaque.
struct Material {
    float obstruction = 1; // 0: no obstacle at all
    Bands loss = silentLoss;
    Bands absorption = 0.1F;
    float scattering = 0.3F; // the share of what it reflects that leaves by Lambert's law
    float thickness = 0;     // metres that `loss` holds for; 0: any
    bool passable = false;

    bool operator==(const Material&) const = default;
};

// The curve between a material's two descriptions, each way.
Bands lossFromObstruction(float obstruction);
float obstructionFromLoss(const Bands& loss);

} // namespace earshot::detail
