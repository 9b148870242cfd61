#pragma once

#include "scene/model.h"

namespace earshot::cli {

// What `info` prints for a scene: its length, and how many things it has in all and at once.
std::string sceneInfo(const scene::Scene& scene, bool asJson);

} // namespace earshot::cli
