#pragma once

#include "viewer/workbench.h"

namespace earshot::viewer {

// The part of a window that the panels leave for the level.
picture::Rect viewportIn(Point window);
void showPanels(Workbench& bench);

// Each of these fills one tab or panel.
void showSources(Workbench& bench);
void showObjects(Workbench& bench);
void showMaterials(Workbench& bench);
void showSettings(Workbench& bench);
void showView(Workbench& bench);
void showMeters(Workbench& bench);
// Shows the button that detaches a source or an object from its recording.
void offerTakingOver(Workbench& bench, Handle handle, const scene::Recorded& thing);
// Shows the dialog that the workbench has asked for, if any.
void showDialogs(Workbench& bench);

} // namespace earshot::viewer
