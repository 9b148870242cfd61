// The layout of each EARSHOT_OUTPUT_* constant.
#pragma once

#include "render/layouts/layout.h"

namespace earshot::detail {

// Binaural output uses the head in `sofa`, a SOFA file's contents, or the model head if that is
// empty. Throws Failure.
std::shared_ptr<const Layout> layoutOf(std::int32_t output, std::span<const char> sofa);

} // namespace earshot::detail
