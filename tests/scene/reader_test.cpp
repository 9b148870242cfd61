#include "scene/scene_file.h"
#include "scene/support.h"
#include "scene/surface_types.h"
#include "scene/text.h"

namespace earshot::test {
namespace {

using namespace scene;
using namespace std::string_literals;

std::string refusal(const std::string& text) {
    return errorOf([&] { parseScene(text, "s.json"); });
}

std::string asUtf16(std::u16string_view text, bool bigEndian) {
    std::string bytes;
    for (const char16_t unit : text) {
        bytes += static_cast<char>(bigEndian ? unit >> 8 : unit & 255);
        bytes += static_cast<char>(bigEndian ? unit & 255 : unit >> 8);
    }
    return bytes;
}

TEST(SceneReader, FillsInDefaultsAndNames) {
    const Scene scene =
        parseScene(R"({"listeners": [{}], "sources": [{}, {"name": "source0"}]})", "");
    EXPECT_EQ(scene.rate, 60);
    EXPECT_EQ(scene.settings.occlusion_max_distance, 500);
    EXPECT_EQ(scene.settings.smoothing_time, 0.1F);
    EXPECT_EQ(scene.listeners.at(0).name, "listener0");
    EXPECT_EQ(scene.sources.at(0).name, "source0_");
    EXPECT_EQ(scene.sources.at(0).attenuation.maxDistance, 1000);
    EXPECT_TRUE(scene.sources.at(0).loop);
}

TEST(SceneReader, TakesEveryEncoding) {
    const std::u16string wide = u"{\"listeners\": [],\r\n\"sources\": [{\"name\": \"Tür €🔔\"}]}";
    for (const std::string& bytes :
         {"\xEF\xBB\xBF" + sceneWith(R"("name": "Tür €🔔")"), asUtf16(u"\uFEFF" + wide, false),
          asUtf16(u"\uFEFF" + wide, true), asUtf16(wide, false), asUtf16(wide, true)}) {
        EXPECT_EQ(parseScene(bytes, "").sources.at(0).name, "Tür €🔔");
    }
    EXPECT_EQ(parseScene(sceneWith("\"name\": \"T\xFCr \x80\""), "").sources.at(0).name, "Tür €");
    const std::string markedWrongly = "\xEF\xBB\xBF\xEF\xBB\xBF" + sceneWith("\"name\": \"\xFC\"");
    EXPECT_EQ(parseScene(markedWrongly, "").sources.at(0).name, "ü");
    EXPECT_EQ(decodeText("\x81\x8D\x8F\x90\x9D", "").size(), 10U) << "Windows-1252 has no such";
    EXPECT_EQ(decodeText("+/v8 is no UTF-7", ""), "+/v8 is no UTF-7");
    EXPECT_EQ(decodeText("\xFF\xFE\0\0\xFC\0\0\0"s, ""), "ü");
    EXPECT_TRUE(contains(refusal("\xFF\xFE{\0}"s), "s.json: the UTF-16LE text is cut short"));
    EXPECT_TRUE(contains(refusal("\xFF\xFE{\0\0\xDC}\0"s), "text is damaged near byte 6"));
}

TEST(SceneReader, TakesJavasUtf8AsRelease1Did) {
    const std::string name = "Tür \xED\xA0\xBD\xED\xB4\x94"; // a bell, as two surrogates
    const Scene scene = parseScene(sceneWith("\"name\": \"" + name + '"'), "");
    EXPECT_EQ(scene.sources.at(0).name, name);
    EXPECT_TRUE(contains(formatScene(scene), name));
}

TEST(Text, ALongFileIsDecodedWhole) {
    std::u16string wide = u"\uFEFF";
    std::string wanted;
    for (int i = 0; i < 9000; ++i) {
        wide += u"aü€🔔 ";
        wanted += "aü€🔔 ";
    }
    EXPECT_TRUE(decodeText(asUtf16(wide, true), "") == wanted);
}

// Strict JSON has none of these, but release 1.0 read them.
TEST(SceneReader, TakesTheLooseJsonOfRelease1) {
    const Scene scene = parseScene(
        sceneWith("\"position\": [+1.5, -.25, 007], // ends at a lone CR\r\"gain\": 2., "
                  "\"extras\": [\"a\ttab and a\nbreak\", 1.7976931348623157e308, -0.5E-3]"),
        "");
    EXPECT_EQ(scene.sources.at(0).position.x, 1.5);
    EXPECT_EQ(scene.sources.at(0).position.y, -0.25);
    EXPECT_EQ(scene.sources.at(0).position.z, 7);
    EXPECT_EQ(scene.sources.at(0).gain, 2);
    for (const char* wrong : {"1.2.3", "1e", ".5", "1.5x", "--1", "-."}) {
        EXPECT_TRUE(contains(refusal(sceneWith("\"extras\": "s + wrong)), "not valid JSON"));
    }
    EXPECT_TRUE(contains(refusal("[1.5e]"), R"(1:2: not valid JSON at "1.5e]": this is not a)"));
}

TEST(Text, IsFoldedQuotedAndCutByCharacters) {
    EXPECT_EQ(folded("TU\u0308R Straße"), "tür strasse");
    EXPECT_NE(folded("\xFC"), folded("\xFD"));
    EXPECT_EQ(jsonString("ü\"\\\n\x1B\0"s), R"("ü\"\\\n\u001b\u0000")");
    EXPECT_EQ(jsonString("T\xFCr"), "\"Tür\"");
    EXPECT_EQ(jsonString({}), "\"\"");
    EXPECT_EQ(shortened("a€b", 3), "a");
    EXPECT_EQ(shortened("a€b", 4), "a€");
    EXPECT_EQ(placeIn("f", "a\r\nb\r🔔€x", 12), "f:3:3");
}

TEST(SceneReader, TakesCommentsAndTrailingCommasAnywhere) {
    const Scene scene = parseScene(R"(/* a */ {"listeners" /* b */ : [ // c
        ], "sources": [{"name": "http://x /* y */ \" //", "position": [1, 2, 3, /* d */ ],}, // e
        ],} // f)",
                                   "");
    EXPECT_EQ(scene.sources.at(0).name, "http://x /* y */ \" //");
    EXPECT_EQ(scene.sources.at(0).position.z, 3);
}

TEST(SceneReader, GivesTheFileThePlaceAndTheCause) {
    EXPECT_EQ(refusal("{\"listeners\": [],\r\n \"sources\": [{}, {\"cone\": {\"innre\": 9}}]}"),
              R"(s.json:2:37: sources[1].cone.innre: unknown key; did you mean "inner"?)");
    EXPECT_TRUE(
        contains(refusal("{\n\"listeners\": []\n\"sources\": []}"), "s.json:3:1: not valid JSON"));
}

TEST(SceneReader, NamesMistakesInASource) {
    const std::pair<const char*, const char*> cases[] = {
        {R"("gain": "loud")", R"(gain: must be a number, not "loud")"},
        {R"("gain": -)", "gain: must be a number"},
        {R"("gain": -1)", "gain: must be from 0 to 1000000, not -1"},
        {R"("radius": -1)", "radius: must be from 0 to 10000, not -1"},
        {R"("wet_gain": -1)", "wet_gain: must be from 0 to 1000000, not -1"},
        {R"("diffraction_scale": 5)", "diffraction_scale: must be from 0 to 4, not 5"},
        {R"("area": {"sphere": {"center": [0, 0, 0], "radius": 1}, "outdoors": 1})",
         "outdoors: must be true or false"},
        {R"("gain": 1, "gain": 2)", "Duplicate key: 'gain'"},
        {R"("position": [1, 2])", "must be a list of 3 numbers, not a list of 2"},
        {R"("position": [1, 2, 1e300])", "position[2]: must be from"},
        {R"("pathing": 1)", "pathing: must be true or false"},
        {R"("reflections": "yes")", "reflections: must be true or false"},
        {R"("attenuation": {"min_distance": 1e-60})", "min_distance: must be above 0"},
        {R"("attenuation": {"min_distance": 2000})", "max_distance (1000) must be at least"},
        {R"("attenuation": {"model": "curve"})", "the curve model needs"},
        {R"("attenuation": {"points": [[2, 1], [1, 0]]})", "points[1]: distances must rise"},
        {R"("cone": {"outer": 90})", "outer (90) must be at least inner (360)"},
        {R"("occlusion": {"mode": "multiray"})", R"(did you mean "multi_ray"?)"},
        {R"("occlusion": {"layers": [32]})", "layers[0]: must be from 0 to 31"},
        {R"("occlusion": {"max_hits": 1.5})", "must be a whole number"},
        {R"("area": {})", "area: needs exactly one of"},
        {R"("area": {"box": {"min": [0, 0, 1], "max": [1, 1, 0]}})", "max: must be at least min"},
        {R"("keyframes": [{"time": 2}, {"time": 1}])", "keyframes[1].time: keyframes are out of"},
        {R"("keyframes": [{}])", R"(the key "time" is missing)"},
        {R"("keyframes": [{"time": 0, "openness": 1}])", "openness: unknown key"},
        {R"("sound": "sfx\bell.wav")", "for each backslash"},
        {R"("sound": "sfx\gong.wav")", "for each backslash"},
        {R"("name": "a"}, {"name": "a")", R"(another source is already named "a")"},
    };
    for (const auto& [keys, message] : cases) {
        EXPECT_TRUE(contains(refusal(sceneWith(keys)), message));
    }
}

TEST(SceneReader, NamesMistakesInTheScene) {
    EXPECT_TRUE(contains(refusal(" // nothing\n"), "s.json: the file is empty"));
    EXPECT_TRUE(contains(refusal("{\r\n\"é\": NaN, "), R"(2:6: not valid JSON at "NaN")"));
    EXPECT_TRUE(contains(refusal("{"), "not valid JSON at the end of the file"));
    EXPECT_TRUE(contains(refusal("{} /* "), "never closed"));
    EXPECT_TRUE(contains(refusal("[]"), "must be an object"));
    EXPECT_TRUE(contains(refusal(sceneWith("", R"("settings": {"surface_depth": 3})")),
                         "surface_depth: must be from 0 to 2"));
    EXPECT_TRUE(contains(refusal(sceneWith("", R"("settings": {"echo_sources": -1})")),
                         "settings.echo_sources: must be from 0"));
    EXPECT_TRUE(contains(refusal(sceneWith("", R"("settings": {"echo_sources": 1.5})")),
                         "settings.echo_sources: must be a whole number"));
    EXPECT_TRUE(contains(refusal(sceneWith("", R"("materials": {"rock": {"scattering": 1.1}})")),
                         "rock.scattering: must be from 0 to 1"));
    EXPECT_TRUE(contains(refusal(sceneWith("", R"("environments": [{"outdoors": true}])")),
                         "environments[0].outdoors: unknown key"));
    EXPECT_TRUE(contains(refusal(R"({"listners": [], "sources": []})"), R"(mean "listeners"?)"));
    EXPECT_TRUE(contains(refusal(R"({"sources": []})"), R"("listeners" is missing)"));
    EXPECT_TRUE(contains(refusal(R"({"portals": [], "version": 2})"), "reads only version 1"));
    EXPECT_TRUE(contains(refusal(sceneWith("", R"("objects": [{}])")), "needs exactly one of"));
    EXPECT_TRUE(contains(refusal(sceneWith("", R"("objects": [{"mesh": "a.obj", "scale": 0}])")),
                         "objects[0].scale"));
    EXPECT_TRUE(
        contains(refusal(sceneWith("", R"("volume": {"min": [0, 0, 0]})")), R"("max" is missing)"));
}

TEST(SceneReader, HoldsToItsLimits) {
    EXPECT_TRUE(contains(refusal(std::string(100'000, '[')), "nesting is over the limit of 64"));
    EXPECT_TRUE(
        contains(refusal("[" + std::string(4'000'000, ',')), "over the limit of 4000000 values"));
    EXPECT_TRUE(contains(refusal(sceneWith("", R"("duration": 1e9)")), "must be from 0 to 86400"));
    EXPECT_TRUE(contains(refusal(sceneWith("", R"("rate": 0)")), "rate: must be above 0"));
    EXPECT_TRUE(contains(refusal(R"({"listeners": [{},{},{},{},{},{},{},{},{}], "sources": []})"),
                         "listeners: 9 entries are over the limit of 8"));
    EXPECT_TRUE(contains(errorOf([] { loadScene("/dev/zero"); }), "over the limit of 64 MB"));
}

TEST(SurfaceTypes, ReadsHandEditedTables) {
    const auto materials = parseSurfaceTypes(
        asUtf16(u"\uFEFF<?xml version='1.0' encoding='UTF-16'?><SurfaceTypes><!-- wood -->"
                "<SurfaceType name='mat_é'><Physics sound_obstruction=' 0.25f '/></SurfaceType>"
                "<surfacetype Name='mat_air'><Physics friction='1'/></surfacetype></SurfaceTypes>",
                false),
        "t.xml");
    ASSERT_EQ(materials.size(), 2U);
    EXPECT_EQ(materials[0].name, "mat_é");
    EXPECT_EQ(materials[0].obstruction, 0.25F);
    EXPECT_EQ(materials[1].obstruction, 0.0F);
}

TEST(SurfaceTypes, TheLastOfARepeatedNameCounts) {
    const auto materials = parseSurfaceTypes(
        "<T><SurfaceType name='tin'><Physics sound_obstruction='0.1'/></SurfaceType>"
        "<SurfaceType name='net'><Physics sound_obstruction='0.5'/></SurfaceType>"
        "<SurfaceType name=' tin'><Physics sound_obstruction='0.9'/></SurfaceType>"
        "<SurfaceType name='net'/></T>",
        "t.xml", [](const std::string& warning) { ADD_FAILURE() << warning; });
    ASSERT_EQ(materials.size(), 2U);
    EXPECT_EQ(materials[0].obstruction, 0.9F);
    EXPECT_EQ(materials[1].obstruction, 0.0F);
}

TEST(SurfaceTypes, ReadsWindows1252AndCountsColumnsInUtf16) {
    EXPECT_EQ(parseSurfaceTypes("<SurfaceType name='T\xFCr \x80'/>", "").at(0).name, "Tür €");
    const std::string wide = asUtf16(u"\uFEFF<T>\n<ü€/><SurfaceType/></T>", true);
    EXPECT_TRUE(contains(errorOf([&] { parseSurfaceTypes(wide, "t.xml"); }), "t.xml:2:7: "));
}

TEST(SurfaceTypes, NamesMistakes) {
    const auto xmlRefusal = [](const char* xml) {
        return errorOf([&] { parseSurfaceTypes(xml, "t.xml"); });
    };
    EXPECT_TRUE(contains(
        xmlRefusal("<SurfaceType name='m'>\n<Physics sound_obstruction='0,5'/></SurfaceType>"),
        R"(t.xml:2:2: sound_obstruction of "m" must be a number from 0 to 1, not "0,5")"));
    EXPECT_TRUE(contains(xmlRefusal("<SurfaceTypes><Surf"), "not valid XML"));
    EXPECT_TRUE(contains(xmlRefusal("<Materials/>"), "no SurfaceType"));
    EXPECT_TRUE(contains(xmlRefusal("CryXmlB"), "binary XML"));
}

} // namespace
} // namespace earshot::test
