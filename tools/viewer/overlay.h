#pragma once

#include "viewer/workbench.h"

namespace earshot::viewer {

// The debug drawing, and a marker for everything that can be picked up. It follows the level.
void drawOverlay(const Workbench& bench);

} // namespace earshot::viewer
