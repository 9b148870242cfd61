#include "world/helpers.h"

namespace {

earshot::Shape boxShape(EarshotVec3 min, EarshotVec3 max) {
    earshot::Shape shape;
    shape.min = min;
    shape.max = max;
    return shape;
}

EarshotSource addAmbience(Stage& stage, const EarshotShape& shape) {
    earshot::SourceDef def = sourceAt({0, 0, 0});
    def.area = &shape;
    return stage.add(def);
}

TEST(Areas, ASphereSoundsFromItsSurfaceAndSurroundsWhoeverWalksIn) {
    Stage stage;
    earshot::Shape sphere;
    sphere.kind = EARSHOT_SHAPE_SPHERE;
    sphere.center = {5, 0, 0};
    sphere.radius = 3;
    const EarshotSource source = addAmbience(stage, sphere);
    stage.run(1);
    EXPECT_AT(stage.heard(source).position, 2, 0, 0);
    EXPECT_FLOAT_EQ(stage.heard(source).dry[0], 0.6F);
    float spread = 0;
    for (int step = 0; step < 150; ++step) {
        stage.setPose(stage.ear, at(step * 0.02, 0, 0));
        stage.run(1);
        ASSERT_NEAR(stage.heard(source).spread, spread, 0.021);
        spread = stage.heard(source).spread;
    }
    EXPECT_EQ(spread, 1);
    EXPECT_EQ(stage.heard(source).dry[0], 1);
}

TEST(Areas, ChangingSidesIsACrossfade) {
    Stage stage;
    const std::array<double, 16> horseshoe{-3, -9, 3, -9, 3, 9, 2, 9, 2, -8, -2, -8, -2, 9, -3, 9};
    earshot::Shape shape;
    shape.kind = EARSHOT_SHAPE_POLYGON;
    shape.points = horseshoe.data();
    shape.point_count = 8;
    shape.top = 1;
    const EarshotSource source = addAmbience(stage, shape);
    stage.addWall(1.7, 0.3F);
    const auto headingX = [](const EarshotResult& of) { return of.direction.x * (1 - of.spread); };

    earshot::Result before;
    for (int step = 0; step < 100; ++step) {
        stage.setPose(stage.ear, at(std::min(step * 0.02 - 0.31, 0.5), 0, 0));
        stage.run(1);
        const earshot::Result now = stage.heard(source);
        float energy = 0;
        for (std::uint32_t index = 0; index < now.arrival_count; ++index) {
            energy += now.arrivals[index].gains[4] * now.arrivals[index].gains[4];
        }
        ASSERT_NEAR(std::sqrt(energy), now.dry[4], 1e-5);
        if (step > 0) {
            ASSERT_NEAR(20 * std::log10(now.dry[4] / before.dry[4]), 0, 0.5);
            ASSERT_NEAR(headingX(now), headingX(before), 0.1);
            ASSERT_EQ(now.epoch, before.epoch);
        }
        before = now;
    }
    EXPECT_AT(before.direction, 1, 0, 0);
    EXPECT_EQ(before.arrival_count, 1U);
    EXPECT_FLOAT_EQ(before.occlusion, 0.3F);
}

TEST(Environments, SendsAreTheStrongestFirst) {
    Stage stage;
    std::vector<EarshotEnvironment> rooms;
    for (const double gap : {3.0, 1.0, 9.0, 4.0, 0.0, 2.0}) {
        const earshot::Shape shape = boxShape({gap, -1, -1}, {20, 1, 1});
        earshot::EnvironmentDef def;
        def.shape = &shape;
        def.decay_time = static_cast<float>(1 + gap);
        rooms.push_back(stage.add(def));
    }
    const EarshotSource source = stage.add(sourceAt({0, 0, 0}));
    stage.run(1);
    const earshot::Result result = stage.heard(source);
    ASSERT_EQ(result.send_count, 4U);
    for (int rank = 0; rank < 4; ++rank) {
        EXPECT_NEAR(result.sends[rank].amount, 1 - 0.2 * rank, 1e-6);
        EXPECT_EQ(result.sends[rank].decay_time, 1 + rank);
    }
    std::uint32_t count = 0;
    earshot_source_get_sends(stage.get(), stage.ear, source, nullptr, 0, &count);
    EXPECT_EQ(count, 5U);

    stage.destroy(rooms[4]);
    stage.run(1);
    EXPECT_EQ(stage.heard(source).sends[0].environment.id, rooms[1].id);
}

} // namespace
