#include <cstring>
#include <span>
#include <string>

#include "world/helpers.h"

namespace {

struct Drawn {
    std::vector<EarshotDebugLine> lines;
    std::vector<EarshotDebugBox> boxes;
    std::vector<std::string> texts;
};

Drawn drawn(Stage& stage, std::uint32_t flags, EarshotSource only = {}) {
    earshot::DebugDef def;
    def.flags = flags;
    def.listener = stage.ear;
    def.source = only;
    const earshot::DebugDrawing drawing = stage.draw(def);
    Drawn copy{{drawing.lines, drawing.lines + drawing.line_count},
               {drawing.boxes, drawing.boxes + drawing.box_count},
               {}};
    for (const EarshotDebugLabel& label : std::span(drawing.labels, drawing.label_count)) {
        copy.texts.emplace_back(label.text);
    }
    return copy;
}

using Texts = std::vector<std::string>;

TEST(DebugDrawing, ShowsABallAndItsShareInSight) {
    Stage stage;
    earshot::SourceDef lorry = routedAt({6, 0, 0});
    lorry.radius = 2;
    stage.add(lorry);
    stage.run(1);
    const Drawn ball = drawn(stage, EARSHOT_DRAW_SOURCES);
    ASSERT_FALSE(ball.lines.empty());
    for (const EarshotDebugLine& line : ball.lines) {
        EXPECT_NEAR(apart(line.from, lorry.pose.position), 2, 1e-4);
    }
    EXPECT_EQ(drawn(stage, EARSHOT_DRAW_RAYS).lines.size(), 5U + 48);
    EXPECT_EQ(drawn(stage, EARSHOT_DRAW_RAY_LABELS).texts.front(), "100% in sight");
}

TEST(DebugDrawing, LabelsSourcesWithTheirPair) {
    Stage stage;
    stage.addWall(2, 0.25F);
    earshot::SourceDef radio = sourceAt({4, 0, 0});
    radio.name = "100%s radio";
    stage.add(radio);
    radio.name = nullptr;
    radio.playing = 0;
    const EarshotSource stopped = stage.add(radio);
    EXPECT_TRUE(drawn(stage, EARSHOT_DRAW_SOURCES).texts.empty());
    stage.run(1);
    EXPECT_EQ(drawn(stage, EARSHOT_DRAW_SOURCES).texts,
              (Texts{"100%s radio: occlusion 0.25, obstruction 0.00", "source: not playing"}));
    EXPECT_EQ(drawn(stage, EARSHOT_DRAW_SOURCES, stopped).texts.size(), 1U);
}

TEST(DebugDrawing, ProbesRunFromGreenToRed) {
    Stage stage;
    stage.addScreen();
    const std::array<EarshotVec3, 2> probes{{{0, 0, 0}, {0, 0, 6}}};
    earshot::SourceDef def = sourceAt({4, 0, 0}, EARSHOT_OCCLUSION_PROBES);
    def.probes = probes.data();
    def.probe_count = 2;
    stage.add(def);
    stage.run(1);
    const Drawn rays = drawn(stage, EARSHOT_DRAW_RAYS);
    ASSERT_EQ(rays.lines.size(), 2U);
    EXPECT_EQ(rays.boxes.size(), 2U);
    EXPECT_TRUE(rays.texts.empty());
    EXPECT_GT(rays.lines[0].color.r, 4 * rays.lines[0].color.g);
    EXPECT_GT(rays.lines[1].color.g, 4 * rays.lines[1].color.r);
    EXPECT_AT(rays.lines[1].from, 4, 0, 6);
    EXPECT_EQ(drawn(stage, EARSHOT_DRAW_RAY_LABELS).texts, (Texts{"1.00", "0.00"}));
}

TEST(DebugDrawing, ARouteBendsAtTheEdgeAndTheSourceSeemsToBeBeyondIt) {
    Stage stage;
    stage.addScreen();
    stage.add(routedAt({4, 0, 0}));
    stage.run(1);
    const Drawn route = drawn(stage, EARSHOT_DRAW_ROUTES);
    ASSERT_GE(route.lines.size(), 2U);
    EXPECT_AT(route.lines[0].from, 4, 0, 0);
    EXPECT_LT(apart(route.lines[0].to, EarshotVec3{2, 0, 1}), 0.02);
    EXPECT_EQ(route.texts, Texts{"4.5 m"}); // twice the root of 5
    const Drawn apparent = drawn(stage, EARSHOT_DRAW_APPARENT);
    ASSERT_FALSE(apparent.lines.empty());
    EXPECT_LT(apart(apparent.lines[0].to, EarshotVec3{4, 0, 2}), 0.05);

    const Drawn air = drawn(stage, EARSHOT_DRAW_AIR);
    EXPECT_FALSE(air.boxes.empty());
    for (const EarshotDebugBox& box : air.boxes) {
        EXPECT_FALSE(box.min.x < 1.99 && box.max.x > 2.01 && box.min.z < 0.99 &&
                     box.max.z > -5.99 && box.min.y < 5.99 && box.max.y > -5.99);
    }
}

TEST(DebugDrawing, ARouteSaysWhatItsOpeningsCost) {
    // A slit of 0.2 by 2 m, which keeps a quarter of the energy.
    Stage stage;
    stage.addBox({2, -12, -12}, {2.1, 12, 1});
    stage.addBox({2, -12, 1.2}, {2.1, 12, 12});
    stage.addBox({2, -12, 1}, {2.1, -1, 1.2});
    stage.addBox({2, 1, 1}, {2.1, 12, 1.2});
    stage.add(routedAt({4.1, 0, 0}));
    stage.run(1);
    EXPECT_EQ(drawn(stage, EARSHOT_DRAW_ROUTES).texts, Texts{"4.6 m, openings -6.0 dB"});
}

TEST(DebugDrawing, DistancesAndAreasAreInTheHostsUnitsAndAxes) {
    earshot::WorldDef unreal = deterministic();
    unreal.units_per_metre = 100;
    unreal.up_axis = EARSHOT_UP_Z;
    unreal.handedness = EARSHOT_LEFT_HANDED;
    Stage stage(unreal);
    earshot::Attenuation curve;
    curve.min_distance = 200;
    curve.max_distance = 900;
    earshot::SourceDef def = sourceAt({100, 200, 300});
    def.attenuation = &curve;
    stage.add(def);
    earshot::Shape shape;
    shape.min = {10, 20, 30};
    shape.max = {400, 500, 600};
    earshot::EnvironmentDef hall;
    hall.shape = &shape;
    hall.name = "hall";
    stage.add(hall);
    stage.run(1);

    const Drawn rings = drawn(stage, EARSHOT_DRAW_DISTANCES);
    EXPECT_EQ(rings.texts, (Texts{"min 2 m", "max 9 m"}));
    for (std::size_t index = 0; index < rings.lines.size(); ++index) {
        EXPECT_NEAR(apart(rings.lines[index].to, def.pose.position),
                    index < rings.lines.size() / 2 ? 200 : 900, 0.01);
    }
    const Drawn areas = drawn(stage, EARSHOT_DRAW_AREAS);
    ASSERT_EQ(areas.boxes.size(), 1U);
    EXPECT_AT(areas.boxes[0].min, 10, 20, 30);
    EXPECT_AT(areas.boxes[0].max, 400, 500, 600);
    EXPECT_EQ(areas.texts, Texts{"hall (1 s)"});
}

TEST(DebugDrawing, DrawsNothingWithNoFlagsAndRefusesBadArguments) {
    Stage stage;
    stage.add(sourceAt({4, 0, 0}));
    stage.run(1);
    const Drawn nothing = drawn(stage, 0);
    EXPECT_EQ(nothing.lines.size() + nothing.boxes.size() + nothing.texts.size(), 0U);

    earshot::DebugDef def;
    earshot::DebugDrawing drawing;
    EXPECT_EQ(earshot_debug_draw(stage.get(), &def, &drawing), EARSHOT_INVALID_ID);
    def.listener = stage.ear;
    def.range = 3;
    EXPECT_EQ(stage.draw(def).line_count, 0U);
    EXPECT_EQ(earshot_debug_draw(stage.get(), &def, nullptr), EARSHOT_INVALID_ARGUMENT);
    def.range = NAN;
    EXPECT_EQ(earshot_debug_draw(stage.get(), &def, &drawing), EARSHOT_INVALID_ARGUMENT);
    def.range = 5;
    def.flags = 1U << 20U;
    EXPECT_EQ(earshot_debug_draw(stage.get(), &def, &drawing), EARSHOT_INVALID_ARGUMENT);
}

} // namespace
