#pragma once

#include <earshot/base.h>

#include <string>

namespace earshot::scene {

// Writes a live world as a scene file and its meshes. Throws Error, and then leaves no new file.
void dumpWorld(const EarshotWorld* world, const std::string& path);

} // namespace earshot::scene
