#pragma once

#include "viewer/workbench.h"

namespace earshot::viewer {

// Draws the debug lines, and a marker for each handle. Call it after drawing the level.
void drawOverlay(const Workbench& bench);

} // namespace earshot::viewer
