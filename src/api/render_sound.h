// Checks what a host gives a renderer, and puts it in the renderer's terms.
#pragma once

#include <earshot/render.h>

#include "render/control/sound.h"

namespace earshot::detail {

// Overwrites all of `given`.
void readResult(const EarshotResult& result, GivenSound& given);
Sound soundOfPlain(const EarshotPlainSound& plain);

} // namespace earshot::detail
