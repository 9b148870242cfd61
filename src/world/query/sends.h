// Computes how much of a sound goes to the reverb of each environment. Environments take their
// shares in order of priority, each from what the higher ones leave.
#pragma once

#include "world/world.h"

namespace earshot::detail {

// Writes as many of the strongest sends as fit, and returns how many there are in all.
std::uint32_t findSends(const World& world, const Vec3& position, std::span<EarshotSend> sends);

} // namespace earshot::detail
