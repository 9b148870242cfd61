#include "scene/player.h"
#include "scene/scene_file.h"
#include "scene/support.h"

namespace earshot::test {
namespace {

using namespace scene;

// A source 4 m from the listener, and a sheet between them whose faces name `Felt`.
class ScenePlayer : public testing::Test {
protected:
    ScenePlayer() {
        folder.write("Wände/Sheet.obj", "v 2 -9 -9\nv 2 9 -9\nv 2 0 9\nusemtl Felt\nf 1 2 3");
    }

    Scene sceneOf(const std::string& objectKeys, const std::string& sceneKeys = "") const {
        return parseScene(sceneWith(R"("position": [4, 0, 0], "occlusion": {"mode": "single_ray"})",
                                    R"("objects": [{"mesh": "WÄNDE\\sheet.OBJ", )" + objectKeys +
                                        "}], " + sceneKeys),
                          folder.path("s.json"));
    }

    PlayerOptions options() {
        return {1, true, [this](const std::string& message) { warnings += message; }};
    }

    static float occlusionIn(const Player& player) {
        std::vector<EarshotResult> results;
        player.getResults(0, results);
        return results.at(0).occlusion;
    }

    float occlusionOf(const Scene& scene) {
        Player player(scene, options());
        player.advanceTo(0);
        return occlusionIn(player);
    }

    Folder folder;
    std::string warnings;
};

TEST_F(ScenePlayer, MatchesMaterialsInAnyCaseWhereOnlyOneFits) {
    EXPECT_EQ(occlusionOf(sceneOf("", R"("materials": {"FELT": {"obstruction": 0.25}})")), 0.25F);
    EXPECT_EQ(
        occlusionOf(sceneOf("", R"("materials": {"FELT": {}, "Felt": {"obstruction": 0.5}})")),
        0.5F);
    EXPECT_EQ(warnings, "");
    const std::string twins =
        R"("materials": {"FELT": {"obstruction": 0}, "felt": {"obstruction": 0}})";
    EXPECT_EQ(occlusionOf(sceneOf("", twins)), 1);
    EXPECT_TRUE(
        contains(warnings, R"(are opaque where the scene does not define their material: "Felt")"));
    EXPECT_TRUE(contains(errorOf([&] { occlusionOf(sceneOf(R"("material": "Felt")", twins)); }),
                         "could be any of"));
}

TEST_F(ScenePlayer, MatchesAccentsHoweverTheyAreComposed) {
    Scene scene = sceneOf(R"("material": "Tu\u0308r дверь")",
                          R"("materials": {"T\u00DCR ДВЕРЬ": {"obstruction": 0.25}})");
    scene.objects[0].mesh = "Wa\u0308nde/Sheet.obj";
    EXPECT_EQ(occlusionOf(scene), 0.25F);
}

TEST_F(ScenePlayer, BuiltInMaterialsServeOnlyWhereTheSceneNamesThem) {
    const float glass = occlusionOf(sceneOf(R"("material": "Glass")"));
    EXPECT_GT(glass, 0);
    EXPECT_LT(glass, 1);
    EXPECT_EQ(occlusionOf(sceneOf("", R"("materials": {"Felt": {"preset": "glass"}})")), glass);
    EXPECT_EQ(occlusionOf(
                  sceneOf("", R"("materials": {"Felt": {"preset": "glass", "obstruction": 0.5}})")),
              0.5F);
    folder.write("Wände/Sheet.obj", "v 2 -9 -9\nv 2 9 -9\nv 2 0 9\nusemtl glass\nf 1 2 3");
    EXPECT_EQ(occlusionOf(sceneOf("")), 1);
}

TEST_F(ScenePlayer, NamesWhatItCannotFind) {
    Scene scene = sceneOf(R"("name": "sheet", "material": "concreet")");
    const auto refusal = [&] { return errorOf([&] { occlusionOf(scene); }); };
    EXPECT_TRUE(contains(
        refusal(),
        R"(s.json: objects[0].material: unknown material "concreet"; did you mean "concrete"?)"));
    scene.objects[0].material.clear();
    scene.sources[0].occlusion.ignore = {"shet"};
    EXPECT_TRUE(contains(refusal(), R"(sources[0]: occlusion.ignore: no object is named "shet")"));
    scene.objects[0].mesh = "gone.glb";
    EXPECT_TRUE(contains(refusal(), "gone.glb: cannot be read: No such file"));
}

TEST_F(ScenePlayer, ScrubbingSettlesAtOnce) {
    Player player(sceneOf(R"("keyframes": [{"time": 1, "enabled": false}])",
                          R"("settings": {"smoothing_time": 10})"));
    player.advanceTo(0);
    player.advanceTo(1);
    EXPECT_GT(occlusionIn(player), 0.8);
    player.seek(2);
    EXPECT_EQ(occlusionIn(player), 0);
    player.advanceTo(0.5);
    EXPECT_EQ(occlusionIn(player), 1);
}

TEST_F(ScenePlayer, TakesEditsAndSurvivesWrongOnes) {
    Player player(sceneOf("", R"("settings": {"smoothing_time": 0})"), options());
    const auto apply = [&](const Scene& edited) {
        player.setScene(edited);
        player.update(0.1);
        return occlusionIn(player);
    };
    const uint64_t id = player.sources()[0].id;
    Scene scene = player.scene();
    warnings.clear();
    scene.sources[0].position.x = 1;
    EXPECT_EQ(apply(scene), 0);
    EXPECT_EQ(warnings, "") << "the mesh was read again";

    scene.sources[0].position.x = 4;
    scene.materials.emplace_back().name = "felt";
    scene.materials[0].obstruction = 0.25F;
    EXPECT_EQ(apply(scene), 0.25F);

    scene.materials[0].obstruction = 0.75F;
    scene.sources[0].occlusion.anchor = "nothing";
    EXPECT_TRUE(contains(errorOf([&] { apply(scene); }), "occlusion.anchor"));
    player.update(0.1);
    EXPECT_EQ(occlusionIn(player), 0.25F);
    EXPECT_EQ(player.sources()[0].id, id);
}

} // namespace
} // namespace earshot::test
