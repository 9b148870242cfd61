#pragma once

#include "render/layouts/head.h"

namespace earshot::detail {

// A SOFA file's far-field measurements: at least one. Throws Failure.
Vector<Measurement> readSofa(std::span<const char> bytes);

} // namespace earshot::detail
