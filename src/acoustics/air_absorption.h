// The absorption of sound by air in each band, by ISO 9613-1.
#pragma once

#include "base/bands.h"

namespace earshot::detail {

// Decibels lost in each metre of air at sea-level pressure. Humidity is relative, in percent.
Bands airLossPerMetre(double celsius, double humidity);

} // namespace earshot::detail
