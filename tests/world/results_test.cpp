#include "world/helpers.h"

namespace {

const EarshotQuat quarterTurnLeft{0, std::sqrt(0.5F), 0, std::sqrt(0.5F)};

TEST(Results, HoldGainDistanceConeAndAir) {
    Stage stage;
    stage.set(earshot::Settings());
    earshot::Attenuation cone;
    cone.cone_inner = 0;
    cone.cone_outer = 360;
    earshot::SourceDef def = sourceAt({100, 0, 0});
    def.gain = 3;
    def.attenuation = &cone;
    const EarshotSource source = stage.add(def);
    stage.run(1);

    std::array<float, 8> air{};
    earshot_air_gains(100, 20, 50, air.data());
    const earshot::Result result = stage.heard(source);
    EXPECT_FLOAT_EQ(result.open_dry, 3 * 0.01F * 0.5F); // side on: half way round the cone
    EXPECT_FLOAT_EQ(result.dry[7], 0.015F * air[7]);
    EXPECT_FLOAT_EQ(result.wet[7], 0.3F * air[7]);
    ASSERT_EQ(result.arrival_count, 1U);
    EXPECT_EQ(result.arrivals[0].gains[7], result.dry[7]);
    EXPECT_AT(result.apparent_position, 100, 0, 0);
    EXPECT_EQ(result.spread, 0);
}

TEST(Results, AreThoseOfTheLastUpdateWhateverHasBeenSetSince) {
    Stage stage;
    const EarshotSource source = stage.add(sourceAt({4, 0, 0}));
    EXPECT_EQ(stage.heard(source).dry[0], 0);
    stage.run(1);
    const earshot::Result before = stage.heard(source);
    stage.change(source, [](EarshotSourceDef& def) { def.gain = 9, def.pose = at(1, 1, 1); });
    stage.change([](EarshotSettings& settings) { settings.air_absorption = 1; });
    stage.setPose(stage.ear, {{0, 5, 0}, quarterTurnLeft});
    const earshot::Result after = stage.heard(source);
    EXPECT_EQ(after.dry[7], before.dry[7]);
    EXPECT_AT(after.position, 4, 0, 0);
    EXPECT_AT(after.local, 1, 0, 0);
}

TEST(Results, ASourceInADeadOnesPlaceInheritsNothing) {
    Stage stage;
    stage.addWall(2);
    const EarshotSource walled = stage.add(sourceAt({4, 0, 0}));
    stage.run(1);
    stage.destroy(walled);
    const EarshotSource clear = stage.add(sourceAt({-4, 0, 0}));
    EXPECT_EQ(stage.heard(clear).occlusion, 0);
    stage.run(1);
    EXPECT_EQ(stage.heard(clear).dry[0], 0.25F);
}

TEST(Listeners, LocalFollowsTheFacingAndDirectionDoesNot) {
    Stage stage;
    const EarshotSource source = stage.add(sourceAt({0, 0, -3}));
    stage.setPose(stage.ear, {{0, 0, 0}, quarterTurnLeft});
    stage.run(1);
    EXPECT_AT(stage.heard(source).direction, 0, 0, -1);
    EXPECT_AT(stage.heard(source).local, 1, 0, 0);
}

TEST(Listeners, AThirdPersonHearsFromTheCharacterAndPansFromTheCamera) {
    Stage stage;
    stage.change(stage.ear, [](EarshotListenerDef& def) {
        def.third_person = 1;
        def.camera = at(0, 0, 4);
    });
    stage.addBox({-9, -9, 2}, {9, 9, 2.2}); // between the two
    const EarshotSource source = stage.add(sourceAt({3, 0, 0}));
    stage.run(1);
    const earshot::Result result = stage.heard(source);
    EXPECT_EQ(result.distance, 3);
    EXPECT_EQ(result.occlusion, 0);
    EXPECT_AT(result.local, 0.6, 0, -0.8);
}

TEST(Listeners, EightHearForThemselvesAndANinthIsRefused) {
    Stage stage;
    stage.addWall(3.5);
    const EarshotSource source = stage.add(sourceAt({-1, 0, 0}));
    std::vector<EarshotListener> ears{stage.ear};
    for (int x = 1; x < 8; ++x) {
        ears.push_back(stage.addListener({static_cast<double>(x), 0, 0}));
    }
    stage.addListener({0, 0, 0});
    EXPECT_EQ(stage.takeStatus(), EARSHOT_LIMIT_EXCEEDED);
    stage.run(1);
    for (std::size_t x = 0; x < 8; ++x) {
        EXPECT_EQ(stage.result(ears[x], source).distance, x + 1);
        EXPECT_EQ(stage.result(ears[x], source).occlusion, x > 3 ? 1 : 0);
    }
    stage.destroy(ears[3]);
    EXPECT_NE(stage.addListener({0, 0, 0}).id, 0U);
}

TEST(Listeners, ASourceOnTheListenerComesFromAllRound) {
    Stage stage;
    const EarshotSource source = stage.add(sourceAt({0, 0, 0}, EARSHOT_OCCLUSION_MULTI_RAY));
    stage.run(1);
    EXPECT_EQ(stage.heard(source).dry[4], 1);
    EXPECT_EQ(stage.heard(source).spread, 1);
    EXPECT_AT(stage.heard(source).local, 0, 0, -1);
}

TEST(Scenery, MaterialsChangeAndGoWhileInUse) {
    Stage stage;
    const EarshotObject wall = stage.addWall(2, 0.3F);
    const EarshotMaterial material = stage.def(wall).material;
    const EarshotSource source = stage.add(sourceAt({4, 0, 0}));
    const auto occlusion = [&] {
        stage.run(1);
        return stage.heard(source).occlusion;
    };
    EXPECT_FLOAT_EQ(occlusion(), 0.3F);
    stage.change(material, [](EarshotMaterialDef& def) { def.obstruction = 0.6F; });
    EXPECT_FLOAT_EQ(occlusion(), 0.6F);
    stage.destroy(material);
    EXPECT_EQ(occlusion(), 1);
    stage.change(wall, [](EarshotObjectDef& def) { def.obstruction = 0.1F; });
    EXPECT_FLOAT_EQ(occlusion(), 0.1F);
    stage.change(wall, [](EarshotObjectDef& def) { def.enabled = 0; });
    EXPECT_EQ(occlusion(), 0);
}

TEST(Scenery, ProbesFollowTheirAnchorAndOutliveIt) {
    Stage stage;
    stage.addWall(2);
    const EarshotObject carrier = stage.addBox({0, 30, 0}, {1, 31, 1});
    const EarshotVec3 probe{1, 0, 0};
    earshot::SourceDef def = sourceAt({-5, 0, 0}, EARSHOT_OCCLUSION_PROBES);
    def.probes = &probe;
    def.probe_count = def.ignore_count = 1;
    def.anchor = carrier;
    def.ignore = &carrier;
    const EarshotSource source = stage.add(def);
    stage.run(1);
    EXPECT_EQ(stage.heard(source).occlusion, 0);
    stage.setPose(carrier, at(3, 0, 0));
    stage.run(1);
    EXPECT_EQ(stage.heard(source).occlusion, 1);
    stage.destroy(carrier);
    stage.run(1);
    EXPECT_EQ(stage.heard(source).occlusion, 0);
    EXPECT_TRUE(stage.set(source, stage.def(source))) << "what a get gives must be settable";
}

TEST(Scenery, ListsAreOldestFirst) {
    Stage stage;
    const EarshotSource first = stage.add(sourceAt({1, 0, 0}));
    const EarshotSource second = stage.add(sourceAt({2, 0, 0}));
    stage.destroy(first);
    const EarshotSource third = stage.add(sourceAt({3, 0, 0}));
    std::array<EarshotSource, 2> ids{};
    std::uint32_t count = 0;
    earshot_source_list(stage.get(), ids.data(), 1, &count);
    EXPECT_EQ(count, 2U);
    EXPECT_EQ(ids[0].id, second.id);
    EXPECT_EQ(ids[1].id, 0U);
    earshot_source_list(stage.get(), ids.data(), 2, &count);
    EXPECT_EQ(ids[1].id, third.id);
}

} // namespace
