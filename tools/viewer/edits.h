// What the pointer and the panels can do to the scene.
#pragma once

#include "viewer/workbench.h"

namespace earshot::viewer {

// Every source, the current source's probes, and the listeners.
std::vector<Handle> handlesOf(const Workbench& bench);
// Nothing if it is no longer in the scene.
std::optional<Place> placeOf(const Workbench& bench, Handle handle);
void select(Workbench& bench, Handle handle);
// Whatever has keyframes moves with its whole track.
void moveTo(Workbench& bench, Handle handle, Place place);
void erase(Workbench& bench, Handle handle);

void addSource(Workbench& bench, Place place);
// To the current source, which then uses its probes.
void addProbe(Workbench& bench, Place place);
// A door whose openness has keyframes gets one at the current time.
void setOpenness(Workbench& bench, size_t object, float openness);

struct Surface {
    Place place, normal;
    size_t object = 0;
};

// What is drawn under that pixel.
std::optional<Surface> surfaceAt(const Workbench& bench, Point pixel);

} // namespace earshot::viewer
