// What the pointer and the panels can do to the level's objects.
#pragma once

#include "viewer/surfaces.h"

namespace earshot::viewer {

std::string objectName(const scene::Scene& edited, size_t index);

// Selects the face's object, and shows what the face is made of.
void pick(Workbench& bench, const Hit& hit);
// The same for the first face that a mesh file gives that material name.
void pickFacesNamed(Workbench& bench, const std::string& name);
// The material slot of the picked faces, in the current object; nothing if none are picked.
std::optional<uint32_t> pickedSlot(const Workbench& bench);

// Adds a door that fills the clicked doorway. If there is none, the door has a standard size and
// faces the camera.
void addDoor(Workbench& bench, const Hit& clicked);
void addBox(Workbench& bench, const Hit& clicked);
// These two also update the sources that name the object.
void renameObject(Workbench& bench, size_t index, const std::string& name);
void eraseObject(Workbench& bench, size_t index);
// A door whose openness has keyframes gets one at the current time. Returns false if a
// recording sets it.
bool setOpenness(Workbench& bench, size_t object, float openness);
void swingDoor(Workbench& bench, size_t object);

// These two act on the nodes of a mesh file that fit the pick's pattern.
void leaveOutPickedNodes(Workbench& bench);
void makeDoorOfPickedNodes(Workbench& bench);

} // namespace earshot::viewer
