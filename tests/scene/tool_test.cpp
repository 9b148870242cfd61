// The built tool, as a POSIX shell runs it.
#ifndef _WIN32
#include "scene/json.h"
#include "scene/shell.h"

#include <algorithm>

namespace earshot::test {
namespace {

class Tool : public testing::Test, protected Shell {
protected:
    Tool() {
        folder.write("s.json", sceneWith(R"("name": "=1+\"2\"", "position": [0, 0, -3])",
                                         R"("duration": 1, "rate": 4)"));
        folder.write("long.json", sceneWith("", R"("duration": 86400)"));
    }

    ptrdiff_t lines() const { return std::count(out.begin(), out.end(), '\n'); }
};

TEST_F(Tool, PrintsALineOfJsonForEachChosenFrame) {
    ASSERT_EQ(run("$earshot simulate s.json"), 0) << err;
    EXPECT_EQ(lines(), 5);
    ASSERT_EQ(run("$earshot simulate s.json --format jsonl --every 3"), 0);
    ASSERT_EQ(lines(), 2);
    const scene::JsonDocument document(out.substr(out.find('\n')), "line");
    const scene::JsonNode line = document.root();
    EXPECT_EQ(line["time"].number({0, 9}), 0.75);
    EXPECT_EQ(line["source"].text(), "=1+\"2\"");
    EXPECT_NEAR(line["distance_gain"].number({0, 9}), 1.0 / 3, 1e-7);
    EXPECT_EQ(line["direction"].numbers(3, {-1, 1}), (std::vector<double>{0, 0, -1}));
    EXPECT_EQ(line["path"]["status"].text(), "off");
    EXPECT_EQ(err, "");
}

TEST_F(Tool, KeepsANameInCsvFromBeingAFormula) {
    ASSERT_EQ(run("$earshot simulate s.json -o r.CSV --stats"), 0);
    const std::string csv = folder.read("r.CSV");
    EXPECT_TRUE(contains(csv, "\n0.25,listener0,\"'=1+\"\"2\"\"\",0,0,-3,3,"));
    const std::string header = csv.substr(0, csv.find('\n'));
    EXPECT_EQ(std::count(csv.begin(), csv.end(), ','),
              6 * std::count(header.begin(), header.end(), ','));
    EXPECT_TRUE(contains(err, "5 updates"));
}

TEST_F(Tool, PrintsATableInDecibels) {
    ASSERT_EQ(run("$earshot simulate s.json --format table"), 0);
    EXPECT_TRUE(contains(out, "3.00  0.00  0.00         -9.5"));
}

TEST_F(Tool, WarnsOfSurfaceTypesThatStopNoSound) {
    folder.write("t.xml", "<SurfaceType name='tin' sound_obstruction='1'/>");
    folder.write("t.json", sceneWith("", R"("surface_types": "t.xml")"));
    ASSERT_EQ(run("$earshot simulate t.json"), 0);
    EXPECT_TRUE(contains(err, "t.xml: no SurfaceType has a Physics element with a sound_obs"));
}

TEST_F(Tool, TakesAMeshsUnitsAsASceneDoes) {
    folder.write("m.obj", "v 0 0 0\nv 200 0 0\nv 0 0 300\nf 1 2 3");
    ASSERT_EQ(run("$earshot info m.obj --units 0.05"), 0) << err;
    EXPECT_TRUE(contains(out, "10 x 0 x 15 m"));
    ASSERT_EQ(run("$earshot info m.obj --units CM"), 0) << err;
    EXPECT_TRUE(contains(out, "2 x 0 x 3 m"));
    for (const std::string wrong : {"0", "0,05", "1e7", "nan", "yards"}) {
        EXPECT_EQ(run("$earshot info m.obj --units " + wrong), 2);
        EXPECT_TRUE(contains(err, "or metres per unit from 1e-06 to 1000000, not \"" + wrong));
    }
}

TEST_F(Tool, DescribesAMesh) {
    folder.write("m.obj", "v 0 0 0\nv 200 0 0\nv 0 0 300\nusemtl a\"b\nf 1 2 3");
    ASSERT_EQ(run("$earshot info m.obj --units cm --up-axis z --format json"), 0) << err;
    EXPECT_EQ(
        out,
        R"({"triangles": 1, "area": 3, "bounds": {"min": [0, 0, 0], "max": [2, 3, 0]}, "materials": ["a\"b"]})"
        "\n");
}

TEST_F(Tool, ExplainsItself) {
    EXPECT_EQ(run("$earshot --version && $earshot --help && $earshot info --help"), 0);
    EXPECT_TRUE(contains(out, "earshot 1."));
    EXPECT_TRUE(contains(out, "Examples:\n  earshot info"));
    EXPECT_EQ(run("$earshot"), 2);
    EXPECT_TRUE(contains(err, "simulate"));
}

TEST_F(Tool, NamesAWrongArgument) {
    const std::pair<std::string, const char*> cases[] = {
        {"simulte s.json", R"(did you mean "simulate"?)"},
        {"simulate", "SCENE is required"},
        {"simulate s.json --evry 2", R"(did you mean "--every"?)"},
        {"simulate s.json --every 0", "--every: must be a whole number from 1"},
        {"simulate s.json --threads nan", "--threads: must be a whole number from 1 to 64"},
        {"simulate s.json --format json", R"(did you mean "jsonl"?)"},
    };
    for (const auto& [arguments, message] : cases) {
        EXPECT_EQ(run("$earshot " + arguments), 2) << arguments;
        EXPECT_TRUE(contains(err, message));
    }
    EXPECT_EQ(run("$earshot simulate gone.json"), 1);
    EXPECT_EQ(err, "earshot: gone.json: cannot be read: No such file or directory\n");
    EXPECT_EQ(run("$earshot simulate s.json -o ./s.json"), 1);
    EXPECT_TRUE(contains(err, "would replace one of the scene's own files"));
}

TEST_F(Tool, AFailedWriteHarmsNoOldFile) {
    folder.write("r.csv", "old");
    const auto before = folder.names();
    EXPECT_EQ(run("ulimit -f 8; $earshot simulate long.json -o r.csv"), 1);
    EXPECT_TRUE(contains(err, "r.csv: cannot be written: File too large"));
    EXPECT_EQ(folder.read("r.csv"), "old");
    EXPECT_EQ(folder.names(), before);
    EXPECT_EQ(run("$earshot simulate s.json >/dev/full"), 1);
    EXPECT_TRUE(contains(err, "No space left"));
}

TEST_F(Tool, BeingStoppedLeavesNoFile) {
    const auto before = folder.names();
    EXPECT_EQ(run("$earshot simulate long.json -o r.csv & job=$!\n"
                  "until [ -s .earshot-* ] || ! kill -0 $job; do sleep 0.01; done\n"
                  "kill $job; wait $job"),
              128 + SIGTERM);
    EXPECT_EQ(folder.names(), before);
}

TEST_F(Tool, RendersTheSameFileEveryTimeAndWarnsOfClipping) {
    folder.write("loud.json", sceneWith(R"("sound": "tone", "gain": 8)", R"("duration": 0.25)"));
    ASSERT_EQ(run("$earshot render loud.json -o a.wav --channels mono"), 0) << err;
    EXPECT_TRUE(contains(err, "a.wav: the peak is 2."));
    ASSERT_EQ(run("$earshot render loud.json -o b.WAV --channels mono && cmp a.wav b.WAV"), 0);
    EXPECT_NEAR(static_cast<double>(folder.read("a.wav").size()), 4 * 12000, 100);
    ASSERT_EQ(run("$earshot render loud.json -o a.flac --channels binaural --gain -12"), 0);
    EXPECT_EQ(err, "");
}

TEST_F(Tool, RendersDistanceAloneInBypass) {
    const std::string source = R"("sound": "noise", "position": [0, 0, -3], "pathing": true)";
    folder.write("open.json", sceneWith(source, R"("settings": {"air_absorption": false})"));
    folder.write(
        "shut.json",
        sceneWith(source, R"("objects": [{"box": {"min": [-1, -1, -2], "max": [1, 1, -1]}}])"));
    EXPECT_EQ(run("$earshot render open.json -o a.wav --duration 0.1 --stem dry &&"
                  "$earshot render shut.json -o b.wav --duration 0.1 --bypass && cmp a.wav b.wav"),
              0)
        << err;
}

TEST_F(Tool, SaysWhoHearsARecordingAndWhatItLacks) {
    writeRespawn(folder);
    ASSERT_EQ(run("$earshot plot respawn.json -o a.svg --show time"), 0) << err;
    EXPECT_TRUE(contains(folder.read("a.svg"), "heard by first and then by others<"));
    ASSERT_EQ(run("$earshot plot respawn.json -o a.svg --show time --listener second"), 0);
    EXPECT_TRUE(contains(folder.read("a.svg"), "heard by second<"));

    const std::string map = "$earshot map respawn.json -o a.png --size 64 --source late --time ";
    ASSERT_EQ(run(map + "0.5"), 0) << err;
    EXPECT_TRUE(contains(err, R"(the game had no source "late" at 0.5 s)"));
    ASSERT_EQ(run(map + "1"), 0);
    EXPECT_EQ(err, "");

    EXPECT_EQ(run("$earshot info respawn.json --nodes"), 1);
    EXPECT_TRUE(contains(err, "are for a mesh file"));
}

TEST_F(Tool, LeavesNoRenderWhenASoundIsMissingOrTheDiskFills) {
    folder.write("lost.json", sceneWith(R"("sound": "gone.ogg")", R"("duration": 1)"));
    const std::vector<std::string> before = folder.names();
    EXPECT_EQ(run("$earshot render lost.json -o a.wav"), 1);
    EXPECT_TRUE(contains(err, "lost.json: sources[0].sound: gone.ogg: there is no such file"));
    for (const std::string name : {"a.wav", "a.flac", "a.ogg"}) {
        EXPECT_EQ(run("ulimit -f 16; $earshot render s.json --sound noise -o " + name), 1);
        EXPECT_TRUE(contains(err, name + ": cannot be written: File too large"));
    }
    EXPECT_EQ(folder.names(), before);
}

} // namespace
} // namespace earshot::test
#endif
