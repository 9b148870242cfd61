// Checks what a host gives a renderer, and puts it in the renderer's terms.
#pragma once

#include <earshot/render.h>

#include "render/voices/sound.h"

namespace earshot::detail {

Sound soundOfResult(const EarshotResult& result);
Sound soundOfPlain(const EarshotPlainSound& plain);

} // namespace earshot::detail
