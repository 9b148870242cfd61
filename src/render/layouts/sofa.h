// Reduces the impulse responses in a SOFA file to the energies and lags of EarResponse.
#pragma once

#include "render/layouts/head.h"

namespace earshot::detail {

// Returns the file's far-field measurements, of which there is at least one. Throws Failure.
Vector<Measurement> readSofa(std::span<const char> bytes);

} // namespace earshot::detail
