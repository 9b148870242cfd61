// Giving the level its materials.
#pragma once

#include "viewer/surfaces.h"

namespace earshot::viewer {

std::vector<std::string> presetNames();
// Whatever can be assigned: the scene's own materials, then the built-in ones.
std::vector<std::string> materialChoices(const scene::Scene& edited);

// The material names in the level's mesh files, each with the scene's material that it takes, or
// the empty text.
std::map<std::string, std::string> faceNames(const Workbench& bench);
// The names from faceNames that match a pattern, ignoring case.
std::vector<std::string> faceNamesFitting(const Workbench& bench, const std::string& pattern);

// Assigns a material to the faces whose names match the pattern, replacing any that they had.
void assignToFaces(Workbench& bench, const std::string& pattern, const std::string& material);
// Assigns a material to the current object. It applies to faces that have none of their own.
void assignToObject(Workbench& bench, const std::string& material);

// Adds a material that starts as `like`, one of the choices, and makes it the current one.
void addMaterial(Workbench& bench, const std::string& like);
// These two also update the objects that name the material.
void renameMaterial(Workbench& bench, size_t index, const std::string& name);
void eraseMaterial(Workbench& bench, size_t index);

} // namespace earshot::viewer
