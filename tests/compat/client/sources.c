/* Sources and listeners in the open. */
#include <string.h>

#include "client.h"

void use_distance(void) {
    EarshotAttenuation curve;
    float gains[EARSHOT_BAND_COUNT];
    OK(earshot_attenuation_init(&curve, sizeof curve));
    OK(earshot_distance_gain(&curve, 2000, gains));
    NEAR(gains[0], 1 / 1000.0, 1e-8);
    curve.model = EARSHOT_MODEL_LINEAR;
    curve.max_distance = 9;
    OK(earshot_distance_gain(&curve, 3, gains));
    NEAR(gains[0], 1 - 2 / 8.0, 1e-6);

    curve.cone_inner = 60;
    curve.cone_outer = 180;
    curve.cone_outer_gain = 0.25F;
    OK(earshot_cone_gain(&curve, 60, gains));
    NEAR(gains[0], (1 + 0.25) / 2, 1e-6);

    /* ISO 9613-1 gives 4.66 dB a kilometre at 1 kHz. */
    OK(earshot_air_gains(1000, 20, 50, gains));
    NEAR(DECIBELS(gains[4]), -4.66, 0.1);
}

static void use_listener(Game game) {
    /* A quarter turn to the right brings the source, which is now at x = 8, straight ahead. */
    EarshotPose pose = pose_at(6, 0, 0);
    pose.rotation = (EarshotQuat){0, -1, 0, 1};
    OK(earshot_listener_set_pose(game.world, game.listener, &pose, 0));
    NEAR(next_result(game).local.z, -1, 1e-5);

    EarshotListenerDef def;
    OK(earshot_listener_def_init(&def, sizeof def));
    OK(earshot_listener_get(game.world, game.listener, &def));
    def.third_person = 1;
    def.camera = pose_at(10, 0, 0);
    OK(earshot_listener_set(game.world, game.listener, &def));
    const EarshotResult heard = next_result(game);
    NEAR(heard.local.x, -1, 1e-5);
    NEAR(heard.distance, 2, 1e-6);
}

void use_sources_and_listeners(void) {
    const Game game = start_game();
    const EarshotResult open = next_result(game);
    CHECK(open.distance == 4 && open.path_status == EARSHOT_PATH_OFF && open.rays_cast == 1);
    NEAR(open.distance_gain, 0.25, 1e-6);
    NEAR(open.dry[7], 0.25, 1e-6);
    NEAR(open.wet[0], 0.5, 1e-6);
    NEAR(open.local.x, 1, 1e-6);

    const EarshotPose away = pose_at(8, 0, 0);
    OK(earshot_sources_set_poses(game.world, &game.source, 1, &away, 0, EARSHOT_MOVE_TELEPORT));
    CHECK(next_result(game).epoch != open.epoch);
    use_listener(game);
    OK(earshot_world_shift_origin(game.world, (EarshotVec3){100, 0, 0}));
    NEAR(next_result(game).position.x, 8 - 100, 1e-9);
    OK(earshot_sources_set_playing(game.world, &game.source, 1, 0));
    NEAR(next_result(game).dry[0], 0, 0);

    EarshotSource source;
    uint32_t count;
    OK(earshot_source_list(game.world, &source, 1, &count));
    CHECK(count == 1 && source.id == game.source.id);
    EarshotSourceDef def;
    OK(earshot_source_def_init(&def, sizeof def));
    OK(earshot_source_get(game.world, source, &def));
    CHECK(strcmp(def.name, "radio") == 0 && !def.playing && def.gain == 1 && def.priority == 1);
    OK(earshot_source_destroy(game.world, source));
    CHECK(earshot_source_get(game.world, source, &def) == EARSHOT_INVALID_ID);
    OK(earshot_listener_destroy(game.world, game.listener));
    OK(earshot_listener_list(game.world, NULL, 0, &count));
    CHECK(count == 0);
    earshot_world_destroy(game.world);
}
