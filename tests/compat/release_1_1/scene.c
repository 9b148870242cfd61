/* The recorder, and the frozen scenes that came with this release. SCENES is their folder. */
#include <earshot/scene.h>

#include "client.h"

static Game load(const char* path) {
    Game game;
    uint32_t count;
    OK(earshot_world_create(NULL, &game.world));
    if (earshot_scene_load(game.world, path) != EARSHOT_OK) {
        check_at(0, earshot_scene_last_error(), 0, __FILE__, __LINE__);
    }
    OK(earshot_source_def_init(&game.sound, sizeof game.sound));
    OK(earshot_source_list(game.world, &game.source, 1, &count));
    OK(earshot_source_get(game.world, game.source, &game.sound));
    OK(earshot_listener_list(game.world, &game.listener, 1, &count));
    return game;
}

static void use_recorder(const char* path) {
    Game game = start_game();
    EarshotRecorderDef def;
    EarshotRecorder* recorder;
    OK(earshot_recorder_def_init(&def, sizeof def));
    CHECK(def.memory_budget == 32);
    def.memory_budget = 1;
    OK(earshot_recorder_create(game.world, &def, &recorder));
    next_result(&game);
    game.sound.pose.position.x = 8;
    next_result(&game);
    OK(earshot_recorder_save(recorder, path));

    EarshotRecorderStats stats;
    OK(earshot_recorder_stats_init(&stats, sizeof stats));
    OK(earshot_recorder_get_stats(recorder, &stats));
    CHECK(stats.status == EARSHOT_OK && stats.memory > 0 && stats.memory <= 1 << 20);
    CHECK(stats.updates == 2 && stats.dropped_updates == 0);
    CHECK(stats.seconds == 0.5 && stats.dropped_seconds == 0);
    earshot_world_destroy(game.world);
    OK(earshot_recorder_get_stats(recorder, &stats));
    CHECK(stats.status == EARSHOT_INVALID_ID);
    earshot_recorder_destroy(recorder);

    game = load(path);
    CHECK(game.sound.pose.position.x == 4);
    earshot_world_destroy(game.world);
}

void use_scene_library(const char* recording) {
    use_recorder(recording);

    /* The flap hides the source only if it has turned about its own node. */
    Game game = load(SCENES "/scene_v1_pivot.json");
    NEAR(next_result(&game).occlusion, 0.25, 1e-6);
    earshot_world_destroy(game.world);

    game = load(SCENES "/scene_v1_revised_keys.json");
    CHECK(game.sound.pose.position.x == 4);
    earshot_world_destroy(game.world);
}
