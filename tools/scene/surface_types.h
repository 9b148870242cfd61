#pragma once

#include "scene/error.h"
#include "scene/model.h"

namespace earshot::scene {

// The materials of a CryEngine SurfaceTypes.xml. Of a repeated name the last counts. Throws Error.
std::vector<Material> parseSurfaceTypes(std::string bytes, const std::string& path,
                                        const Warn& warn = {});

} // namespace earshot::scene
