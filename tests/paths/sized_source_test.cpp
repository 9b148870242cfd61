#include "paths/site.h"

namespace {

earshot::SourceDef ballAt(const Vec3& centre, float radius) {
    earshot::SourceDef def = routedAt(toApi(centre));
    def.radius = radius;
    return def;
}

// Its edge runs up at x = 5, z = 0.
void addLongWall(Site& site) { site.add(Soup().box({5, -30, -30}, {5, 30, 0})); }

TEST(SizedSource, TheShareInSightIsHeardAtOnce) {
    Site site;
    site.change([](EarshotSettings& now) { now.smoothing_time = 1; });
    addLongWall(site);
    site.moveEar({10, 0, 0}, EARSHOT_MOVE_TELEPORT);
    const EarshotSource point = site.addSource({0, 0, -1});
    const EarshotSource ball = site.add(ballAt({0, 0, -1}, 3));
    site.run(1);
    // A cap 2 m high, of a ball of radius 3, is 7 / 27 of it. The rest is heard as a point.
    const double round = std::pow(10, -lossOf(site.heard(point)) / 10);
    const double expected = -10 * std::log10(7.0 / 27 + 20.0 / 27 * round);
    EXPECT_NEAR(lossOf(site.heard(ball)), expected, 0.3);
    const EarshotVec3 ear{10, 0, 0};
    EarshotResult asked{};
    ASSERT_TRUE(site.hear(ballAt({0, 0, -1}, 3), &ear, 1, &asked));
    EXPECT_NEAR(lossOf(asked), lossOf(site.heard(ball)), 0.01);
}

TEST(SizedSource, NothingJumpsNearOrFar) {
    for (const double x : {8.0, 20.0}) {
        Site site;
        addLongWall(site);
        const EarshotSource ball = site.add(ballAt({0, 0, -1}, 1.5F));
        const Site::Steps steps = site.walk({x, 0, -2}, {x, 0, 6}, ball);
        EXPECT_LT(steps.decibels, 1) << x;
        EXPECT_LT(steps.degrees, 1.5) << x;
    }
}

TEST(SizedSource, ItDoesNotLeakOutOfItsRoom) {
    Site site;
    site.add(hall({}));
    const EarshotSource ball = site.add(ballAt({-0.5, 0.01, 0}, 3));
    for (const Vec3& ear : {Vec3(1, 1.5, 0), Vec3(-1, -1, 0), Vec3(-1, 4, 0)}) {
        EXPECT_EQ(site.heardFrom(ear, ball).dry[0], 0);
    }
}

TEST(SizedSource, AChangeBesideTheCentreRayIsNoticed) {
    Site site;
    addLongWall(site);
    const EarshotSource ball = site.add(ballAt({0, 0, -2.5}, 5));
    const double open = lossOf(site.heardFrom({10, 0, 0}, ball));
    site.add(Soup().box({2, -9, 0}, {2.1, 9, 9}));
    site.run(30);
    EXPECT_GT(lossOf(site.heard(ball)), open + 6);
}

TEST(SizedSource, SpreadIsThatOfAllItsPoints) {
    Site site;
    earshot::SourceDef plain = sourceAt({0, 0, 0}, EARSHOT_OCCLUSION_IGNORE);
    plain.radius = 2;
    const std::array sources{site.add(plain), site.add(ballAt(Vec3(0), 2))};
    Random random(1);
    for (const double distance : {0.0, 0.5, 1.9, 2.1, 4.0, 40.0}) {
        Vec3 total(0);
        int count = 0;
        for (int index = 0; index < 40000; ++index) {
            if (const Vec3 point = random.point(2); glm::length(point) < 2) {
                total += glm::normalize(point - Vec3(distance, 0, 0));
                ++count;
            }
        }
        for (const EarshotSource source : sources) {
            EXPECT_NEAR(site.heardFrom({distance, 0, 0}, source).spread,
                        1 - glm::length(total) / count, 0.015)
                << distance;
        }
    }
}

TEST(SizedSource, ItsRaysCountAgainstTheBudget) {
    Site site;
    site.change([](EarshotSettings& now) { now.ray_budget = 250; });
    for (int index = 0; index < 6; ++index) {
        site.add(ballAt({4, 0, index}, 1));
    }
    for (int step = 0; step < 20; ++step) {
        site.moveEar({0, 0, 0.02 * step});
        site.run(1);
        EXPECT_LE(site.stats().occlusion_rays, 250U);
    }
    EXPECT_EQ(site.stats().occlusion_rays, 2U * 5);
}

TEST(SizedSource, TheMeshesGiveItsShareWhenTheHostCastsTheRays) {
    Site site;
    addLongWall(site);
    const EarshotSource ball = site.add(ballAt({0, 0, -1}, 3));
    const double own = lossOf(site.heardFrom({10, 0, 0}, ball));
    EarshotPhysics physics;
    earshot_physics_init(&physics, sizeof physics);
    physics.user = site.get();
    physics.cast = [](void* user, std::uint64_t batch, const EarshotPhysicsRay*, std::uint32_t,
                      std::size_t) {
        EarshotPhysicsHit hit;
        earshot_physics_hit_init(&hit, sizeof hit);
        hit.obstruction = 1;
        earshot_physics_answer(static_cast<EarshotWorld*>(user), batch, &hit, 1, 0);
    };
    ASSERT_EQ(earshot_world_set_physics(site.get(), &physics), EARSHOT_OK);
    EXPECT_NEAR(lossOf(site.heardFrom({10, 0, 0}, ball)), own, 0.01);
}

} // namespace
