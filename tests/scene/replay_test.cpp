// Playing a recorded game again.
#include "scene/files.h"
#include "scene/replay_fixtures.h"
#include "scene/text.h"

#include <cstdlib>
#include <filesystem>
#include <set>
#include <sstream>

namespace earshot::test {
namespace {

TEST_F(Replay, AGameReplaysToTheLastBit) {
    for (unsigned seed = 1; seed <= 3; ++seed) {
        GameRules rules{seed};
        rules.reflections = seed == 3;
        EXPECT_EQ(replayError(rules, rules.reflections ? 40 : 120), 0) << "seed " << seed;
    }
    EXPECT_EQ(warnings, "");
}

TEST_F(Replay, AGameInAnyUnitsAndAxesReplaysToTheLastBit) {
    EXPECT_EQ(replayError({6, 1, EARSHOT_UP_Y, EARSHOT_RIGHT_HANDED, true}, 80), 0);
    // In these, a mesh's axes in another order would change a route.
    EXPECT_EQ(replayError({108, 1, EARSHOT_UP_Z, EARSHOT_RIGHT_HANDED}, 40), 0);
    EXPECT_EQ(replayError({8, 100, EARSHOT_UP_Z, EARSHOT_LEFT_HANDED, true}, 120), 0);
}

#ifndef _WIN32
TEST_F(Replay, EveryCommandOpensItAndSimulatePrintsTheGamesResults) {
    const std::vector<Hearing> played = recordPlay({8}, 80);
    const auto run = [&](const std::string& arguments) {
        const std::string line = "cd '" + folder.path("") + "' && '" EARSHOT_TOOL "' " + arguments;
        return std::system((line + " >out.txt 2>err.txt").c_str());
    };
    ASSERT_EQ(run("simulate bug.json --format csv"), 0) << folder.read("err.txt");
    std::multiset<std::pair<std::string, Heard>> wanted, printed;
    for (const Hearing& hearing : played) {
        wanted.insert(hearing.begin(), hearing.end());
    }
    std::istringstream lines(folder.read("out.txt"));
    std::string line;
    for (std::getline(lines, line); std::getline(lines, line);) {
        std::vector<std::string> cells;
        std::istringstream row(line);
        while (std::getline(row, cells.emplace_back(), ',')) {
        }
        Heard heard;
        for (size_t cell = 8; cell <= 25; ++cell) { // from occlusion to wet_8000
            heard.push_back(std::strtof(cells.at(cell).c_str(), nullptr));
        }
        heard.push_back(std::strtof(cells.at(29).c_str(), nullptr));
        printed.emplace(cells[1] + "," + cells[2], heard);
    }
    EXPECT_GT(wanted.size(), 300U);
    EXPECT_TRUE(printed == wanted);

    for (const char* command :
         {"simulate bug.json --format jsonl", "render bug.json -o a.wav --sound noise",
          "map bug.json -o a.png --time 1 --size 64 --draw routes", "plot bug.json -o b.png",
          "info bug.json --format json"}) {
        EXPECT_EQ(run(command), 0) << command << ": " << folder.read("err.txt");
    }
    EXPECT_TRUE(contains(folder.read("out.txt"), R"("frames": 80, "missed_updates": 0)"));
}
#endif

TEST_F(Replay, SeekingGivesWhatPlayingUpToThereDoes) {
    recordPlay({9}, 150);
    // A dump holds all that a world was told. An absent thing's name is in none of its lists.
    const auto told = [&](const scene::Player& player) {
        const std::string dump = folder.path("dump.json");
        EXPECT_EQ(earshot_scene_dump(player.world(), dump.c_str()), EARSHOT_OK);
        scene::Scene dumped = scene::loadScene(dump);
        const auto byName = [](const auto& a, const auto& b) { return a.name < b.name; };
        std::sort(dumped.materials.begin(), dumped.materials.end(), byName);
        std::sort(dumped.objects.begin(), dumped.objects.end(), byName);
        std::sort(dumped.environments.begin(), dumped.environments.end(), byName);
        std::sort(dumped.listeners.begin(), dumped.listeners.end(), byName);
        std::sort(dumped.sources.begin(), dumped.sources.end(), byName);
        return scene::formatScene(dumped);
    };
    for (const bool onlyPresent : {true, false}) {
        const auto playing = replay(onlyPresent), seeking = replay(onlyPresent);
        const double end = scene::durationOf(playing->scene());
        for (int part = 0; part <= 8; ++part) {
            const double time = end * part / 8;
            playing->applyKeyframes(time);
            seeking->applyKeyframes(part % 2 == 0 ? end : 0, true);
            seeking->applyKeyframes(time, true);
            EXPECT_EQ(told(*seeking), told(*playing)) << time;
            EXPECT_EQ(seeking->presentSources(), playing->presentSources());
        }
    }
}

TEST_F(Replay, OneThatStartsInMidPlaySaysSoAndHasTheSameThings) {
    RandomGame game({10, 100, EARSHOT_UP_Z, EARSHOT_LEFT_HANDED, true});
    game.buildLevel();
    for (int frame = 0; frame < 60; ++frame) {
        game.playFrame();
    }
    const OwnedRecorder recorder = recorderOf(game.world());
    std::vector<Hearing> played(60);
    std::generate(played.begin(), played.end(), [&] { return game.playFrame(); });
    save(recorder);
    const auto player = replay();
    EXPECT_TRUE(contains(warnings, "starts after 60 of the game's updates"));
    size_t close = 0, all = 0;
    for (int frame = 0; frame < 60; ++frame) {
        player->playFrame(frame);
        const Hearing hearing = hearingOf(*player);
        ASSERT_EQ(hearing.size(), played[frame].size());
        for (const auto& pair : hearing) {
            close +=
                frame >= 30 && greatestDifference({pair}, {*played[frame].find(pair.first)}) < 0.02;
            all += frame >= 30;
        }
    }
    EXPECT_GT(close, all * 3 / 4);
}

TEST_F(SmallReplay, AnEditHoldsForEveryKeyThatTheGameLeftAlone) {
    const OwnedRecorder recorder = recorderOf(world());
    const EarshotSource id = addSource(2);
    update();
    SourceDef def;
    scene::check(earshot_source_get(world(), id, &def));
    def.wet_gain = 0.5F;
    scene::check(earshot_source_set(world(), id, &def));
    update();
    save(recorder);

    scene::Scene edited = scene::loadScene(path);
    edited.sources[0].gain = 0.25F;
    edited.sources[0].wetGain = 0.75F;
    edited.sources[0].position.x = 4;
    const Folder other;
    scene::saveScene(edited, other.path("copy.json"));
    scene::Player player(scene::loadScene(other.path("copy.json")));
    player.seek(0.25);
    scene::check(earshot_source_get(player.world(), player.sources()[0], &def));
    EXPECT_EQ(def.gain, 0.25F);
    EXPECT_EQ(def.pose.position.x, 4);
    EXPECT_EQ(def.wet_gain, 0.5F);
}

TEST_F(SmallReplay, LoadingItIntoAWorldAddsWhatTheFirstUpdateSaw) {
    const OwnedRecorder recorder = recorderOf(world());
    const EarshotSource first = addSource(2);
    update();
    scene::check(earshot_source_destroy(world(), first));
    addSource(3);
    addSource(4);
    update();
    save(recorder);
    const RandomGame other({1, 100});
    ASSERT_EQ(earshot_scene_load(other.world(), path.c_str()), EARSHOT_OK);
    EarshotSource id{};
    uint32_t count = 0;
    scene::check(earshot_source_list(other.world(), &id, 1, &count));
    ASSERT_EQ(count, 1U);
    SourceDef def;
    scene::check(earshot_source_get(other.world(), id, &def));
    EXPECT_EQ(def.pose.position.x, 200);
}

TEST_F(SmallReplay, MoreListenersMayComeAndGoThanAWorldHolds) {
    const OwnedRecorder recorder = recorderOf(world());
    addSource(1);
    for (int i = 0; i < 12; ++i) {
        const ListenerDef def;
        EarshotListener ear{};
        scene::check(earshot_listener_create(world(), &def, &ear));
        update();
        scene::check(earshot_listener_destroy(world(), ear));
    }
    save(recorder);
    for (const bool onlyPresent : {true, false}) {
        const auto player = replay(onlyPresent);
        for (const double time : {2.75, 0.5}) {
            player->seek(time);
            EXPECT_EQ(hearingOf(*player).size(), 2U);
            EXPECT_EQ(player->resultOf(1 + std::lround(4 * time), 0).distance, 1);
        }
    }
}

TEST_F(Replay, ADamagedFileIsRefusedWithItsLine) {
    folder.write("bug.json", sceneWith(R"("track": 2)", R"("recording": "play")"));
    const std::string start = "earshot recording 1\r\nadd 0 settings\r\nadd 1 volume\r\n";
    for (const auto& [rest, cause] : std::map<std::string, std::string>{
             {"add 2 source\nupdate 0.1\n", "play:6: the recording is cut short"},
             {"add 2 source\nupdate 0\nset 2\nend", "no update follows"},
             {"add 2 object\nupdate 0\nend", "track 2 is no source's"},
             {"add 2 source\nremove 2\nset 2\n", "play:6: track 2 is not there"},
             {"add 2 source\nopen 2 1\n", R"("open" is no call for this source)"},
             {"add 2 source\nmove 2 0 nan 0 0 0 0 1\n", R"("nan" must be a number)"},
             {"add 2 source\nplay 2 1 1\n", R"("1" is left over)"},
             {"add 2 source\nrevise 2 radios {}\n", R"(unknown key "radios")"},
             {"add 2 source\nrevise 2 radius {\"radius\": -1}\n", "radius"}}) {
        folder.write("play", start + rest);
        EXPECT_TRUE(contains(errorOf([&] { scene::loadScene(path); }), cause));
    }
}

TEST(FrozenRecording, ItPlaysAsItAlwaysDid) {
    scene::Player player(scene::loadScene(recordedScene), {1, true, {}, true});
    ASSERT_EQ(scene::lastFrameOf(player.scene()), 4);
    const std::array<std::array<float, 4>, 4> wanted{{
        // time, distance, occlusion, open dry gain
        {0, 2, 0.5F, 0.5F},
        {0.5F, 4, 0.25F, 0.125F},
        {0.75F, 8, 0, 0.125F},
        {0.75F, 8, 0.25F, 0.125F},
    }};
    for (int frame = 0; frame < 4; ++frame) {
        player.playFrame(frame);
        const EarshotResult bell = player.resultOf(0, 0);
        const std::array got{static_cast<float>(player.time()), bell.distance, bell.occlusion,
                             bell.open_dry};
        for (size_t i = 0; i < got.size(); ++i) {
            EXPECT_NEAR(got[i], wanted[frame][i], 1e-6) << "frame " << frame << ", column " << i;
        }
    }
    player.playFrame(4);
    EXPECT_TRUE(player.presentSources().empty());
}

TEST(FrozenRecording, ItsThingsTakeOtherMeshesShapesAndCarriers) {
    scene::Player player(scene::loadScene(revisedScene), {1, true, {}, true});
    player.playFrame(0);
    EXPECT_FLOAT_EQ(player.resultOf(0, 0).occlusion, 0.125F);
    player.playFrame(1);
    EXPECT_FLOAT_EQ(player.resultOf(0, 0).occlusion, 0.5F); // two sheets of cloth
    earshot::Volume volume;
    scene::check(earshot_world_get_volume(player.world(), &volume));
    EXPECT_TRUE(isNear(volume.max, {9, 4, 3}));
    EnvironmentDef room;
    scene::check(earshot_environment_get(player.world(), player.environments()[0], &room));
    EXPECT_TRUE(isNear(room.shape->max, {7, 2, 1}));
    SourceDef source;
    scene::check(earshot_source_get(player.world(), player.sources()[0], &source));
    EXPECT_TRUE(isNear(source.anchor_pose.position, {0, 5, 0}));
    player.playFrame(2);
    EXPECT_FLOAT_EQ(player.resultOf(0, 0).distance, 1);
}

} // namespace
} // namespace earshot::test
