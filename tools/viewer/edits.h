// What the pointer and the panels can do to sources, and to whatever has a marker.
#pragma once

#include "viewer/workbench.h"

#include <algorithm>

namespace earshot::viewer {

// The sources, the current source's probes, the listeners, the doors and the selected box. What a
// recording does not have now is left out. So is a source that its keyframes have stopped, unless
// it is the current one.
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
// A source that fills a box standing there.
void addAmbience(Workbench& bench, Place place);
// An ambience over the whole level, which sounds only under open sky.
void addRain(Workbench& bench);
// Keeps its middle and its size, as far as the new kind of shape can.
void reshape(scene::Shape& shape, int32_t kind);
// For the current source, or for all of them.
void switchReflections(Workbench& bench, bool all);

// A path from the scene's folder, which still works when the project is moved.
std::string pathFrom(const scene::Scene& edited, const std::string& path);
// Rounded, so that the file keeps short numbers.
scene::Vec3 inCentimetres(Place place);

// `stem`, with a number after it if that is taken.
template <typename Entry>
std::string unusedName(const std::vector<Entry>& entries, const std::string& stem) {
    std::string name = stem;
    for (size_t number = 2; std::ranges::count(entries, name, &Entry::name) > 0; ++number) {
        name = stem + " " + std::to_string(number);
    }
    return name;
}

} // namespace earshot::viewer
