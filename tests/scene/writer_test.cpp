#include "scene/output_file.h"
#include "scene/scene_file.h"
#include "scene/support.h"

#include <filesystem>

namespace earshot::test {
namespace {

using namespace scene;

constexpr const char* annotated = R"(// The cellar.
{
  "version": 1,
  "rate": 60, // as the game's
  "materials": {"oak": {"extras": null}, "extras": 1},
  "listeners": [],
  "sources": [
    /* first */
    {"name": "drip"},
    // Too loud?
    {
      "gain": 0.1,
      "name": "boiler",
      "cone": {"extras": {"id": 12345678901234567890123, "b": 1.50 /* inside */}},
      "keyframes": [
        {"time": 1, "extras": [true]} // lit
      ]
    }
  ]
}
// The end.
)";

TEST(SceneWriter, KeepsCommentsExtrasOrderAndGivenDefaults) {
    EXPECT_EQ(formatScene(parseScene(annotated, "")), annotated);
}

TEST(SceneWriter, NotesFollowTheirOwnerThroughEdits) {
    Scene scene = parseScene(annotated, "");
    scene.sources.erase(scene.sources.begin());
    scene.sources[0].pathing = true;
    const std::string text = formatScene(scene);
    EXPECT_TRUE(contains(text, "[\n    // Too loud?\n    {\n      \"gain\""));
    EXPECT_TRUE(contains(text, R"("pathing": true)"));
    EXPECT_FALSE(contains(text, "first"));
}

TEST(SceneWriter, RewritesPathsForAnotherFolder) {
    const Folder folder;
    Scene scene = loadScene(folder.write(
        "a/s.json", sceneWith(R"("sound": "tone"}, {"sound": "sfx\\hum.wav")",
                              R"("objects": [{"mesh": "m.obj"}, {"mesh": "/level/m.obj"}])")));
    saveScene(scene, folder.path("s.json"));
    scene = loadScene(folder.path("s.json"));
    EXPECT_EQ(scene.objects.at(0).mesh, "a/m.obj");
    EXPECT_EQ(scene.objects.at(1).mesh, "/level/m.obj");
    EXPECT_EQ(scene.sources.at(0).sound, "tone");
    EXPECT_EQ(scene.sources.at(1).sound, "a/sfx/hum.wav");
}

TEST(SceneWriter, AWrongSceneDoesNotReplaceAGoodFile) {
    const Folder folder;
    Scene scene = loadScene(folder.write("s.json", annotated));
    scene.sources[0].gain = -1;
    EXPECT_TRUE(contains(errorOf([&] { saveScene(scene, scene.path); }), "sources[0].gain"));
    EXPECT_EQ(folder.read("s.json"), annotated);
}

TEST(OutputFile, ReplacesTheOldFileOnlyWhenCommitted) {
    const Folder folder;
    const std::string path = folder.write("out", "old");
    OutputFile(path).write("abandoned");
    EXPECT_EQ(folder.names(), std::vector<std::string>{"out"});
    OutputFile file(path);
    file.write("new");
    EXPECT_EQ(folder.read("out"), "old");
    file.commit();
    EXPECT_EQ(folder.read("out"), "new");
    EXPECT_EQ(folder.names(), std::vector<std::string>{"out"});
}

TEST(OutputFile, KeepsLinksAndPermissions) {
    namespace fs = std::filesystem;
    const Folder folder;
    const auto ownerOnly = fs::perms::owner_read | fs::perms::owner_write;
    fs::permissions(folder.write("real", "old"), ownerOnly);
    fs::create_symlink("real", folder.path("link"));
    OutputFile file(folder.path("link"));
    file.write("new");
    file.commit();
    EXPECT_EQ(folder.read("real"), "new");
    EXPECT_EQ(fs::status(folder.path("real")).permissions(), ownerOnly);
}

TEST(OutputFile, RefusesAWrongPathAtOnce) {
    const Folder folder;
    EXPECT_TRUE(contains(errorOf([&] { OutputFile(folder.path("no/out")).commit(); }),
                         "no/out: cannot be written: No such file"));
    EXPECT_TRUE(contains(errorOf([&] { OutputFile(folder.path("")).commit(); }), "Is a directory"));
}

} // namespace
} // namespace earshot::test
