#pragma once

#include "world/world.h"

namespace earshot::detail {

// What unrotated listeners at `ears` would settle on, from one search. `report(ear, result)` is
// called for each, once nothing more can fail.
void hearSound(World& world, const Source& sound, std::span<const Vec3> ears,
               FunctionRef<void(std::size_t, const EarshotResult&)> report);

} // namespace earshot::detail
