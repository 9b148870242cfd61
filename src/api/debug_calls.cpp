#include "api/arguments.h"
#include "api/world_handle.h"
#include "world/debug/debug_drawing.h"

using namespace earshot::detail;

namespace {

constexpr std::uint32_t allDrawFlags = 2 * EARSHOT_DRAW_ZONES - 1;

constexpr EarshotDebugDef debugDefaults{.size = sizeof(EarshotDebugDef),
                                        .flags = EARSHOT_DRAW_SOURCES | EARSHOT_DRAW_RAYS |
                                                 EARSHOT_DRAW_ROUTES,
                                        .listener = {},
                                        .source = {},
                                        .range = EARSHOT_DEFAULT,
                                        .air_range = EARSHOT_DEFAULT};

} // namespace

EarshotStatus earshot_debug_def_init(EarshotDebugDef* def, size_t size) {
    return initStruct(__func__, def, size, debugDefaults);
}

EarshotStatus earshot_debug_drawing_init(EarshotDebugDrawing* drawing, size_t size) {
    return initStruct(__func__, drawing, size, {});
}

EarshotStatus earshot_debug_draw(EarshotWorld* world, const EarshotDebugDef* def,
                                 EarshotDebugDrawing* drawing) {
    return withWorld(__func__, world, [&](const World& w) {
        EarshotDebugDef given = readStruct(def, debugDefaults, "def");
        requireOutput(drawing, "drawing");
        require((given.flags & ~allDrawFlags) == 0,
                "flags has a bit that is no EARSHOT_DRAW_ flag");
        const Listener& listener = w.listeners.get(given.listener.id);
        if (given.source.id != 0) {
            w.sources().get(given.source.id);
        }
        const DebugRequest request{given.flags, given.source.id,
                                   readLength(w.host, given.range, 500, "range"),
                                   readLength(w.host, given.air_range, 5, "air_range")};
        if (!world->drawList) {
            world->drawList = makeShared<DebugDrawList>();
        }
        world->drawList->restart(w.host);
        drawWorld(w, listener, request, *world->drawList);
        writeStruct(drawing, world->drawList->finish(), "drawing");
    });
}
