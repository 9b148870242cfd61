#include <random>

#include "world/helpers.h"

namespace {

std::vector<EarshotSource> addRow(Stage& stage, int count, double from, double spacing) {
    std::vector<EarshotSource> row(count);
    for (int index = 0; index < count; ++index) {
        row[index] = stage.add(sourceAt({from + index * spacing, 0, 0}));
    }
    return row;
}

// Shuffles the listener about for some frames, and counts each source's casts.
std::vector<int> castsWhileWalking(Stage& stage, const std::vector<EarshotSource>& sources,
                                   int frames, std::uint32_t mostPerFrame) {
    stage.run(1);
    std::vector<int> casts(sources.size());
    for (int step = 1; step <= frames; ++step) {
        stage.setPose(stage.ear, at(0, 0, step * 0.001));
        stage.run(1);
        EXPECT_LE(stage.stats().occlusion_rays, mostPerFrame);
        for (std::size_t index = 0; index < sources.size(); ++index) {
            casts[index] += static_cast<int>(stage.heard(sources[index]).rays_cast);
        }
    }
    return casts;
}

TEST(Schedule, FarSourcesTakeEvenTurns) {
    Stage stage;
    for (const int casts : castsWhileWalking(stage, addRow(stage, 180, 20, 1), 90, 23)) {
        EXPECT_EQ(casts, 10);
    }
}

TEST(Schedule, FarRaysAreNeverTooOldAtAnUnevenFrameRate) {
    Stage stage;
    const std::vector<EarshotSource> sources = addRow(stage, 40, 20, 1);
    std::vector<double> ages(sources.size());
    std::mt19937 random(1);
    for (int step = 0; step < 200; ++step) {
        const double seconds = step % 50 == 49 ? 0.4 : static_cast<double>(random() % 60) / 1000;
        stage.setPose(stage.ear, at(0, 0, step * 0.01));
        stage.update(seconds);
        for (std::size_t index = 0; index < sources.size(); ++index) {
            ages[index] = stage.heard(sources[index]).rays_cast > 0 ? 0 : ages[index] + seconds;
            ASSERT_LE(ages[index], 0.15);
        }
    }
}

TEST(Schedule, AChangeReachesAFarSourceThoughNothingMovesAfterwards) {
    Stage stage;
    const std::vector<EarshotSource> sources = addRow(stage, 20, 20, 1);
    stage.run(30);
    stage.addWall(2);
    stage.run(9);
    for (const EarshotSource source : sources) {
        EXPECT_EQ(stage.heard(source).occlusion, 1);
    }
}

TEST(Schedule, NothingIsCastForWhatIsStillSilentOrOutOfRange) {
    Stage stage;
    earshot::Attenuation shortRange;
    shortRange.model = EARSHOT_MODEL_LINEAR;
    shortRange.max_distance = 3;
    earshot::SourceDef inaudible = sourceAt({4, 0, 0});
    inaudible.attenuation = &shortRange;
    stage.add(inaudible);
    stage.add(sourceAt({501, 0, 0}));
    stage.setPlaying(stage.add(sourceAt({4, 0, 0})), false);
    stage.add(sourceAt({4, 0, 0}, EARSHOT_OCCLUSION_MULTI_RAY));
    stage.run(1);
    EXPECT_EQ(stage.stats().playing_sources, 3U);
    EXPECT_EQ(stage.stats().occlusion_rays, 5U);
    stage.run(1);
    EXPECT_EQ(stage.stats().occlusion_rays, 0U);
}

TEST(Schedule, JumpsSettleAtOnceWithANewEpochAndMovesGlide) {
    Stage stage;
    stage.change([](EarshotSettings& settings) { settings.smoothing_time = 1; });
    stage.addWall(2);
    const EarshotSource source = stage.add(sourceAt({1, 0, 0}));
    stage.run(1);
    std::uint32_t epoch = stage.heard(source).epoch;
    const auto next = [&](bool newEpoch) {
        stage.run(1);
        const earshot::Result result = stage.heard(source);
        EXPECT_EQ(std::exchange(epoch, result.epoch) != result.epoch, newEpoch);
        return result.occlusion;
    };
    stage.setPose(source, at(3, 0, 0));
    EXPECT_NEAR(next(false), 1 - std::exp(-frame), 1e-6);
    stage.setPose(source, at(60, 0, 0), EARSHOT_MOVE_TELEPORT);
    EXPECT_EQ(next(true), 1);
    stage.setPose(stage.ear, at(5, 0, 0), EARSHOT_MOVE_TELEPORT);
    EXPECT_EQ(next(true), 0);
    stage.setPlaying(source, false);
    stage.setPose(source, at(-60, 0, 0));
    stage.setPlaying(source, true);
    EXPECT_EQ(next(true), 1);
}

TEST(Schedule, ANewFilterOrSettingActsOnAStillSource) {
    Stage stage;
    stage.addBox({2, -0.05, -0.05}, {2.02, 0.05, 0.05});
    const EarshotSource source = stage.add(sourceAt({20, 0, 0}, EARSHOT_OCCLUSION_MULTI_RAY));
    stage.run(2);
    EXPECT_FLOAT_EQ(stage.heard(source).obstruction, 0.8F * 5 / 20);
    stage.change([](EarshotSettings& settings) { settings.full_obstruction_max_distance = 10; });
    stage.run(1);
    EXPECT_FLOAT_EQ(stage.heard(source).obstruction, 0.8F * 10 / 20);
    stage.change(source, [](EarshotSourceDef& def) { def.layers = 2; });
    stage.run(1);
    EXPECT_EQ(stage.heard(source).obstruction, 0);
}

TEST(Budgets, TheQuietestGetStalerButNoneStarves) {
    Stage stage;
    stage.change([](EarshotSettings& settings) {
        settings.occlusion_max_sync_distance = 500;
        settings.ray_budget = 5;
    });
    std::vector<EarshotSource> sources = addRow(stage, 30, 2, 10);
    earshot::SourceDef important = sourceAt({292, 0, 0});
    important.priority = 1000;
    sources.push_back(stage.add(important));
    const std::vector<int> casts = castsWhileWalking(stage, sources, 120, 5);
    EXPECT_EQ(stage.stats().deferred_rays, 26U);
    EXPECT_GT(casts[0], 2 * casts[10]);
    EXPECT_GT(casts[10], casts[29]);
    EXPECT_GE(casts[29], 3);
    EXPECT_GT(casts[30], 5 * casts[29]);
}

TEST(Budgets, OneTooSmallForAnySourceStillMakesProgress) {
    Stage stage;
    stage.change([](EarshotSettings& settings) { settings.ray_budget = 1; });
    const EarshotSource first = stage.add(sourceAt({4, 0, 0}, EARSHOT_OCCLUSION_MULTI_RAY));
    const EarshotSource second = stage.add(sourceAt({5, 0, 0}, EARSHOT_OCCLUSION_MULTI_RAY));
    stage.run(1);
    EXPECT_EQ(stage.stats().occlusion_rays, 1U) << "the louder gets its centre ray";
    EXPECT_EQ(stage.heard(first).occlusion, 0);
    EXPECT_EQ(stage.heard(second).occlusion, 0.5) << "the other gets a guess";
    stage.run(3);
    EXPECT_EQ(stage.heard(second).occlusion, 0);
    stage.addWall(2);
    stage.run(2);
    EXPECT_EQ(stage.heard(first).occlusion + stage.heard(second).occlusion, 2);
}

} // namespace
