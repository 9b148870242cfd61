#pragma once

#include "scene/error.h"
#include "scene/model.h"

namespace earshot::picture {

// A source with rays, routes and a sound, as a designer would first want it.
scene::Source starterSource(std::string name, scene::Vec3 position);

// A scene file as it is. A mesh file becomes a scene of that level, with a listener and a source
// standing on its main floor; its path is that of a file beside the mesh that does not exist yet.
scene::Scene openSceneOrMesh(const std::string& path);

} // namespace earshot::picture
