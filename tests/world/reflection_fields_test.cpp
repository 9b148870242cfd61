// `reflections`, `scattering` and `echo_sources` at the API's boundary.
#include <cstddef>

#include "world/helpers.h"

namespace {

testing::AssertionResult wasRefusedFor(Stage& stage, const std::string& field) {
    const std::string error = earshot_last_error();
    return testing::AssertionResult(stage.takeStatus() == EARSHOT_INVALID_ARGUMENT &&
                                    error.find(": " + field) != std::string::npos)
           << error;
}

TEST(ReflectionFields, ComeBackAsTheyWereGiven) {
    Stage stage;
    EXPECT_EQ(stage.settings().echo_sources, 32U);
    stage.change([](EarshotSettings& settings) { settings.echo_sources = 0; });
    EXPECT_EQ(stage.settings().echo_sources, 0U);

    earshot::MaterialDef rock;
    EXPECT_EQ(rock.scattering, 0.3F);
    rock.scattering = 1;
    EXPECT_EQ(stage.def(stage.add(rock)).scattering, 1);

    earshot::SourceDef def = sourceAt({3, 0, 0}, EARSHOT_OCCLUSION_IGNORE);
    def.reflections = 1;
    const EarshotSource source = stage.add(def);
    EXPECT_EQ(stage.def(source).reflections, 1);
    EXPECT_EQ(stage.def(source).pathing, 0);
    stage.run(1);
    EXPECT_EQ(stage.heard(source).reflections, 1);
    EXPECT_EQ(stage.heard(source).path_status, EARSHOT_PATH_DIRECT);

    stage.change(source, [](EarshotSourceDef& now) { now.reflections = 0; });
    stage.run(1);
    EXPECT_EQ(stage.heard(source).reflections, 0);
    EXPECT_EQ(stage.heard(source).path_status, EARSHOT_PATH_OFF);
}

TEST(ReflectionFields, ABadValueIsRefusedAndChangesNothing) {
    Stage stage;
    const EarshotSource source = stage.add(sourceAt({1, 0, 0}));
    for (const std::int32_t bad : {-1, 2}) {
        stage.change(source, [&](EarshotSourceDef& def) {
            def.gain = 0.5F;
            def.reflections = bad;
        });
        EXPECT_TRUE(wasRefusedFor(stage, "reflections"));
    }
    EXPECT_EQ(stage.def(source).gain, 1);

    const EarshotMaterial material = stage.add(earshot::MaterialDef());
    for (const float bad : {NAN, INFINITY, -1.F, 1.01F}) {
        stage.change(material, [&](EarshotMaterialDef& def) {
            def.absorption[0] = 0.5F;
            def.scattering = bad;
        });
        EXPECT_TRUE(wasRefusedFor(stage, "scattering"));
    }
    EXPECT_EQ(stage.def(material).absorption[0], 0.1F);
    EXPECT_EQ(stage.def(material).scattering, 0.3F);
}

TEST(ReflectionFields, AnOlderHeaderGetsTheDefaults) {
    Stage stage;
    earshot::MaterialDef material;
    material.size = offsetof(EarshotMaterialDef, scattering);
    material.scattering = NAN;
    EXPECT_EQ(stage.def(stage.add(material)).scattering, 0.3F);
    ASSERT_EQ(earshot_material_preset("glass", 1, &material), EARSHOT_OK);
    EXPECT_TRUE(std::isnan(material.scattering)) << "nothing is written past its size";

    earshot::SourceDef source;
    source.size = offsetof(EarshotSourceDef, reflections);
    source.reflections = 7;
    EXPECT_EQ(stage.def(stage.add(source)).reflections, 0);

    stage.change([](EarshotSettings& settings) {
        settings.size = offsetof(EarshotSettings, echo_sources);
        settings.echo_sources = 1;
    });
    EXPECT_EQ(stage.settings().echo_sources, 32U);
}

} // namespace
