// Draws a source's size, and how much of it is in sight.
#pragma once

#include "world/debug/debug_draw_list.h"
#include "world/update/pair.h"

namespace earshot::detail {

// The ball is drawn with EARSHOT_DRAW_SOURCES, and its spokes with EARSHOT_DRAW_RAYS. `pair` is
// null if the source is not playing.
void drawSize(const SourceTraits& traits, const Vec3& position, const Pair* pair,
              std::uint32_t flags, DebugDrawList& drawList);

} // namespace earshot::detail
