// Draws echoes' paths, and the zones that reverb is worked out on.
#pragma once

#include "world/debug/debug_draw_list.h"
#include "world/objects/listener.h"

namespace earshot::detail {

void drawEchoes(const Listener& listener, std::uint32_t slot, DebugDrawList& drawList);
// Draws the zones within `range` metres of the listener.
void drawZones(const Level& level, const Listener& listener, double range, DebugDrawList& drawList);

} // namespace earshot::detail
