#pragma once

#include "viewer/workbench.h"

namespace earshot::viewer {

// The part of a window that the panels leave for the level.
picture::Rect viewportIn(Point window);
void showPanels(Workbench& bench);

// Their contents.
void showSources(Workbench& bench);
void showObjects(Workbench& bench);
void showMaterials(Workbench& bench);
void showSettings(Workbench& bench);
void showView(Workbench& bench);
void showMeters(Workbench& bench);
// For a source or an object that follows a recording.
void offerTakingOver(Workbench& bench, Handle handle, const scene::Recorded& thing);
// Whichever question the workbench has.
void showDialogs(Workbench& bench);

} // namespace earshot::viewer
