#include <earshot/earshot.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <vector>

namespace {

// A game whose level is a floor at y = 0 and some walls across the x axis.
class HostPhysics : public testing::Test {
protected:
    struct Wall {
        double x;
        EarshotPhysicsHit hit;
    };
    struct Answer {
        uint64_t batch;
        std::vector<EarshotPhysicsHit> hits;
    };

    void SetUp() override {
        ASSERT_EQ(earshot_world_create(nullptr, &world), EARSHOT_OK);
        EarshotListenerDef def;
        earshot_listener_def_init(&def, sizeof def);
        def.pose.position = {0, 1.7, 0};
        earshot_listener_create(world, &def, &listener);
        setCallback(cast);
    }
    void TearDown() override { earshot_world_destroy(world); }

    void setCallback(EarshotCastFn callback) {
        EarshotPhysics physics;
        earshot_physics_init(&physics, sizeof physics);
        physics.cast = callback;
        physics.user = this;
        ASSERT_EQ(earshot_world_set_physics(world, &physics), EARSHOT_OK);
    }

    static EarshotPhysicsHit hitOf(float obstruction) {
        EarshotPhysicsHit hit;
        earshot_physics_hit_init(&hit, sizeof hit);
        hit.obstruction = obstruction;
        return hit;
    }

    static void cast(void* user, uint64_t batch, const EarshotPhysicsRay* rays, uint32_t count,
                     size_t stride) {
        auto& game = *static_cast<HostPhysics*>(user);
        ASSERT_EQ(stride, sizeof *rays);
        Answer answer{batch, {}};
        for (uint32_t index = 0; index < count; ++index) {
            const EarshotPhysicsRay& ray = rays[index];
            const auto report = [&](EarshotPhysicsHit hit, double distance) {
                hit.ray = index;
                hit.distance = static_cast<float>(std::abs(distance));
                answer.hits.push_back(hit);
            };
            for (const Wall& wall : game.walls) {
                if ((ray.from.x < wall.x) != (ray.to.x < wall.x)) {
                    report(wall.hit, wall.x - ray.from.x);
                }
            }
            if (ray.from.y * ray.to.y < 0) {
                report(hitOf(1), 0);
            }
        }
        game.waiting.push_back(answer);
        if (game.atOnce) {
            EXPECT_EQ(game.answerOldest(), EARSHOT_OK);
        }
    }

    EarshotStatus answerOldest() {
        const Answer answer = waiting.at(0);
        waiting.erase(waiting.begin());
        return earshot_physics_answer(world, answer.batch, answer.hits.data(),
                                      static_cast<uint32_t>(answer.hits.size()), 0);
    }

    EarshotSource addSource(EarshotVec3 position, int32_t mode = EARSHOT_OCCLUSION_SINGLE_RAY,
                            uint32_t maxHits = 0) {
        const std::vector<EarshotVec3> probes{{0, 0, 0}, {-3, 0, 0}};
        EarshotSourceDef def;
        earshot_source_def_init(&def, sizeof def);
        def.pose.position = position;
        def.occlusion_mode = mode;
        def.max_hits = maxHits;
        def.probes = probes.data();
        def.probe_count = 2;
        EarshotSource source{};
        EXPECT_EQ(earshot_source_create(world, &def, &source), EARSHOT_OK);
        return source;
    }

    EarshotResult read(EarshotSource source) {
        EarshotResult result{};
        EXPECT_EQ(earshot_results_get(world, listener, &source, 1, &result, sizeof result),
                  EARSHOT_OK);
        return result;
    }
    void update(double seconds = 0.01) {
        ASSERT_EQ(earshot_world_update(world, seconds), EARSHOT_OK);
    }

    EarshotWorld* world = nullptr;
    EarshotListener listener{};
    std::vector<Wall> walls{{2, hitOf(0.2F)}, {3, hitOf(0.3F)}};
    std::vector<Answer> waiting;
    bool atOnce = true;
};

TEST_F(HostPhysics, AnAnswerAtOnceCountsInThatUpdate) {
    const EarshotSource single = addSource({4, 1, 0});
    const EarshotSource limited = addSource({4, 1, 0}, EARSHOT_OCCLUSION_MULTI_RAY, 1);
    const EarshotSource probed = addSource({4, 1, 0}, EARSHOT_OCCLUSION_PROBES);
    const EarshotSource onFloor = addSource({-4, 0, 0}, EARSHOT_OCCLUSION_MULTI_RAY);
    update();
    EXPECT_FLOAT_EQ(read(single).occlusion, 0.5F);
    EXPECT_FLOAT_EQ(read(limited).occlusion, 0.3F);
    EXPECT_EQ(read(limited).rays_cast, 5U);
    EXPECT_FLOAT_EQ(read(probed).occlusion, 0.25F);
    EXPECT_EQ(read(onFloor).occlusion, 0);

    walls.clear();
    update(0.1);
    EXPECT_NEAR(read(single).occlusion, 0.5 * 0.367879, 1e-5);
}

TEST_F(HostPhysics, MaxHitsOver256IsNoLimitAsForTheWorldsOwnRays) {
    walls.assign(300, {2, hitOf(1.F / 512)});
    const EarshotSource limited = addSource({4, 1, 0}, EARSHOT_OCCLUSION_SINGLE_RAY, 256);
    const EarshotSource unlimited = addSource({4, 1, 0}, EARSHOT_OCCLUSION_SINGLE_RAY, 257);
    update();
    EXPECT_FLOAT_EQ(read(limited).occlusion, 256.F / 512);
    EXPECT_FLOAT_EQ(read(unlimited).occlusion, 300.F / 512);
}

TEST_F(HostPhysics, AHitMayNameAMaterialAndADepth) {
    EarshotMaterialDef def;
    earshot_material_def_init(&def, sizeof def);
    std::fill_n(def.transmission_loss, EARSHOT_BAND_COUNT, 20.F);
    def.thickness = 0.1F;
    walls = {{2, hitOf(EARSHOT_DEFAULT)}};
    earshot_material_create(world, &def, &walls[0].hit.material);
    walls[0].hit.depth = 0.2F;
    const EarshotSource source = addSource({4, 1.7, 0});
    update();
    EXPECT_NEAR(read(source).dry[0], 0.25 * 0.1 / 2, 1e-5);
}

TEST_F(HostPhysics, ASourceIsSilentUntilALateAnswerSettlesIt) {
    atOnce = false;
    const EarshotSource source = addSource({4, 1, 0});
    update();
    update();
    ASSERT_EQ(waiting.size(), 1U);
    EXPECT_EQ(answerOldest(), EARSHOT_OK);
    EXPECT_EQ(read(source).dry[0], 0);
    update();
    EXPECT_FLOAT_EQ(read(source).occlusion, 0.5F);
    EXPECT_EQ(waiting.size(), 1U);
}

TEST_F(HostPhysics, AnAnswerNeverReachesAnotherSourceOrPlace) {
    atOnce = false;
    const EarshotSource doomed = addSource({4, 1, 0});
    const EarshotSource jumper = addSource({4, 1, 0});
    update();
    earshot_source_destroy(world, doomed);
    const EarshotSource heir = addSource({-4, 1, 0});
    const EarshotPose away{{-4, 1, 0}, {}};
    earshot_sources_set_poses(world, &jumper, 1, &away, 0, EARSHOT_MOVE_TELEPORT);
    EXPECT_EQ(answerOldest(), EARSHOT_OK);
    update();
    EXPECT_EQ(read(heir).occlusion, 1);
    EXPECT_EQ(read(jumper).occlusion, 1);
    EXPECT_EQ(answerOldest(), EARSHOT_OK);
    update();
    EXPECT_EQ(read(heir).occlusion, 0);
    EXPECT_EQ(read(jumper).occlusion, 0);

    earshot_listener_destroy(world, listener);
    EXPECT_EQ(answerOldest(), EARSHOT_OK);
    update();
    EXPECT_TRUE(waiting.empty());
}

TEST_F(HostPhysics, ALostBatchIsAskedForAgain) {
    atOnce = false;
    addSource({4, 1, 0});
    for (int frame = 0; frame < 15; ++frame) {
        update(0.1);
    }
    ASSERT_EQ(waiting.size(), 2U);
    EXPECT_EQ(answerOldest(), EARSHOT_INVALID_ID);
    EXPECT_EQ(answerOldest(), EARSHOT_OK);
}

TEST_F(HostPhysics, ABadAnswerIsRefusedWhole) {
    atOnce = false;
    const EarshotSource source = addSource({4, 1, 0});
    update();
    const uint64_t batch = waiting.at(0).batch;
    std::vector hits{hitOf(0.1F), hitOf(2)};
    EXPECT_EQ(earshot_physics_answer(world, batch, hits.data(), 2, 0), EARSHOT_INVALID_ARGUMENT);
    hits[1] = hitOf(0.1F);
    hits[1].ray = 1;
    EXPECT_EQ(earshot_physics_answer(world, batch, hits.data(), 2, 0), EARSHOT_INVALID_ARGUMENT);
    EXPECT_EQ(answerOldest(), EARSHOT_OK);
    EXPECT_EQ(earshot_physics_answer(world, batch, nullptr, 0, 0), EARSHOT_INVALID_ID);
    update();
    EXPECT_FLOAT_EQ(read(source).occlusion, 0.5F);
}

TEST_F(HostPhysics, AHitThatWasNeverInitialisedIsRefused) {
    atOnce = false;
    addSource({4, 1, 0});
    update();
    const EarshotPhysicsHit zeroed{};
    for (const std::size_t stride : {std::size_t{0}, sizeof zeroed}) {
        EXPECT_EQ(earshot_physics_answer(world, waiting.at(0).batch, &zeroed, 1, stride),
                  EARSHOT_INVALID_ARGUMENT);
    }
    EXPECT_EQ(answerOldest(), EARSHOT_OK);
}

TEST_F(HostPhysics, PackedHitsAreAsLongAsTheCallersHeaderMadeThem) {
    struct NewerHit {
        EarshotPhysicsHit known;
        uint64_t added;
    };
    atOnce = false;
    const EarshotSource source = addSource({4, 1, 0});
    update();
    std::vector<NewerHit> hits{{hitOf(0.25F), 0}, {hitOf(0.125F), 0}};
    hits[0].known.size = hits[1].known.size = sizeof(NewerHit);
    ASSERT_EQ(earshot_physics_answer(world, waiting.at(0).batch, &hits[0].known, 2, 0), EARSHOT_OK);
    update();
    EXPECT_FLOAT_EQ(read(source).occlusion, 0.375F);
}

TEST_F(HostPhysics, WithoutTheCallbackRaysUseTheWorldAgain) {
    const EarshotSource source = addSource({4, 1, 0});
    update();
    setCallback(nullptr);
    update();
    EXPECT_EQ(read(source).occlusion, 0);
}

} // namespace
