/* The world's additions. usage: client UNUSED RECORDING_TO_WRITE */
#include "client.h"

#if EARSHOT_VERSION_MAJOR != 1 || EARSHOT_VERSION_MINOR < 1 || !defined(EARSHOT_VERSION_PATCH)
#error "This game needs release 1.1, or a later 1.x."
#endif

Game start_game(void) {
    Game game;
    EarshotWorldDef def;
    OK(earshot_world_def_init(&def, sizeof def));
    def.deterministic = 1;
    OK(earshot_world_create(&def, &game.world));

    EarshotSettings settings;
    OK(earshot_settings_init(&settings, sizeof settings));
    OK(earshot_world_get_settings(game.world, &settings));
    CHECK(settings.surface_depth == 0.05F && settings.echo_sources == 32);
    settings.smoothing_time = 0;
    settings.air_absorption = 0;
    OK(earshot_world_set_settings(game.world, &settings));

    EarshotListenerDef listener;
    OK(earshot_listener_def_init(&listener, sizeof listener));
    OK(earshot_listener_create(game.world, &listener, &game.listener));
    OK(earshot_source_def_init(&game.sound, sizeof game.sound));
    game.sound.pose.position.x = 4;
    OK(earshot_source_create(game.world, &game.sound, &game.source));
    return game;
}

EarshotResult next_result(const Game* game) {
    /* Two, so that a library that writes more than our sizeof is caught. */
    EarshotResult results[2];
    results[1].size = 12345;
    OK(earshot_source_set(game->world, game->source, &game->sound));
    OK(earshot_world_update(game->world, 0.25));
    OK(earshot_results_get(game->world, game->listener, &game->source, 1, results,
                           sizeof *results));
    CHECK(results[1].size == 12345);
    return results[0];
}

/* It is opaque, absorbs a fifth of the energy, and scatters half of the rest. */
static void add_box(const Game* game, EarshotVec3 min, EarshotVec3 max) {
    EarshotMaterialDef material;
    OK(earshot_material_def_init(&material, sizeof material));
    CHECK(material.scattering == 0.3F);
    material.scattering = 0.5F;
    for (int band = 0; band < EARSHOT_BAND_COUNT; ++band) {
        material.absorption[band] = 0.2F;
    }
    EarshotObjectDef def;
    EarshotObject box;
    OK(earshot_object_def_init(&def, sizeof def));
    OK(earshot_material_create(game->world, &material, &def.material));
    OK(earshot_mesh_create_box(game->world, min, max, &def.mesh));
    OK(earshot_object_create(game->world, &def, &box));
}

static uint32_t pieces_drawn(const Game* game, uint32_t flags) {
    EarshotDebugDef def;
    EarshotDebugDrawing drawing;
    OK(earshot_debug_def_init(&def, sizeof def));
    OK(earshot_debug_drawing_init(&drawing, sizeof drawing));
    def.listener = game->listener;
    def.flags = flags;
    OK(earshot_debug_draw(game->world, &def, &drawing));
    return drawing.line_count + drawing.box_count;
}

static void use_results_and_environments(void) {
    Game game = start_game();
    CHECK(game.sound.radius == 0 && game.sound.diffraction_scale == 1 && game.sound.wet_gain == 1);
    CHECK(!game.sound.outdoors && !game.sound.reflections);
    const EarshotPose turned = {{0, 0, 0}, {0, 1, 0, 0}};
    OK(earshot_listener_set_pose(game.world, game.listener, &turned, 0));
    OK(earshot_world_shift_origin(game.world, (EarshotVec3){0, -7, 0}));
    game.sound.pose.position.y = 7;
    game.sound.wet_gain = 0.5F;

    /* The hut's fade at the source is 1 - 3 / 5. It comes first, and the cavern has the rest. */
    EarshotShape shape;
    EarshotEnvironmentDef def;
    EarshotEnvironment cavern, hut;
    OK(earshot_shape_init(&shape, sizeof shape));
    OK(earshot_environment_def_init(&def, sizeof def));
    shape.max = (EarshotVec3){9, 9, 9};
    def.shape = &shape;
    OK(earshot_environment_create(game.world, &def, &cavern));
    shape.max.x = 1;
    def.priority = 1;
    OK(earshot_environment_create(game.world, &def, &hut));

    next_result(&game);
    const EarshotResult heard = next_result(&game);
    CHECK(heard.send_count == 2 && heard.sends[0].environment.id == cavern.id);
    NEAR(heard.sends[0].amount, 0.6, 1e-6);
    NEAR(heard.wet[4], 0.5 * sqrt(1 / 4.0), 1e-6);
    CHECK(heard.time == 0.5 && heard.wet_rolloff == 0.5F && heard.listener_position.y == 7);
    NEAR(heard.listener_axes[0].x, -1, 1e-6);
    NEAR(heard.listener_axes[1].y, 1, 1e-6);
    NEAR(heard.listener_axes[2].z, -1, 1e-6);
    CHECK(!heard.reflections && heard.echo_count == 0 && heard.spread < 1e-3F);
    game.sound.radius = 400; /* the listener is near its centre */
    CHECK(next_result(&game).spread > 0.9F);
    earshot_world_destroy(game.world);
}

/* A thin screen at x = 2 has its edge at z = 1, so the way round is two legs of sqrt(5) m. */
static void use_routes_and_hearing(void) {
    Game game = start_game();
    add_box(&game, (EarshotVec3){2, -4, -4}, (EarshotVec3){2.002, 4, 1});
    game.sound.pathing = 1;
    game.sound.diffraction_scale = 0;
    const EarshotResult heard = next_result(&game);
    NEAR(heard.path_length, 2 * sqrt(5), 0.02);
    CHECK(heard.dry[7] > 0.95 / heard.path_length);

    const EarshotVec3 ears[2] = {{0, 0, 0}, {4, 0, 2}};
    EarshotResult guards[2];
    EarshotHearQuery query;
    int32_t done = 0;
    OK(earshot_hear_request(game.world, &game.sound, ears, 2, 0, &query));
    for (int frame = 0; frame < 600 && !done; ++frame) {
        OK(earshot_world_update(game.world, 1 / 60.0));
        OK(earshot_hear_poll(game.world, query, guards, 2, sizeof *guards, &done));
    }
    CHECK(done == 1 && query.id != 0);
    NEAR(guards[0].path_length, 2 * sqrt(5), 0.02);
    NEAR(guards[1].dry[4], 1 / 2.0, 1e-4);
    OK(earshot_hear_cancel(game.world, query));
    CHECK(earshot_hear_cancel(game.world, query) == EARSHOT_INVALID_ID);
    earshot_world_destroy(game.world);
}

/* A wall 3 m ahead puts the source's image at 4, 0, -6. */
static void use_echoes(void) {
    Game game = start_game();
    add_box(&game, (EarshotVec3){-2, -4, -3.5}, (EarshotVec3){6, 4, -3});
    game.sound.reflections = 1;
    const EarshotResult heard = next_result(&game);
    const EarshotEcho* echo = &heard.echoes[0];
    CHECK(heard.reflections == 1 && heard.echo_count == 1 && EARSHOT_MAX_ECHOES == 6);
    CHECK(echo->bounces == 1 && next_result(&game).echoes[0].id == echo->id);
    NEAR(echo->distance, sqrt(52), 0.02);
    NEAR(echo->direction.x, 4 / sqrt(52), 0.01);
    NEAR(echo->local.z, -6 / sqrt(52), 0.01);
    NEAR(DECIBELS(echo->gains[6]), DECIBELS(sqrt(0.8 * 0.5 / 52)), 1.5);
    NEAR(hypotf(echo->gains[6], heard.reverb.gains[6]), heard.wet[6], 1e-4);
    CHECK(heard.reverb.direction.z < -0.5F && heard.reverb.local.z < -0.5F);
    CHECK(heard.reverb.spread < 0.5F && pieces_drawn(&game, EARSHOT_DRAW_ECHOES) >= 2);
    earshot_world_destroy(game.world);
}

/* A sealed room of 6 by 3 by 4 m has 108 square metres of walls. */
static void use_reverb_and_outdoors(void) {
    Game game = start_game();
    add_box(&game, (EarshotVec3){-1.5, -2, -2.5}, (EarshotVec3){-1, 2, 2.5});
    add_box(&game, (EarshotVec3){5, -2, -2.5}, (EarshotVec3){5.5, 2, 2.5});
    add_box(&game, (EarshotVec3){-1, -2, -2.5}, (EarshotVec3){5, -1.5, 2.5});
    add_box(&game, (EarshotVec3){-1, 1.5, -2.5}, (EarshotVec3){5, 2, 2.5});
    add_box(&game, (EarshotVec3){-1, -1.5, -2.5}, (EarshotVec3){5, 1.5, -2});
    add_box(&game, (EarshotVec3){-1, -1.5, 2}, (EarshotVec3){5, 1.5, 2.5});
    game.sound.reflections = 1;
    const EarshotResult heard = next_result(&game);
    /* The diffuse field's level, and Sabine's formula. */
    NEAR(DECIBELS(heard.wet[4]), DECIBELS(sqrt(16 * 3.1416 * 0.8 / (108 * 0.2))), 2);
    NEAR(heard.reverb.decay_times[4], 0.161 * 72 / (108 * 0.2), 0.11);
    NEAR(heard.reverb.delay, 5 / 343.0, 0.01);
    CHECK(pieces_drawn(&game, EARSHOT_DRAW_ZONES) > 0);

    EarshotStats stats;
    OK(earshot_stats_init(&stats, sizeof stats));
    OK(earshot_world_get_stats(game.world, &stats));
    CHECK(stats.estimated_routes == 0 && stats.deferred_routes == 0 && stats.full_cells == 0);
    CHECK(stats.cut_graphs == 0 && stats.omitted_reverb_tiles == 0 && stats.estimated_reverbs == 0);
    CHECK(stats.reverb_zones > 0 && stats.reverb_seconds >= 0 && stats.reverb_seconds < 1000);

    EarshotShape rain;
    OK(earshot_shape_init(&rain, sizeof rain));
    rain.min = (EarshotVec3){-4, -1, -4};
    rain.max = (EarshotVec3){8, 4, 4};
    game.sound.reflections = 0;
    game.sound.pathing = 1;
    game.sound.area = &rain;
    game.sound.outdoors = 1;
    OK(earshot_source_create(game.world, &game.sound, &game.source));
    CHECK(next_result(&game).dry[4] < 1e-3F);
    earshot_world_destroy(game.world);
}

static void never_submit(void* user, EarshotJobFn run, void* job, int32_t background) {
    CHECK(!background && user == NULL);
    run(job);
}

static void use_background_slice(void) {
    EarshotWorldDef def;
    EarshotProgress progress;
    OK(earshot_world_def_init(&def, sizeof def));
    OK(earshot_progress_init(&progress, sizeof progress));
    CHECK(def.background_slice == 0);
    def.background_slice = 0.5F;
    def.submit = never_submit;
    Game game;
    EarshotListenerDef listener;
    OK(earshot_world_create(&def, &game.world));
    OK(earshot_listener_def_init(&listener, sizeof listener));
    OK(earshot_listener_create(game.world, &listener, &game.listener));
    add_box(&game, (EarshotVec3){1, 1, 1}, (EarshotVec3){2, 2, 2});
    for (int frame = 0; frame < 600 && progress.refinement < 1; ++frame) {
        OK(earshot_world_update(game.world, 1 / 60.0));
        OK(earshot_world_get_progress(game.world, &progress));
    }
    CHECK(progress.refinement == 1);
    earshot_world_destroy(game.world);
}

int main(int count, char** arguments) {
    CHECK(count == 3 && arguments[2] != NULL);
    use_results_and_environments();
    use_routes_and_hearing();
    use_echoes();
    use_reverb_and_outdoors();
    use_background_slice();
    use_middleware();
    use_renderer();
    use_wrapper();
#ifdef SCENES
    use_scene_library(arguments[2]);
#endif
    return 0;
}
