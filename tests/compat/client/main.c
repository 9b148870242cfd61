/* usage: client SCENE_V1 DUMP */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "client.h"

static int checks, failures;

void check(int holds, const char* what, double value, const char* file, int line) {
    ++checks;
    if (!holds) {
        ++failures;
        fprintf(stderr, "%s:%d: %s is %g\n", file, line, what, value);
    }
}

void check_near(double value, double wanted, double within, const char* what, const char* file,
                int line) {
    check(fabs(value - wanted) <= within, what, value, file, line);
}

void check_status(EarshotStatus status, const char* call, const char* file, int line) {
    check(status == EARSHOT_OK, call, status, file, line);
    if (status != EARSHOT_OK) {
        fprintf(stderr, "%s\n", earshot_last_error());
        exit(1);
    }
}

EarshotPose pose_at(double x, double y, double z) {
    const EarshotPose pose = {{x, y, z}, {0, 0, 0, 1}};
    return pose;
}

Game start_game(void) {
    Game game;
    EarshotWorldDef def;
    OK(earshot_world_def_init(&def, sizeof def));
    def.deterministic = 1;
    OK(earshot_world_create(&def, &game.world));

    EarshotSettings settings;
    OK(earshot_settings_init(&settings, sizeof settings));
    settings.smoothing_time = 0;
    settings.air_absorption = 0;
    OK(earshot_world_set_settings(game.world, &settings));

    EarshotListenerDef listener;
    OK(earshot_listener_def_init(&listener, sizeof listener));
    OK(earshot_listener_create(game.world, &listener, &game.listener));

    EarshotSourceDef source;
    OK(earshot_source_def_init(&source, sizeof source));
    source.name = "radio";
    source.pose = pose_at(4, 0, 0);
    source.occlusion_mode = EARSHOT_OCCLUSION_SINGLE_RAY;
    OK(earshot_source_create(game.world, &source, &game.source));
    return game;
}

EarshotResult next_result(Game game) {
    /* Two, so that a library that writes more than our sizeof is caught. */
    EarshotResult results[2];
    results[1].size = 12345;
    OK(earshot_world_update(game.world, 1 / 60.0));
    OK(earshot_results_get(game.world, game.listener, &game.source, 1, results, sizeof *results));
    CHECK(results[0].size == sizeof *results && results[1].size == 12345);
    return results[0];
}

static void use_defaults_and_errors(void) {
    CHECK(strncmp(earshot_version(), "1.", 2) == 0);
    EarshotWorld* world;
    OK(earshot_world_create(NULL, &world));
    EarshotWorldDef def;
    OK(earshot_world_def_init(&def, sizeof def));
    OK(earshot_world_get_def(world, &def));
    CHECK(def.units_per_metre == 1 && def.up_axis == EARSHOT_UP_Y && def.threads == 1);
    CHECK(def.handedness == EARSHOT_RIGHT_HANDED && !def.deterministic);

    EarshotSettings settings;
    OK(earshot_settings_init(&settings, sizeof settings));
    OK(earshot_world_get_settings(world, &settings));
    CHECK(settings.occlusion_max_distance == 500 && settings.occlusion_max_sync_distance == 10);
    CHECK(settings.full_obstruction_max_distance == 5 && settings.smoothing_time == 0.1F);
    CHECK(settings.path_interval == 0.25F && settings.path_max_length == 500);
    CHECK(settings.path_layers == EARSHOT_ALL_LAYERS && settings.diffraction_strength == 1);
    CHECK(settings.wet_rolloff == 0.5F && settings.air_absorption == 1);
    CHECK(settings.temperature == 20 && settings.humidity == 50);
    CHECK(settings.ray_budget == 0 && settings.search_budget == 0);

    settings.humidity = 101;
    CHECK(earshot_world_set_settings(world, &settings) == EARSHOT_INVALID_ARGUMENT);
    CHECK(strstr(earshot_last_error(), "humidity") != NULL);
    CHECK(earshot_source_destroy(world, (EarshotSource){0}) == EARSHOT_INVALID_ID);
    earshot_world_destroy(world);
}

int main(int count, char** arguments) {
    if (count != 3) {
        fputs("usage: client SCENE_V1 DUMP\n", stderr);
        return 2;
    }
    use_defaults_and_errors();
    use_distance();
    use_routes();
    use_materials_and_doors();
    use_sources_and_listeners();
    use_environments();
    use_physics();
    use_middleware();
    use_renderer();
#ifdef WITH_SCENE_LIBRARY
    use_scene(arguments[1], arguments[2]);
#else
    (void)arguments;
#endif
    printf("%d checks, %d failed\n", checks, failures);
    return failures != 0;
}
