/* The scene library, on the frozen scene. */
#include <earshot/scene.h>

#include "client.h"

/* The first source is a bell, 4 m from the first listener behind two sheets. */
static EarshotWorld* load_and_hear(const char* path) {
    Game game;
    uint32_t sources, listeners;
    OK(earshot_world_create(NULL, &game.world));
    OK(earshot_scene_load(game.world, path));
    OK(earshot_source_list(game.world, &game.source, 1, &sources));
    OK(earshot_listener_list(game.world, &game.listener, 1, &listeners));
    CHECK(sources == 6 && listeners == 2);
    const EarshotResult bell = next_result(game);
    NEAR(bell.distance_gain, 1 - 0.5 * (4 - 2) / (10 - 2), 1e-6);
    NEAR(bell.occlusion, 0.25 + 0.125, 1e-6);
    return game.world;
}

void use_scene(const char* scene, const char* dump) {
    EarshotWorld* world = load_and_hear(scene);
    OK(earshot_scene_dump(world, dump));
    CHECK(earshot_scene_load(world, "") == EARSHOT_INVALID_ARGUMENT);
    CHECK(earshot_scene_last_error()[0] != '\0');
    earshot_world_destroy(world);
    earshot_world_destroy(load_and_hear(dump));
}
