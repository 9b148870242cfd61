/* The installed scene library: loads one scene file into a world, and dumps it as another. */
#include <stdio.h>
#include <stdlib.h>

#include <earshot/earshot.h>
#include <earshot/scene.h>

int main(int argc, char** argv) {
    EarshotWorld* world = NULL;
    const int done = argc == 3 && earshot_world_create(NULL, &world) == EARSHOT_OK &&
                     earshot_scene_load(world, argv[1]) == EARSHOT_OK &&
                     earshot_scene_dump(world, argv[2]) == EARSHOT_OK;
    if (!done) {
        fprintf(stderr, "reload FROM TO failed: %s\n", earshot_scene_last_error());
    }
    earshot_world_destroy(world);
    return done ? EXIT_SUCCESS : EXIT_FAILURE;
}
