// Where a source's reverb goes: to environments by their priority, or to the surroundings.
#include "world/helpers.h"

namespace {

// It fills x from `from` to `to`, and fades over 5 m. Tests know it by its decay time.
EarshotEnvironment addZone(Stage& stage, double from, double to, float priority, float decayTime) {
    earshot::Shape shape;
    shape.min = {from, -1, -1};
    shape.max = {to, 1, 1};
    earshot::EnvironmentDef def;
    def.shape = &shape;
    def.priority = priority;
    def.decay_time = decayTime;
    return stage.add(def);
}

// By decay time, from 1 to 4 seconds.
std::array<float, 4> sendsAt(Stage& stage, EarshotSource source, double x) {
    stage.setPose(source, at(x, 0, 0));
    stage.run(1);
    const earshot::Result result = stage.heard(source);
    std::array<float, 4> amounts{};
    for (std::uint32_t index = 0; index < result.send_count; ++index) {
        amounts.at(std::lround(result.sends[index].decay_time) - 1) = result.sends[index].amount;
    }
    return amounts;
}

void expectSends(const std::array<float, 4>& got, const std::array<float, 4>& wanted,
                 float within = 1e-6F) {
    for (std::size_t index = 0; index < got.size(); ++index) {
        EXPECT_NEAR(got[index], wanted[index], within) << "environment " << index + 1;
    }
}

TEST(Environments, EachPriorityTakesItsFadeOfWhatIsLeft) {
    Stage stage;
    addZone(stage, -50, 50, -1, 1);
    const EarshotEnvironment cupboard = addZone(stage, 2, 3, 7, 2);
    addZone(stage, 1, 4, 0.5F, 3);
    const EarshotSource source = stage.add(sourceAt({0, 0, 0}));
    expectSends(sendsAt(stage, source, 0), {0.4F * 0.2F, 0.6F, 0.4F * 0.8F, 0});
    expectSends(sendsAt(stage, source, 20), {1, 0, 0, 0});
    expectSends(sendsAt(stage, source, 2.5), {0, 1, 0, 0});
    EXPECT_EQ(stage.heard(source).send_count, 1U);

    stage.change(cupboard, [](EarshotEnvironmentDef& def) { def.priority = 0; });
    expectSends(sendsAt(stage, source, 2.5), {0, 0, 1, 0});
}

TEST(Environments, EqualsShareWhatIsLeftWithNoJump) {
    Stage stage;
    addZone(stage, -50, 50, 0, 1);
    addZone(stage, -50, 50, 0, 2);
    addZone(stage, 0, 1, 1, 3);
    const EarshotSource source = stage.add(sourceAt({0, 0, 0}));
    expectSends(sendsAt(stage, source, -2), {0.2F, 0.2F, 0.6F, 0});
    std::array<float, 4> before{1, 1, 0, 0};
    for (int centimetres = -600; centimetres < 700; ++centimetres) {
        const std::array<float, 4> now = sendsAt(stage, source, centimetres / 100.0);
        expectSends(now, before, 0.011F);
        before = now;
    }
}

TEST(Surroundings, LeaveOutAnInvisibleBoundaryRoundAField) {
    Stage stage;
    stage.setPose(stage.ear, at(0, 1.7, 0));
    stage.addBox({-1000, -1, -1000}, {1000, 0, 1000});
    stage.change(stage.addBox({-20, -5, -20}, {20, 15, 20}),
                 [](EarshotObjectDef& def) { def.layer = 5; });
    stage.run(1);
    // Eyring's formula, for 24,000 cubic and 5,600 square metres that absorb a tenth.
    EXPECT_NEAR(stage.surroundings(stage.ear).decay_time, 6.5, 1);
    EXPECT_EQ(stage.surroundings(stage.ear).openness, 0);

    stage.change([](EarshotSettings& settings) { settings.path_layers = ~(1U << 5U); });
    stage.run(1);
    EXPECT_EQ(stage.surroundings(stage.ear).decay_time, 0);
    // Half goes up, and the ground takes a tenth of the rest.
    EXPECT_NEAR(stage.surroundings(stage.ear).openness, 0.95, 0.01);
}

} // namespace
