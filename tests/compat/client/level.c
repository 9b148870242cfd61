/* What stands in the straight line, and the space round the listener. */
#include "client.h"

static EarshotObject add_box(EarshotWorld* world, EarshotVec3 min, EarshotVec3 max) {
    EarshotObjectDef def;
    EarshotObject object;
    OK(earshot_object_def_init(&def, sizeof def));
    OK(earshot_mesh_create_box(world, min, max, &def.mesh));
    OK(earshot_object_create(world, &def, &object));
    return object;
}

void use_materials_and_doors(void) {
    const Game game = start_game();
    EarshotMaterialDef def;
    OK(earshot_material_def_init(&def, sizeof def));
    CHECK(earshot_material_preset_name(0) != NULL && earshot_material_preset_name(9999) == NULL);
    OK(earshot_material_preset("glass", 1, &def));
    EarshotMaterial material;
    OK(earshot_material_create(game.world, &def, &material));

    const EarshotObject door =
        add_box(game.world, (EarshotVec3){2, -1, -1}, (EarshotVec3){3, 1, 1});
    EarshotObjectDef object;
    OK(earshot_object_def_init(&object, sizeof object));
    OK(earshot_object_get(game.world, door, &object));
    object.material = material;
    object.door = 1;
    OK(earshot_object_set(game.world, door, &object));
    NEAR(DECIBELS(next_result(game).dry[4]), DECIBELS(0.25) - 34, 0.01);

    OK(earshot_material_get(game.world, material, &def));
    def.obstruction = 0.5F;
    def.transmission_loss[4] = 20;
    OK(earshot_material_set(game.world, material, &def));
    NEAR(next_result(game).dry[4], 0.25 * 0.1, 1e-5);
    EarshotRay ray;
    uint32_t count;
    OK(earshot_source_get_rays(game.world, game.listener, game.source, &ray, 1, &count));
    CHECK(count == 1 && ray.from.x == 4 && ray.to.x == 0 && ray.value == 0.5F);

    const float openness = 0.25F;
    OK(earshot_objects_set_openness(game.world, &door, 1, &openness, 0));
    NEAR(next_result(game).dry[4], 0.25 * sqrt(0.25 + 0.75 * 0.01), 1e-5);
    const EarshotPose raised = pose_at(0, 5, 0);
    OK(earshot_objects_set_poses(game.world, &door, 1, &raised, 0));
    NEAR(next_result(game).occlusion, 0, 0);

    EarshotMaterial only_material;
    OK(earshot_material_list(game.world, &only_material, 1, &count));
    CHECK(count == 1 && only_material.id == material.id);
    OK(earshot_material_destroy(game.world, material));
    OK(earshot_object_destroy(game.world, door));
    OK(earshot_object_list(game.world, NULL, 0, &count));
    CHECK(count == 0);
    earshot_world_destroy(game.world);
}

void use_environments(void) {
    const Game game = start_game();
    EarshotShape shape;
    OK(earshot_shape_init(&shape, sizeof shape));
    shape.kind = EARSHOT_SHAPE_SPHERE;
    shape.radius = 2;
    EarshotEnvironmentDef def;
    OK(earshot_environment_def_init(&def, sizeof def));
    def.shape = &shape;
    EarshotEnvironment cave;
    OK(earshot_environment_create(game.world, &def, &cave));
    OK(earshot_environment_get(game.world, cave, &def));
    CHECK(def.decay_time == 1 && def.shape->fade_distance == 5);
    def.decay_time = 3;
    OK(earshot_environment_set(game.world, cave, &def));

    const EarshotResult heard = next_result(game);
    CHECK(heard.send_count == 1 && heard.sends[0].decay_time == 3);
    EarshotSend send;
    uint32_t count;
    OK(earshot_source_get_sends(game.world, game.listener, game.source, &send, 1, &count));
    CHECK(count == 1 && send.environment.id == cave.id);
    NEAR(send.amount, 1 - 2.0 / 5, 1e-6);
    OK(earshot_environment_destroy(game.world, cave));
    OK(earshot_environment_list(game.world, NULL, 0, &count));
    CHECK(count == 0);

    /* A room of 72 cubic metres and 108 square metres, whose mean free path is 4 V / S. */
    add_box(game.world, (EarshotVec3){-3, -1.5, -2}, (EarshotVec3){3, 1.5, 2});
    next_result(game);
    EarshotSurroundings room;
    OK(earshot_surroundings_init(&room, sizeof room));
    OK(earshot_listener_get_surroundings(game.world, game.listener, &room));
    NEAR(room.mean_free_path, 4 * 72.0 / 108, 0.5);
    NEAR(room.openness, 0, 0.01);
    earshot_world_destroy(game.world);
}

static void cast_rays(void* world, uint64_t batch, const EarshotPhysicsRay* rays, uint32_t count,
                      size_t stride) {
    CHECK(count == 1 && stride >= sizeof *rays && rays->from.x == 4 && rays->to.x == 0);
    EarshotPhysicsHit hits[2];
    OK(earshot_physics_hit_init(&hits[0], sizeof *hits));
    hits[1] = hits[0];
    hits[0].obstruction = 0.25F;
    hits[1].obstruction = 0.125F;
    OK(earshot_physics_answer(world, batch, hits, 2, 0));
}

void use_physics(void) {
    const Game game = start_game();
    EarshotPhysics physics;
    OK(earshot_physics_init(&physics, sizeof physics));
    physics.cast = cast_rays;
    physics.user = game.world;
    OK(earshot_world_set_physics(game.world, &physics));
    NEAR(next_result(game).occlusion, 0.25 + 0.125, 1e-6);
    earshot_world_destroy(game.world);
}
