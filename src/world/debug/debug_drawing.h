// Draws the sources, rays, paths and maps as the last update left them.
#pragma once

#include "world/debug/debug_draw_list.h"
#include "world/world.h"

namespace earshot::detail {

struct DebugRequest {
    std::uint32_t flags = 0;
    std::uint64_t source = 0; // 0: all
    double range = 0;
    double airRange = 0;
};

void drawWorld(const World& world, const Listener& listener, const DebugRequest& request,
               DebugDrawList& drawList);

} // namespace earshot::detail
