/* The main job: a sound heard round the edge of a screen. */
#include <string.h>

#include "client.h"

/* An opaque sheet at x = 2, whose near edge runs up at z = 1. */
static void add_screen(EarshotWorld* world) {
    const float vertices[] = {2, -9, -9, 2, 9, -9, 2, 9, 1, 2, -9, 1};
    const uint32_t indices[] = {0, 1, 2, 0, 2, 3};
    EarshotMeshDef mesh;
    OK(earshot_mesh_def_init(&mesh, sizeof mesh));
    mesh.vertices = vertices;
    mesh.vertex_count = 4;
    mesh.indices = indices;
    mesh.triangle_count = 2;
    EarshotObjectDef def;
    OK(earshot_object_def_init(&def, sizeof def));
    OK(earshot_mesh_create(world, &mesh, &def.mesh));
    EarshotObject screen;
    OK(earshot_object_create(world, &def, &screen));
    OK(earshot_mesh_destroy(world, def.mesh));

    OK(earshot_mesh_def_init(&mesh, sizeof mesh));
    OK(earshot_object_get_mesh(world, screen, &mesh));
    CHECK(mesh.triangle_count == 2 && mesh.vertices[0] == 2);
}

/* Two legs of sqrt(5) m, which turn by 2 atan(1 / 2). */
static void check_way_round(const EarshotPath* path) {
    CHECK(path->status == EARSHOT_PATH_FOUND && path->point_count == 3);
    if (path->point_count == 3) {
        NEAR(path->length, 2 * sqrt(5), 0.02);
        NEAR(path->points[0].x, 4, 1e-6);
        NEAR(path->points[1].z, 1, 0.02);
        NEAR(path->directions[0].x, -2 / sqrt(5), 0.01);
        NEAR(path->angles[0], 53.13, 1);
    }
}

/* Kurze and Anderson give 17.4 dB at 1 kHz for a detour of 0.472 m. */
static void check_heard_round(const EarshotResult* heard) {
    CHECK(heard->path_status == EARSHOT_PATH_FOUND && heard->arrival_count == 1);
    NEAR(heard->path_length, 2 * sqrt(5), 0.02);
    NEAR(DECIBELS(heard->dry[4]), DECIBELS(1 / (2 * sqrt(5))) - 17.4, 1.5);
    NEAR(heard->direction.z, 1 / sqrt(5), 0.01);
    NEAR(heard->apparent_position.x, 4, 0.05);
    NEAR(heard->apparent_position.z, 2, 0.05);
    NEAR(heard->arrivals[0].local.x, 2 / sqrt(5), 0.01);
    NEAR(heard->arrivals[0].gains[4], heard->dry[4], 1e-5);
    CHECK(heard->dry[0] > heard->dry[7] && heard->ray_occlusion == 1);
}

static void use_queries(Game game, const EarshotSourceDef* sound) {
    const EarshotVec3 ears[2] = {{0, 0, 0}, {4, 0, 2}};
    EarshotPath path;
    OK(earshot_path_init(&path, sizeof path));
    OK(earshot_source_get_path(game.world, game.listener, game.source, &path));
    check_way_round(&path);
    OK(earshot_path_find(game.world, sound->pose.position, ears[0], &path));
    check_way_round(&path);

    EarshotPathQuery query;
    OK(earshot_path_request(game.world, sound->pose.position, ears[0], &query));
    path.status = EARSHOT_PATH_PENDING;
    for (int frame = 0; frame < 600 && path.status == EARSHOT_PATH_PENDING; ++frame) {
        OK(earshot_world_update(game.world, 1 / 60.0));
        OK(earshot_path_poll(game.world, query, &path));
    }
    check_way_round(&path);
    OK(earshot_path_cancel(game.world, query));
    CHECK(earshot_path_poll(game.world, query, &path) == EARSHOT_INVALID_ID);

    EarshotResult guards[2];
    OK(earshot_hear(game.world, sound, ears, 2, 0, guards, sizeof *guards));
    check_heard_round(&guards[0]);
    CHECK(guards[1].path_status == EARSHOT_PATH_DIRECT);
    NEAR(guards[1].dry[4], 0.5, 1e-4);
}

static void use_counters_and_drawing(Game game) {
    EarshotProgress progress;
    OK(earshot_progress_init(&progress, sizeof progress));
    OK(earshot_world_get_progress(game.world, &progress));
    CHECK(progress.air == 1 && progress.refinement == 1 && progress.voxel_size == 0.25F);

    EarshotStats stats;
    OK(earshot_stats_init(&stats, sizeof stats));
    OK(earshot_world_get_stats(game.world, &stats));
    CHECK(stats.playing_sources == 1 && stats.routes >= 1 && stats.memory > 0);

    EarshotDebugDef def;
    OK(earshot_debug_def_init(&def, sizeof def));
    def.listener = game.listener;
    def.flags = EARSHOT_DRAW_SOURCES | EARSHOT_DRAW_ROUTES;
    EarshotDebugDrawing drawing;
    OK(earshot_debug_drawing_init(&drawing, sizeof drawing));
    OK(earshot_debug_draw(game.world, &def, &drawing));
    int named = 0;
    for (uint32_t i = 0; i < drawing.label_count; ++i) {
        named |= drawing.labels[i].kind == EARSHOT_DRAW_SOURCES &&
                 strstr(drawing.labels[i].text, "radio") != NULL;
    }
    CHECK(named && drawing.line_count >= 2 && drawing.box_count >= 1);
}

void use_routes(void) {
    const Game game = start_game();
    add_screen(game.world);
    EarshotVolume volume;
    OK(earshot_volume_init(&volume, sizeof volume));
    volume.voxel_size = 0.25F;
    OK(earshot_world_set_volume(game.world, &volume));
    OK(earshot_world_get_volume(game.world, &volume));
    CHECK(volume.voxel_size == 0.25F && volume.memory_budget == 256 && !volume.bounded);

    EarshotSourceDef def;
    OK(earshot_source_def_init(&def, sizeof def));
    OK(earshot_source_get(game.world, game.source, &def));
    def.pathing = 1;
    OK(earshot_source_set(game.world, game.source, &def));
    const EarshotResult heard = next_result(game);
    check_heard_round(&heard);
    use_counters_and_drawing(game);
    OK(earshot_source_get(game.world, game.source, &def));
    use_queries(game, &def);
    earshot_world_destroy(game.world);
}
