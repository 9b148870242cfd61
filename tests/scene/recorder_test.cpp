// The recorder's budget, lifetime and refusals.
#include "scene/files.h"
#include "scene/replay_fixtures.h"
#include "scene/text.h"

#include <filesystem>

namespace earshot::test {
namespace {

TEST_F(SmallReplay, ItKeepsTheLatestPlayWithinItsBudget) {
    const OwnedRecorder recorder = recorderOf(world(), 1);
    std::vector<EarshotSource> walkers(20);
    std::generate(walkers.begin(), walkers.end(), [&] { return addSource(0); });
    constexpr int frames = 3000;
    for (int frame = 0; frame < frames; ++frame) {
        const std::vector<EarshotPose> poses(20, {{1.0 + frame, 0, 0}, {0, 0, 0, 1}});
        scene::check(earshot_sources_set_poses(world(), walkers.data(), 20, poses.data(), 0, 0));
        const EarshotSource step = addSource(-1.0 - frame);
        update();
        scene::check(earshot_source_destroy(world(), step));
        ASSERT_LE(statsOf(recorder).memory, 1U << 20);
    }
    const EarshotRecorderStats stats = statsOf(recorder);
    // A frame is 23 changes of 64 bytes, and a definition of under 500.
    EXPECT_GT(stats.updates, 450U);
    EXPECT_LT(stats.updates, (1U << 20) / (23 * 64));
    EXPECT_EQ(stats.updates + stats.dropped_updates, uint64_t{frames});
    EXPECT_EQ(stats.dropped_seconds, 0.25 * static_cast<double>(stats.dropped_updates));

    save(recorder);
    const auto player = replay();
    EXPECT_TRUE(contains(warnings, "starts after " + std::to_string(stats.dropped_updates)));
    ASSERT_EQ(scene::lastFrameOf(player->scene()), static_cast<int64_t>(stats.updates) - 1);
    for (uint64_t frame = 0; frame < stats.updates; ++frame) {
        player->playFrame(static_cast<int64_t>(frame));
        const auto x = static_cast<double>(1 + stats.dropped_updates + frame);
        ASSERT_EQ(player->presentSources().size(), 21U);
        ASSERT_EQ(player->resultOf(0, 19).position.x, x);
        ASSERT_EQ(player->resultOf(0, *player->presentSources().rbegin()).position.x, -x);
    }
}

TEST_F(SmallReplay, OnlyTheMeshesThatHaveGoneTakeItsMemory) {
    const OwnedRecorder recorder = recorderOf(world(), 1);
    const EarshotObject level = addObject(25'000, 1);
    update();
    EXPECT_LT(statsOf(recorder).memory, 40'000U);
    // Three of these fit a megabyte, and four do not.
    for (int chunk = 1; chunk <= 5; ++chunk) {
        const EarshotObject id = addObject(6000, static_cast<float>(1 + chunk));
        for (int frame = 0; frame < 300; ++frame) {
            update();
        }
        scene::check(earshot_object_destroy(world(), id));
        EXPECT_LE(statsOf(recorder).memory, 1U << 20);
        EXPECT_EQ(statsOf(recorder).dropped_updates > 0, chunk > 3);
    }
    update();
    save(recorder);
    EXPECT_EQ(replay()->scene().objects.size(), 4U);

    // One that can never fit takes the past with it, and recording goes on.
    scene::check(earshot_object_destroy(world(), level));
    update();
    EXPECT_EQ(statsOf(recorder).updates, 1U);
    save(recorder);
    EXPECT_EQ(replay()->scene().objects.size(), 0U);
}

TEST_F(SmallReplay, MisuseIsRefusedByNameAndAFailedSaveLeavesNothing) {
    EarshotRecorder* made = nullptr;
    EarshotRecorderDef def;
    earshot_recorder_def_init(&def, sizeof def);
    for (const uint32_t megabytes : {0, 257}) {
        def.memory_budget = megabytes;
        EXPECT_EQ(earshot_recorder_create(world(), &def, &made), EARSHOT_INVALID_ARGUMENT);
        EXPECT_TRUE(contains(earshot_scene_last_error(), "memory_budget must be from 1 to 256"));
    }
    EXPECT_EQ(earshot_recorder_create(nullptr, nullptr, &made), EARSHOT_INVALID_ARGUMENT);

    const OwnedRecorder recorder = recorderOf(world(), 1);
    EXPECT_EQ(earshot_recorder_create(world(), nullptr, &made), EARSHOT_LIMIT_EXCEEDED);
    EXPECT_EQ(made, nullptr);
    addObject(1, 1);
    std::filesystem::create_directory(path);
    EXPECT_EQ(earshot_recorder_save(recorder.get(), path.c_str()), EARSHOT_INVALID_ARGUMENT);
    // The tools would take it for a mesh.
    for (const std::string& mesh : {folder.path("bug.obj"), folder.path("bug.GLB")}) {
        EXPECT_EQ(earshot_recorder_save(recorder.get(), mesh.c_str()), EARSHOT_INVALID_ARGUMENT);
        EXPECT_TRUE(contains(earshot_scene_last_error(), "ends in .json"));
    }
    EXPECT_EQ(folder.names(), std::vector<std::string>{"bug.json"});

    for (int i = 0; i < 4000; ++i) {
        addSource(1);
    }
    EXPECT_EQ(statsOf(recorder).status, EARSHOT_LIMIT_EXCEEDED);
    EXPECT_EQ(statsOf(recorder).memory, 0U);
    EXPECT_EQ(earshot_recorder_save(recorder.get(), path.c_str()), EARSHOT_LIMIT_EXCEEDED);
    EXPECT_TRUE(contains(earshot_scene_last_error(), "does not fit the memory_budget of 1 MB"));
}

TEST_F(Replay, ARecorderMayOutliveItsWorld) {
    auto game = std::make_unique<RandomGame>(GameRules{});
    game->buildLevel();
    const OwnedRecorder recorder = recorderOf(game->world());
    save(recorder); // with no update yet, it is one moment
    EXPECT_EQ(replay()->presentSources().size(), 4U);
    game.reset();
    EXPECT_EQ(earshot_recorder_save(recorder.get(), path.c_str()), EARSHOT_INVALID_ID);
    EXPECT_TRUE(contains(earshot_scene_last_error(), "its world was destroyed"));
}

} // namespace
} // namespace earshot::test
