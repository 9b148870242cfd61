#pragma once

#include "render/kernels.h"

namespace earshot::detail {

// The filters that join eight band rows into one signal. Each band passes whole at its own centre,
// is null at its neighbours' and at least 46 dB down at the others'. Equal gains give a flat
// response, with about the phase of a fourth-order Linkwitz-Riley crossover.
Splits designSplits(float rate);

// The coefficient of a first-order lowpass by the bilinear transform.
float lowpassPole(float hertz, float rate);

} // namespace earshot::detail
