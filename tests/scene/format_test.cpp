// The reader, the writer, the schema, the manual and the frozen scenes all agree on the keys.
#include "scene/files.h"
#include "scene/format.h"
#include "scene/json.h"
#include "scene/player.h"
#include "scene/scene_file.h"
#include "scene/support.h"

#include <cmath>
#include <map>
#include <set>

namespace earshot::test {
namespace {

using namespace scene;
using KeySets = std::map<std::string, std::set<std::string>>;

std::string textOf(const std::string& path) { return readFile(path, SIZE_MAX); }

KeySets readersKeys() {
    using namespace format;
    const std::map<std::string, Words> sections{{"scene", sceneKeys},
                                                {"settings", settingsKeys},
                                                {"material", materialKeys},
                                                {"object", objectKeys},
                                                {"volume", volumeKeys},
                                                {"environment", environmentKeys},
                                                {"listener", listenerKeys},
                                                {"camera", cameraKeys},
                                                {"source", sourceKeys},
                                                {"attenuation", attenuationKeys},
                                                {"cone", coneKeys},
                                                {"occlusion", occlusionKeys},
                                                {"area", areaKeys},
                                                {"box", boxKeys},
                                                {"sphere", sphereKeys},
                                                {"polygon", polygonKeys},
                                                {"object_keyframe", objectKeyframeKeys},
                                                {"source_keyframe", sourceKeyframeKeys},
                                                {"listener_keyframe", listenerKeyframeKeys}};
    KeySets sets;
    for (const auto& [name, keys] : sections) {
        for (const std::string_view key : keys) {
            sets[name].emplace(key);
        }
    }
    return sets;
}

class SceneFormat : public testing::Test {
protected:
    // Adds the keys of `value`, and of everything in it, under their definitions' names.
    void gatherKeys(JsonNode value, JsonNode rule, std::string section, KeySets& used) const {
        if (const JsonNode reference = rule["$ref"]) {
            section = reference.text().substr(reference.text().rfind('/') + 1);
            rule = schema.root()["$defs"][section];
        }
        for (const JsonNode item : value.isList() ? value.items() : std::vector<JsonNode>()) {
            gatherKeys(item, rule["items"], "", used);
        }
        if (value.isObject() && section != "extras") {
            for (const auto& [key, child] : value.members()) {
                if (!section.empty() && key != "extras") {
                    used[section].insert(key);
                }
                const JsonNode own = rule["properties"][key];
                gatherKeys(child, own ? own : rule["additionalProperties"], "", used);
            }
        }
    }

    const JsonDocument schema{textOf(EARSHOT_SOURCE_DIR "/docs/scene.schema.json"), "schema"};
};

// Each value by its place, but for `extras`.
void flatten(const JsonDocument& document, JsonNode node, const std::string& place,
             std::map<std::string, std::string>& values) {
    if (node.isObject()) {
        for (const auto& [key, child] : node.members()) {
            if (key != "extras") {
                flatten(document, child, std::string(place).append("/").append(key), values);
            }
        }
    } else if (node.isList()) {
        size_t index = 0;
        for (const JsonNode item : node.items()) {
            flatten(document, item, place + "/" + std::to_string(index++), values);
        }
    } else {
        values[place] = document.text(node.extent());
    }
}

std::map<std::string, std::string> valuesIn(const std::string& text) {
    const JsonDocument document(text, "");
    std::map<std::string, std::string> values;
    flatten(document, document.root(), "", values);
    return values;
}

TEST_F(SceneFormat, TheSchemaHasExactlyTheReadersKeys) {
    auto sections = schema.root()["$defs"].members();
    sections.emplace_back("scene", schema.root());
    KeySets described;
    for (const auto& [name, rule] : sections) {
        for (const auto& [key, ignored] : rule["properties"].members()) {
            described[name].insert(key);
        }
        if (rule["properties"]) {
            EXPECT_EQ(described[name].erase("extras"), 1U) << name;
            EXPECT_FALSE(rule["additionalProperties"].boolean()) << name;
        }
    }
    EXPECT_EQ(described, readersKeys());
}

TEST_F(SceneFormat, TheManualNamesEveryKey) {
    const std::string manual = textOf(EARSHOT_SOURCE_DIR "/docs/scene-file.md");
    for (const auto& [section, keys] : readersKeys()) {
        for (const std::string& key : keys) {
            EXPECT_NE(manual.find("`" + key + "`"), std::string::npos) << key;
        }
    }
}

TEST_F(SceneFormat, TheFrozenScenesUseEveryKey) {
    KeySets used;
    for (const std::string& path :
         {everyKeyScene, laterKeysScene, reflectionsScene, partsScene, recordedScene}) {
        const JsonDocument frozen(textOf(path), path);
        gatherKeys(frozen.root(), schema.root(), "scene", used);
    }
    EXPECT_EQ(used, readersKeys());
}

TEST_F(SceneFormat, EveryValueSurvivesReadingAndWriting) {
    for (const std::string& path :
         {everyKeyScene, laterKeysScene, reflectionsScene, partsScene, recordedScene}) {
        EXPECT_EQ(valuesIn(formatScene(loadScene(path))), valuesIn(textOf(path)));
    }
}

TEST_F(SceneFormat, TheFrozenScenePlays) {
    Player player(loadScene(everyKeyScene),
                  {1, true, [](const std::string& warning) { ADD_FAILURE() << warning; }});
    std::vector<EarshotResult> heard;
    for (int frame = 0; frame <= 10; ++frame) {
        player.advanceTo(frame / 20.0);
    }
    player.getResults(player.listenerIndex("sentry"), heard);
    ASSERT_EQ(heard.size(), 6U);
    const EarshotResult& bell = heard[player.sourceIndex("bell")];
    EXPECT_NEAR(bell.distance_gain, 1 - 0.5 * (4 - 2) / (10 - 2), 1e-6);
    EXPECT_NEAR(bell.occlusion, 0.25 + 0.125, 1e-6);
    // It faces 40 degrees off the listener, a sixth of the way from its inner cone to its outer.
    EXPECT_NEAR(bell.open_dry, 0.5 * 0.875 * (1 - 0.75 / 6), 1e-5);
    EXPECT_TRUE(isNear(heard[player.sourceIndex("crier")].position, {0.25, 1, -5}));
    EXPECT_NEAR(heard[player.sourceIndex("rain")].distance_gain, 1 - std::sqrt(10) / 8, 1e-6);
    EXPECT_NEAR(heard[player.sourceIndex("hive")].distance_gain, 1 - 3.0 / 5, 1e-6);
}

} // namespace
} // namespace earshot::test
