// Places in a level where a player or a sound could be.
#pragma once

#include "scene/mesh_file.h"
#include "world/workload.h"

namespace bench {

// Random points 1 to 2 m above a floor or a roof, spread evenly over their area. Throws if the mesh
// has too little that faces up.
std::vector<Point> placesAboveFloors(const earshot::scene::Mesh& mesh, size_t count, Dice& dice);

} // namespace bench
