#include "world/helpers.h"

namespace {

// From (4, 0, 0) to the origin, round the edge of Stage::addScreen.
const double roundTheScreen = 2 * std::sqrt(5.0);

void expectRoundTheScreen(const EarshotPath& path) {
    ASSERT_EQ(path.status, EARSHOT_PATH_FOUND);
    EXPECT_NEAR(path.length, roundTheScreen, 0.01);
    ASSERT_GE(path.point_count, 3U);
    EXPECT_AT(path.points[0], 4, 0, 0);
    EXPECT_AT(path.points[path.point_count - 1], 0, 0, 0);
    EXPECT_NEAR(path.directions[0].z, 1 / std::sqrt(5.0), 0.01);
    float turned = 0;
    for (std::uint32_t bend = 0; bend + 2 < path.point_count; ++bend) {
        turned += path.angles[bend];
    }
    EXPECT_NEAR(turned, 53.13, 0.5);
}

TEST(Routes, ReachTheResultAndThePath) {
    Stage stage;
    stage.addScreen();
    const EarshotSource hidden = stage.add(routedAt({4, 0, 0}));
    const EarshotSource seen = stage.add(routedAt({-4, 0, 0}));
    stage.run(1);
    expectRoundTheScreen(stage.path(stage.ear, hidden));
    const earshot::Result result = stage.heard(hidden);
    EXPECT_EQ(result.ray_occlusion, 1);
    EXPECT_LT(result.occlusion + result.obstruction, 0.5F);
    EXPECT_GT(result.dry[0], result.dry[7]);
    EXPECT_GT(result.dry[7], 0);
    EXPECT_EQ(stage.path(stage.ear, seen).status, EARSHOT_PATH_DIRECT);
    EXPECT_EQ(stage.path(stage.ear, seen).point_count, 2U);
    EXPECT_FLOAT_EQ(stage.heard(seen).dry[7], 0.25F);

    stage.change(hidden, [](EarshotSourceDef& def) { def.pathing = 0; });
    stage.run(1);
    EXPECT_EQ(stage.path(stage.ear, hidden).status, EARSHOT_PATH_OFF);
    EXPECT_EQ(stage.heard(hidden).dry[0], 0);
}

TEST(Routes, TakeInANewDistanceModelWhileNothingMoves) {
    Stage stage;
    stage.addScreen();
    const EarshotSource source = stage.add(routedAt({4, 0, 0}));
    stage.run(60);
    const float before = stage.heard(source).dry[0];
    earshot::Attenuation level;
    level.model = EARSHOT_MODEL_NONE;
    stage.change(source, [&](EarshotSourceDef& def) { def.attenuation = &level; });
    stage.run(5);
    EXPECT_NEAR(stage.heard(source).dry[0] / before, roundTheScreen, 0.02);
}

TEST(Routes, ASourceThatRisesToJustUnderASurfaceIsHeardFromIt) {
    Stage stage;
    stage.addBox({2, -1, -1}, {4, 1, 1});
    const EarshotSource source = stage.add(routedAt({3, 0, 0}));
    stage.run(1);
    EXPECT_EQ(stage.heard(source).path_status, EARSHOT_PATH_IN_SOLID);
    stage.setPose(source, at(2.03, 0, 0));
    stage.run(30);
    EXPECT_EQ(stage.heard(source).path_status, EARSHOT_PATH_DIRECT);
}

TEST(Budgets, SearchesAreCapped) {
    Stage stage;
    stage.addScreen();
    for (int index = 0; index < 90; ++index) {
        stage.add(routedAt({4 + 0.05 * index, 0, -1}));
    }
    stage.change([](EarshotSettings& settings) { settings.search_budget = 2; });
    stage.run(1);
    std::uint32_t searches = 0;
    std::uint32_t deferred = 0;
    for (int step = 1; step < 90; ++step) {
        stage.setPose(stage.ear, at(0, 0, -0.03 * step));
        stage.run(1);
        EXPECT_LE(stage.stats().source_searches, 2U);
        searches += stage.stats().source_searches;
        deferred += stage.stats().deferred_searches;
    }
    EXPECT_GT(searches, 0U);
    EXPECT_GT(deferred, 0U);
}

TEST(Queries, FindAPathNowOrInTheBackground) {
    Stage stage;
    EXPECT_EQ(stage.findPath({4, 0, 0}, {0, 0, 0}).status, EARSHOT_PATH_DIRECT);
    stage.addScreen();
    stage.run(1);
    expectRoundTheScreen(stage.findPath({4, 0, 0}, {0, 0, 0}));

    const EarshotPathQuery query = stage.requestPath({4, 0, 0}, {0, 0, 0});
    stage.requestPath({5, 0, 0}, {0, 0, 0}); // left for the world to free
    stage.run(2);
    expectRoundTheScreen(stage.poll(query));
    stage.cancel(query);
    stage.poll(query);
    EXPECT_EQ(stage.takeStatus(), EARSHOT_INVALID_ID);
}

TEST(Queries, EarsHearWhatListenersWouldSettleOn) {
    Stage stage;
    stage.addScreen();
    const std::array<EarshotVec3, 4> ears{{{0, 0, 0}, {6, 1, 1}, {-1, 1, -1}, {600, 0, 0}}};
    for (const earshot::SourceDef& sound : {routedAt({4, 0, 0}), sourceAt({4, 0, 0})}) {
        const EarshotSource source = stage.add(sound);
        stage.run(1);
        std::array<EarshotResult, 4> results{};
        ASSERT_TRUE(stage.hear(sound, ears.data(), 4, results.data()));
        for (std::size_t index = 0; index < ears.size(); ++index) {
            stage.setPose(stage.ear, {ears[index], {}}, EARSHOT_MOVE_TELEPORT);
            stage.run(30);
            const earshot::Result wanted = stage.heard(source);
            EXPECT_EQ(results[index].path_status, wanted.path_status);
            EXPECT_NEAR(results[index].dry[3], wanted.dry[3], 0.02 * wanted.dry[3]);
            EXPECT_LT(apart(results[index].apparent_position, wanted.apparent_position), 0.05);
        }
    }
}

} // namespace
