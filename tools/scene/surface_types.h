#pragma once

#include "scene/model.h"

namespace earshot::scene {

// The materials of a CryEngine SurfaceTypes.xml, from its bytes. Throws Error.
std::vector<Material> parseSurfaceTypes(std::string bytes, const std::string& path);

} // namespace earshot::scene
