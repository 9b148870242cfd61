// What the pointer and the panels can do to sources, and to whatever has a marker.
#pragma once

#include "viewer/workbench.h"

#include <algorithm>

namespace earshot::viewer {

// The handles that can be picked up: the sources, the current source's probes, the listeners, the
// doors and the selected box. Things that a recording lacks at the current time are left out. So is
// a source that its keyframes have stopped, unless it is the current one.
std::vector<Handle> handlesOf(const Workbench& bench);
// A handle's position, or nothing if it is no longer in the scene.
std::optional<Place> placeOf(const Workbench& bench, Handle handle);
void select(Workbench& bench, Handle handle);
// Moving a thing that has keyframes moves all of them with it.
void moveTo(Workbench& bench, Handle handle, Place place);
void erase(Workbench& bench, Handle handle);

void addSource(Workbench& bench, Place place);
// Adds a probe to the current source, and switches it to probe occlusion.
void addProbe(Workbench& bench, Place place);
// Adds an area source, shaped as a box that stands at `place`.
void addAmbience(Workbench& bench, Place place);
// An ambience over the whole level, which sounds only under open sky.
void addRain(Workbench& bench);
// Changes a shape's kind, and keeps its centre and size as far as it can.
void reshape(scene::Shape& shape, int32_t kind);
// Toggles reflections for the current source, or for all sources.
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
