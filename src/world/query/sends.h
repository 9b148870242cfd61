// How much of a sound goes to the reverb of each environment.
#pragma once

#include "world/world.h"

namespace earshot::detail {

// Writes the strongest that fit, and returns how many there are.
std::uint32_t findSends(const World& world, const Vec3& position, std::span<EarshotSend> sends);

} // namespace earshot::detail
