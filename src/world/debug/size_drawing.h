// Draws a source's size, and how much of it is in sight.
#pragma once

#include "world/debug/debug_draw_list.h"
#include "world/update/pair.h"

namespace earshot::detail {

// The ball goes with the sources, and its spokes with the rays. `pair` is null if it does not play.
void drawSize(const SourceTraits& traits, const Vec3& position, const Pair* pair,
              std::uint32_t flags, DebugDrawList& drawList);

} // namespace earshot::detail
