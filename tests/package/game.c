/* The main job, through a package: a route round the end of a wall, whose length is known. */
#include <stdio.h>
#include <stdlib.h>

#include <earshot/earshot.h>

static void check(EarshotStatus status) {
    if (status != EARSHOT_OK) {
        fprintf(stderr, "%s\n", earshot_last_error());
        exit(EXIT_FAILURE);
    }
}

int main(void) {
    EarshotWorldDef world_def;
    EarshotWorld* world;
    check(earshot_world_def_init(&world_def, sizeof world_def));
    world_def.deterministic = 1;
    check(earshot_world_create(&world_def, &world));

    EarshotObjectDef wall;
    EarshotObject object;
    check(earshot_object_def_init(&wall, sizeof wall));
    check(earshot_mesh_create_box(world, (EarshotVec3){-9, -9, 0}, (EarshotVec3){3, 9, 1},
                                  &wall.mesh));
    check(earshot_object_create(world, &wall, &object));

    EarshotSourceDef radio;
    EarshotSource source;
    check(earshot_source_def_init(&radio, sizeof radio));
    radio.pose.position.z = -4;
    radio.pathing = 1;
    check(earshot_source_create(world, &radio, &source));

    EarshotListenerDef player;
    EarshotListener listener;
    check(earshot_listener_def_init(&player, sizeof player));
    player.pose.position.z = 5;
    check(earshot_listener_create(world, &player, &listener));

    EarshotResult result;
    check(earshot_world_update(world, 0));
    check(earshot_results_get(world, listener, &source, 1, &result, sizeof result));
    earshot_world_destroy(world);

    /* Two 3-4-5 triangles and the wall's thickness. */
    printf("Earshot %s: a route of %.3f m, where 11 is right\n", earshot_version(),
           result.path_length);
    return result.path_length > 10.9f && result.path_length < 11.1f ? EXIT_SUCCESS : EXIT_FAILURE;
}
