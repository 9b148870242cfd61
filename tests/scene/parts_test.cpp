// Choosing nodes of a mesh file, and matching its materials by pattern.
#include "scene/pattern.h"
#include "scene/player.h"
#include "scene/scene_file.h"
#include "scene/support.h"

namespace earshot::test {
namespace {

using namespace scene;

TEST(Pattern, AStarIsAnyTextAndNothingElseIsSpecial) {
    for (const char* pattern : {"*", "a.b[1]ab", "a*", "*ab", "a*b*ab", "**.*", "a.b[1]ab*"}) {
        EXPECT_TRUE(fitsPattern("a.b[1]ab", pattern)) << pattern;
    }
    for (const char* pattern : {"", "a", "b*", "*a", "a?b*", "*ab*ab", "a.b[1]a*ab"}) {
        EXPECT_FALSE(fitsPattern("a.b[1]ab", pattern)) << pattern;
    }
}

// Each mesh node is a triangle in the plane x = 0 of its node: 2 m along Z, and 3 m up.
class MeshParts : public testing::Test {
protected:
    MeshParts() {
        folder.write("m.gltf", R"({"asset": {"version": "2.0"},
          "buffers": [{"byteLength": 36, "uri": "data:application/octet-stream;base64,)"
                               R"(AAAAAAAAAAAAAAAAAAAAAAAAAAAAAABAAAAAAAAAQEAAAAAA"}],
          "bufferViews": [{"buffer": 0, "byteLength": 36}],
          "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
          "materials": [{"name": "Oak_01"}],
          "meshes": [{"name": "Leaf",
                      "primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
          "nodes": [{"name": "Hall", "children": [1, 2], "translation": [1, -1, 0]},
                    {"name": "Door", "mesh": 0, "translation": [1, 0, -0.5]},
                    {"name": "UCX_Door", "mesh": 0, "translation": [0, 0, 50]},
                    {"name": "Shed", "children": [4, 5], "translation": [0, 20, 0]},
                    {"name": "Door", "mesh": 0}, {"mesh": 0}]})");
    }

    Player play(const std::string& objectKeys, const std::string& sceneKeys = "") {
        const std::string text =
            sceneWith(R"("position": [4, 0, 0], "occlusion": {"mode": "single_ray"})",
                      R"("objects": [{"mesh": "m.gltf", )" + objectKeys + "}], " + sceneKeys);
        warnings.clear();
        return Player(parseScene(text, folder.path("s.json")),
                      {1, true, [this](const std::string& message) { warnings += message; }});
    }

    // The node of each triangle, after its parent.
    std::string nodesOf(const std::string& objectKeys) {
        const Player player = play(objectKeys);
        const Mesh& mesh = *player.meshOf(0);
        std::string names;
        for (const uint32_t index : mesh.faceNodes) {
            const MeshNode& node = mesh.nodes->at(index);
            names += mesh.nodes->at(node.parent).name + "/" + node.name + " ";
        }
        return names;
    }

    static float occlusionAt(Player& player, double time) {
        player.seek(time);
        std::vector<EarshotResult> results;
        player.getResults(0, results);
        return results.at(0).occlusion;
    }

    float occlusionWith(const std::string& materials) {
        Player player = play("", R"("materials": {)" + materials + "}");
        return occlusionAt(player, 0);
    }

    Folder folder;
    std::string warnings;
};

TEST_F(MeshParts, AreChosenByNamePatternOrPath) {
    EXPECT_EQ(nodesOf(""), "Hall/Door Shed/Door Shed/Leaf ");
    EXPECT_EQ(nodesOf(R"("nodes": ["door"])"), "Hall/Door Shed/Door ");
    EXPECT_EQ(nodesOf(R"("nodes": ["Shed"])"), "Shed/Door Shed/Leaf ");
    EXPECT_EQ(nodesOf(R"("nodes": ["s*/Door", "Le*"])"), "Shed/Door Shed/Leaf ");
    EXPECT_EQ(nodesOf(R"("exclude_nodes": ["Hall/Door"])"), "Shed/Door Shed/Leaf ");
    EXPECT_EQ(nodesOf(R"("nodes": ["Door"], "exclude_nodes": ["Shed"])"), "Hall/Door ");
}

TEST_F(MeshParts, AreLeftOutWithWhatTheyHangFrom) {
    EXPECT_EQ(nodesOf(R"("nodes": ["door"], "exclude_nodes": ["hall"])"), "Shed/Door ");
}

TEST_F(MeshParts, IncludeAHullOnlyWhenNothingElseCanBeMeant) {
    EXPECT_EQ(nodesOf(R"("nodes": ["*Door"])"), "Hall/Door Shed/Door ");
    EXPECT_TRUE(contains(warnings, R"(m.gltf: skipped collision hulls: "UCX_Door")"));
    EXPECT_EQ(nodesOf(R"("nodes": ["UCX_*"])"), "Hall/UCX_Door ");
    play(R"("exclude_nodes": ["UCX_*"], "obstruction": 1)");
    EXPECT_EQ(warnings, "");
}

TEST_F(MeshParts, NameWhatMatchesNothing) {
    const std::string error = errorOf([&] { play(R"("nodes": ["Dor"])"); });
    EXPECT_TRUE(contains(error, R"(no node matches "Dor" in "nodes")"));
    EXPECT_TRUE(contains(error, R"("Door")"));
    play(R"("exclude_nodes": ["Tree*"])", R"("materials": {"m": {"match": ["pine*"]}})");
    EXPECT_TRUE(contains(warnings, R"(no node matches "Tree*" in "exclude_nodes")"));
    EXPECT_TRUE(contains(warnings, R"(materials.m.match: no mesh has a material that matches)"));
    EXPECT_TRUE(contains(errorOf([&] { play(R"("exclude_nodes": ["*"])"); }), "no triangles"));
    EXPECT_TRUE(contains(errorOf([&] { play(R"("nodes": ["Door"], "pivot": "node")"); }),
                         R"(choose one, not "Door", "Door")"));
}

TEST_F(MeshParts, ADoorSwingsAboutItsNodesOrigin) {
    Player player = play(R"("nodes": ["Hall/Door"], "pivot": "node", "scale": 0.5, "keyframes": [
        {"time": 0, "rotation": [0, 0, 0]}, {"time": 1, "rotation": [0, 90, 0]}])");
    EXPECT_EQ(occlusionAt(player, 0), 1);
    EXPECT_EQ(occlusionAt(player, 1), 0);
    EarshotObjectDef def;
    earshot_object_def_init(&def, sizeof def);
    ASSERT_EQ(earshot_object_get(player.world(), player.objects()[0], &def), EARSHOT_OK);
    EXPECT_TRUE(isNear(def.pose.position, {1, -0.5, -0.25}));
}

TEST_F(MeshParts, AMaterialIsFoundByNameThenByListThenByPattern) {
    const std::string patterns = R"("a": {"match": ["oak*"], "obstruction": 0.125},
                                    "b": {"match": ["*"], "obstruction": 0.25},)";
    const std::string listed = R"("c": {"match": ["OAK_01"], "obstruction": 0.5},)";
    EXPECT_EQ(occlusionWith(patterns), 0.125F);
    EXPECT_EQ(occlusionWith(patterns + listed), 0.5F);
    EXPECT_EQ(occlusionWith(patterns + listed + R"("oak_01": {"obstruction": 0.75})"), 0.75F);
}

TEST_F(MeshParts, AStarInAMaterialsOwnNameIsNoPattern) {
    EXPECT_EQ(occlusionWith(R"("Oak*": {"obstruction": 0.25})"), 1);
}

TEST_F(MeshParts, AFarWallStaysInPlaceAndCarriesProbes) {
    folder.write("far.obj", "v 5400000.1 -9 -9\nv 5400000.1 9 -9\nv 5400000.1 0 9\nf 1 2 3");
    // Only the second probe is behind the wall.
    Player player(parseScene(R"({"objects": [{"name": "wall", "mesh": "far.obj"}],
        "listeners": [{"position": [5399998, 0, 0]}],
        "sources": [{"position": [5400002, 0, 0], "occlusion": {"mode": "probes", "anchor": "wall",
                     "probes": [[5400000.02, 0, 0], [5400000.18, 0, 0]]}}]})",
                             folder.path("s.json")));
    EXPECT_EQ(occlusionAt(player, 0), 0.5F);
}

TEST_F(MeshParts, TheFrozenScenePlays) {
    Player player(loadScene(partsScene),
                  {1, true, [](const std::string& warning) { ADD_FAILURE() << warning; }});
    EXPECT_EQ(occlusionAt(player, 0), 0.25F + 0.25F);
    EXPECT_EQ(occlusionAt(player, 1), 0.25F);
}

} // namespace
} // namespace earshot::test
