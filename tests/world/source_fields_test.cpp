// A source's size and scales, surface_depth and an environment's priority, at the API's boundary.
#include <cstddef>
#include <limits>

#include "world/helpers.h"

namespace {

void expectRefusedByName(Stage& stage, const std::string& field) {
    EXPECT_EQ(stage.takeStatus(), EARSHOT_INVALID_ARGUMENT) << field;
    EXPECT_NE(std::string(earshot_last_error()).find(": " + field + " is"), std::string::npos)
        << earshot_last_error();
}

TEST(SourceFields, AValueOutOfRangeIsRefusedAndChangesNothing) {
    Stage stage;
    const EarshotSource source = stage.add(sourceAt({1, 0, 0}));
    const earshot::Shape shape;
    earshot::EnvironmentDef zone;
    zone.shape = &shape;
    const EarshotEnvironment room = stage.add(zone);

    const auto refuse = [&](const char* name, float EarshotSourceDef::*field, float tooMuch) {
        for (const float bad : {NAN, INFINITY, -1.F, tooMuch}) {
            stage.change(source, [&](EarshotSourceDef& def) {
                def.gain = 0.5F;
                def.*field = bad;
            });
            expectRefusedByName(stage, name);
        }
    };
    refuse("radius", &EarshotSourceDef::radius, 10001);
    refuse("diffraction_scale", &EarshotSourceDef::diffraction_scale, 4.1F);
    refuse("wet_gain", &EarshotSourceDef::wet_gain, 2e6F);
    for (const std::int32_t bad : {-1, 1, 2}) { // 1 needs an area
        stage.change(source, [&](EarshotSourceDef& def) { def.outdoors = bad; });
        expectRefusedByName(stage, "outdoors");
    }
    for (const float bad : {NAN, INFINITY, -2e6F, 2e6F}) {
        stage.change(room, [&](EarshotEnvironmentDef& def) { def.priority = bad; });
        expectRefusedByName(stage, "priority");
    }
    for (const float bad : {NAN, INFINITY, -0.01F, 2.1F}) {
        stage.change([&](EarshotSettings& settings) { settings.surface_depth = bad; });
        expectRefusedByName(stage, "surface_depth");
    }
    EXPECT_EQ(stage.def(source).gain, 1);
    EXPECT_EQ(stage.def(source).radius, 0);
    EXPECT_EQ(stage.def(room).priority, 0);
    EXPECT_EQ(stage.settings().surface_depth, 0.05F);
}

TEST(SourceFields, LengthsAndTheirLimitsAreInTheHostsUnits) {
    earshot::WorldDef centimetres = deterministic();
    centimetres.units_per_metre = 100;
    Stage stage(centimetres);
    EXPECT_FLOAT_EQ(stage.settings().surface_depth, 5);
    stage.change([](EarshotSettings& settings) { settings.surface_depth = 200; });
    EXPECT_EQ(stage.settings().surface_depth, 200);
    earshot::SourceDef def;
    def.radius = 1e6;
    EXPECT_EQ(stage.def(stage.add(def)).radius, 1e6);
}

TEST(SourceFields, AnOlderProgramsStructsGetTheDefaults) {
    Stage stage;
    earshot::SourceDef sound;
    sound.radius = sound.diffraction_scale = sound.wet_gain = NAN;
    sound.outdoors = 7;
    sound.size = offsetof(EarshotSourceDef, radius);
    const earshot::SourceDef held = stage.def(stage.add(sound));
    EXPECT_EQ(held.radius, 0);
    EXPECT_EQ(held.outdoors, 0);
    EXPECT_EQ(held.diffraction_scale, 1);
    EXPECT_EQ(held.wet_gain, 1);

    earshot::Settings settings;
    settings.surface_depth = NAN;
    settings.size = offsetof(EarshotSettings, surface_depth);
    stage.set(settings);
    EXPECT_EQ(stage.settings().surface_depth, 0.05F);
}

TEST(SourceFields, WetGainScalesTheReverbAloneFromTheNextUpdate) {
    Stage stage;
    const EarshotSource source = stage.add(sourceAt({4, 0, 0}));
    stage.run(30);
    stage.change(source, [](EarshotSourceDef& def) { def.wet_gain = 3; });
    EXPECT_FLOAT_EQ(stage.heard(source).wet[3], 0.5F);
    stage.run(1);
    EXPECT_FLOAT_EQ(stage.heard(source).wet[3], 1.5F);
    EXPECT_FLOAT_EQ(stage.heard(source).open_wet, 1.5F);
    EXPECT_FLOAT_EQ(stage.heard(source).dry[3], 0.25F);
}

TEST(SourceFields, DiffractionScaleMultipliesTheSettingFromTheNextUpdate) {
    Stage stage;
    stage.addBox({2, -200, -200}, {2, 200, 1});
    const EarshotSource source = stage.add(routedAt({4, 0, 0}));
    // The route is the root of 20 metres long.
    const auto lossAfter = [&](int frames) {
        stage.run(frames);
        return -20 * std::log10(stage.heard(source).dry[3] * std::sqrt(20.0));
    };
    // Kurze and Anderson give 14.4 dB at 500 Hz for its detour of 0.47 m.
    EXPECT_NEAR(lossAfter(60), 14.4, 0.3);
    stage.change(source, [](EarshotSourceDef& def) { def.diffraction_scale = 0.5F; });
    EXPECT_LT(lossAfter(1), 14);
    EXPECT_NEAR(lossAfter(60), 7.2, 0.3);
    stage.change([](EarshotSettings& settings) { settings.diffraction_strength = 3; });
    EXPECT_NEAR(lossAfter(60), 21.6, 0.3);
}

} // namespace
