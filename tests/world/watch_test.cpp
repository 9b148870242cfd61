// What api/watch.h promises, apart from the recorder that is built on it.
#include "api/watch.h"
#include "world/helpers.h"

namespace {

struct ChangeLog {
    using Kinds = std::vector<std::pair<int, int>>; // subject and kind

    static void note(void* user, const EarshotChange* change) {
        auto& log = *static_cast<ChangeLog*>(user);
        log.kinds.emplace_back(change->subject, change->kind);
        log.last = *change;
    }
    Kinds take() { return std::exchange(kinds, {}); }

    Kinds kinds;
    EarshotChange last{};
};

TEST(Watch, ItReportsWhatIsThereThenEachChangeFromTheFirstOrigin) {
    ChangeLog log;
    {
        earshot::WorldDef def = deterministic();
        def.units_per_metre = 100;
        earshot::World world(def);
        const earshot::SourceDef sound;
        EarshotSource source{};
        ASSERT_EQ(earshot_source_create(world.get(), &sound, &source), EARSHOT_OK);
        ASSERT_EQ(earshot_private_watch(world.get(), earshotWatchRelease, ChangeLog::note, &log),
                  EARSHOT_OK);
        EXPECT_EQ(log.take(), (ChangeLog::Kinds{{EARSHOT_SUBJECT_WORLD, EARSHOT_CHANGE_CREATED},
                                                {EARSHOT_SUBJECT_SETTINGS, EARSHOT_CHANGE_CREATED},
                                                {EARSHOT_SUBJECT_VOLUME, EARSHOT_CHANGE_CREATED},
                                                {EARSHOT_SUBJECT_SOURCE, EARSHOT_CHANGE_CREATED}}));

        earshot_world_shift_origin(world.get(), {300, 0, 0});
        const EarshotPose pose = at(200, 0, 0);
        for (int repeat = 0; repeat < 2; ++repeat) {
            earshot_sources_set_poses(world.get(), &source, 1, &pose, 0, 0);
        }
        EXPECT_EQ(log.take(), (ChangeLog::Kinds{{EARSHOT_SUBJECT_SOURCE, EARSHOT_CHANGE_MOVED}}));
        EXPECT_EQ(log.last.id, source.id);
        EXPECT_EQ(log.last.pose.position.x, 5);
    }
    EXPECT_EQ(log.take(), (ChangeLog::Kinds{{EARSHOT_SUBJECT_WORLD, EARSHOT_CHANGE_DESTROYED}}));
}

TEST(Watch, OnlyItsOwnerCanRemoveAWatcher) {
    ChangeLog log, other;
    earshot::World world(deterministic());
    ASSERT_EQ(earshot_private_watch(world.get(), earshotWatchRelease, ChangeLog::note, &log),
              EARSHOT_OK);
    EXPECT_EQ(earshot_private_watch(world.get(), earshotWatchRelease, ChangeLog::note, &other),
              EARSHOT_LIMIT_EXCEEDED);
    EXPECT_EQ(earshot_private_watch(world.get(), earshotWatchRelease, nullptr, &other),
              EARSHOT_INVALID_ARGUMENT);
    earshot_world_update(world.get(), 0.5);
    EXPECT_EQ(log.last.value, 0.5);

    EXPECT_EQ(earshot_private_watch(world.get(), earshotWatchRelease, nullptr, &log), EARSHOT_OK);
    earshot_world_update(world.get(), 0.25);
    EXPECT_EQ(log.last.value, 0.5);
}

TEST(Watch, ASceneLibraryOfAnotherReleaseIsRefusedAndToldNothing) {
    ChangeLog log;
    earshot::World world(deterministic());
    EXPECT_EQ(earshot_private_watch(world.get(), 1 << 16 | 99, ChangeLog::note, &log),
              EARSHOT_INVALID_ARGUMENT);
    EXPECT_NE(std::string(earshot_last_error()).find("release 1.99"), std::string::npos);
    earshot_world_update(world.get(), 0.5);
    EXPECT_TRUE(log.kinds.empty());
}

} // namespace
