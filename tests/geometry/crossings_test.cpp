#include "geometry/stage.h"

namespace earshot::detail::testing {
namespace {

const Material light = lossy(0.001F, 0.1F);

int crossingsOf(const Transmission& found) {
    return static_cast<int>(std::lround(found.value / light.obstruction));
}

TEST(Crossings, EachSolidOrSheetCountsOnceHoweverTheLevelIsTurned) {
    const std::vector<std::tuple<const char*, Soup, int>> cases{
        {"box", Soup().slab(2, 2.5), 1},
        {"sheet", Soup().slab(2, 2), 1},
        {"two sheets", Soup().slab(2, 2).slab(3, 3), 2},
        {"double-sided sheet", Soup().slab(2, 2).doubleSided(), 1},
        {"two double-sided sheets", Soup().slab(2, 2).slab(3, 3).doubleSided(), 2},
        {"touching", Soup().slab(1, 1.5).slab(1.5, 2).slab(2, 3), 3},
        {"overlapping", Soup().slab(1, 2.5).slab(2, 3), 2},
        {"nested", Soup().slab(1, 3).slab(2, 2.5), 2},
        {"sheet and box", Soup().slab(1, 1).slab(2, 3), 2},
        {"inside-out box, which is a room", Soup().slab(1, 3).insideOut(), 2},
        {"inside-out wall", Soup().slab(1, 1.49).insideOut(), 1},
        {"inside-out box just too deep for a wall", Soup().slab(1, 1.51).insideOut(), 2},
        {"three inside-out walls", Soup().slab(1, 1.2).slab(2, 2.2).slab(2.4, 2.6).insideOut(), 3},
        {"touching, inside out", Soup().slab(1, 1.2).slab(1.2, 1.4).insideOut(), 2},
        {"overlapping, inside out", Soup().slab(1, 1.3).slab(1.2, 1.5).insideOut(), 2},
        {"either way out", Soup().slab(1, 1.2).slab(3, 3.2).insideOut().slab(2, 2.2), 3},
        {"inside-out wall in a room", Soup().slab(1, 5).slab(2, 2.2).insideOut(), 2},
        {"panes close together", Soup().slab(1, 1.01).slab(1.1, 1.11), 2},
        {"start inside", Soup().slab(-1, 1), 1},
        {"wholly inside", Soup().slab(-1, 5), 0},
        {"surfaces at the ends", Soup().slab(-1, 0).slab(4, 5), 0},
        {"from face to face", Soup().slab(0, 1), 1},
        {"between two boxes", Soup().box({2, -1, -1}, {3, 1, 0}).box({2, -2, 0}, {3, 2, 1}), 1}};
    Random random(1);
    for (const auto& [name, soup, expected] : cases) {
        for (int turn = 0; turn < 12; ++turn) {
            const Mat3 rotation = turn == 0 ? Mat3(1) : random.rotation();
            const Vec3 start = random.point(9);
            const Vec3 end = start + rotation[0] * 4.0;
            Stage stage;
            stage.add(Soup(soup).transform(rotation, start), {light});
            EXPECT_EQ(crossingsOf(stage.ray(start, end)), expected) << name << turn;
            EXPECT_EQ(crossingsOf(stage.ray(end, start)), expected) << name << turn;
        }
    }
}

TEST(Crossings, AnInsideOutWallIsMeasuredStraightAcross) {
    for (const auto& [thickness, expected] : {std::pair(0.45, 1), {0.55, 2}}) {
        Stage stage;
        stage.add(Soup().box({1, -20, -20}, {1 + thickness, 20, 20}).insideOut(), {light});
        for (const double aside : {0.0, 3.0, 12.0}) {
            EXPECT_EQ(crossingsOf(stage.ray({0, 0, 0}, {3, 1, aside})), expected) << aside;
        }
    }
    Stage room;
    room.add(Soup().box({0, 0, 0}, {20, 3, 5}).insideOut(), {light});
    EXPECT_EQ(crossingsOf(room.ray({1, 0.4, -0.1}, {9, -0.1, 0.4})), 2) << "across a corner";
}

TEST(Crossings, MatchTheCountOfRandomBoxesThatTheSegmentMeets) {
    Random random(2);
    Soup soup;
    std::vector<Bounds> boxes;
    for (int index = 0; index < 300; ++index) {
        const Vec3 corner = random.point(8);
        boxes.push_back({corner, corner + 0.1 + glm::abs(random.point(3))});
        soup.box(boxes.back().min, boxes.back().max);
    }
    Stage stage;
    ObjectState state = stage.object(soup, {light});
    state.linear = random.rotation() * Mat3(-2, 0, 0, 0, 0.5, 0, 0, 0, 1);
    state.position = {140e3, 20, -90e3};
    stage.add(state);
    for (int index = 0; index < 400; ++index) {
        const Vec3 from = glm::normalize(random.point(1)) * 20.0;
        const Vec3 to = -from + random.point(1);
        const auto meets = [&](const Bounds& box) { return box.touchedBy(from, to); };
        EXPECT_EQ(crossingsOf(stage.ray(state.linear * from + state.position,
                                        state.linear * to + state.position)),
                  std::ranges::count_if(boxes, meets));
    }
}

TEST(Crossings, CoincidentSolidsInOneMeshAreTwo) {
    Stage stage;
    stage.add(Soup().slab(2, 3).slab(2, 3), {light});
    EXPECT_EQ(crossingsOf(stage.ray({0, 1, 0}, {4, 2, 0})), 2);
}

TEST(Crossings, ARayAlongATiledFloorIsClear) {
    Stage stage;
    stage.add(Soup().box({-1, -1, -1}, {2, 0, 1}).box({2, -1, -1}, {5, 0, 1}));
    EXPECT_EQ(stage.ray({0, 0, 0}, {4, 0, 0}), Transmission{});
}

TEST(Crossings, HundredsOfWallsAreAllCounted) {
    Soup soup;
    for (int index = 0; index < 400; ++index) {
        soup.slab(1 + 0.1 * index, 1.05 + 0.1 * index);
    }
    Stage stage;
    stage.add(soup, {light});
    const Transmission found = stage.ray({0, 1, 0}, {50, 2, 0});
    EXPECT_EQ(crossingsOf(found), 400);
    EXPECT_NEAR(decibelsLost(found.gains[0]), 40, 0.01);
    EXPECT_EQ(crossingsOf(stage.ray({0, 1, 0}, {50, 2, 0}, {~0U, 200, {}})), 200);
}

TEST(Crossings, LossFollowsTheDepthCrossed) {
    const std::vector<std::tuple<const char*, Soup, double>> cases{
        {"as given", Soup().slab(1, 1.1), 20},
        {"four times", Soup().slab(1, 1.4), 32.041},
        {"a foil", Soup().slab(1, 1.001), 0},
        {"sheet", Soup().slab(1, 1), 20},
        {"double-sided sheet", Soup().slab(1, 1).doubleSided(), 20},
        {"touching", Soup().slab(1, 1.1).slab(1.1, 1.3), 46.021},
        {"overlapping", Soup().slab(1, 1.2).slab(1.1, 1.5), 58.062},
        {"sheet and box", Soup().slab(1, 1).slab(2, 2.1), 40},
        {"inside out", Soup().slab(1, 1.4).insideOut(), 32.041},
        {"two inside out", Soup().slab(1, 1.1).slab(3, 3.2).insideOut(), 46.021},
        {"a box just inside a room", Soup().slab(1, 1).slab(1.2, 1.3), 40},
        {"an end inside", Soup().slab(-3, 0.2), 26.021}};
    for (const auto& [name, soup, expected] : cases) {
        Stage stage;
        stage.add(soup, {lossy(0.1F, 20, 0.1F)});
        EXPECT_NEAR(decibelsLost(stage.ray({0, 0, 0}, {4, 0, 0}).gains[3]), expected, 0.01) << name;
        EXPECT_NEAR(decibelsLost(stage.ray({4, 0, 0}, {0, 0, 0}).gains[3]), expected, 0.01) << name;
    }
}

TEST(Crossings, SilenceComesOnlyPastAHundredDecibels) {
    Stage stage;
    stage.add(Soup().slab(1, 1.2).slab(2, 2.2).slab(3, 3.2).slab(4, 4.2), {lossy(0.6F, 33)});
    EXPECT_NEAR(decibelsLost(stage.ray({0, 1, 0}, {3.5, 1, 0}).gains[0]), 99, 0.01);
    EXPECT_EQ(stage.ray({0, 1, 0}, {5, 1, 0}), (Transmission{0, 1, true}));
}

TEST(Crossings, RememberedSilencersChangeNoResult) {
    Random random(7);
    Soup soup = Soup().slab(-2, -1.9).slab(1, 1.2).insideOut();
    for (int index = 0; index < 120; ++index) {
        const Vec3 corner = random.point(6);
        soup.box(corner, corner + 0.1 + glm::abs(random.point(3)), index % 3 == 0 ? 1 : 0);
    }
    Stage stage;
    ObjectState state = stage.object(soup, {lossy(0.6F, 45), lossy(0.3F, 30, 0.2F)});
    state.linear = random.rotation() * Mat3(1.5, 0, 0, 0, 0.7, 0, 0, 0, -1);
    const ObjectId id = stage.add(state);
    OccluderCache occluders;
    OccluderCache ofValue;
    int silent = 0;
    for (int step = 0; step < 20000; ++step) {
        if (step % 50 == 0) {
            state.materials[0].loss = step % 250 == 0 ? 5.F : 45.F;
            stage.builder.set(id, state);
        }
        const double time = step * 0.002;
        const Vec3 from = Vec3(std::sin(time), std::cos(0.7 * time), std::sin(1.3 * time)) * 6.0;
        const Vec3 to = Vec3(std::cos(time), std::sin(1.1 * time), std::cos(0.4 * time)) * 6.0;
        const Transmission expected = stage.ray(from, to);
        ASSERT_EQ(transmit(stage.commit(), from, to, {}, occluders), expected) << step;
        const RayFilter valueOnly{.ignored = {}, .valueOnly = true};
        ASSERT_EQ(transmit(stage.commit(), from, to, valueOnly, ofValue).value, expected.value)
            << step;
        silent += occluders.empty() ? 0 : 1;
    }
    EXPECT_GT(silent, 1000);
    EXPECT_LT(silent, 18000);
}

TEST(Crossings, FiltersChooseWhatCounts) {
    Stage stage;
    stage.add(Soup().slab(0.5, 0.6), {lossy(0, 0)});
    stage.add(Soup().slab(3, 3.1), {lossy(0.4F, 1)});
    ObjectState layered = stage.object(Soup().slab(2, 2.1), {lossy(0.2F, 1)});
    layered.layerBit = 1U << 31U;
    stage.add(layered);
    const std::array ignored{stage.add(Soup().slab(1, 1.1), {lossy(0.1F, 1)})};
    const auto value = [&](const RayFilter& filter) {
        return stage.ray({0, 0, 0}, {4, 0, 0}, filter).value;
    };
    EXPECT_FLOAT_EQ(value({}), 0.7F);
    EXPECT_FLOAT_EQ(value({1, 0, {}}), 0.5F);
    EXPECT_FLOAT_EQ(value({~0U, 0, ignored}), 0.6F);
    EXPECT_FLOAT_EQ(value({~0U, 2, {}}), 0.3F);
    EXPECT_FLOAT_EQ(value({~0U, 1, ignored}), 0.2F);
}

TEST(Crossings, OpennessPassesItsShareOfTheEnergy) {
    Stage stage;
    ObjectState door = stage.object(Soup().slab(2, 2.1), {lossy(0.8F, 10)});
    door.door = true;
    door.openness = 0.25F;
    const ObjectId id = stage.add(door);
    const Transmission found = stage.ray({0, 0, 0}, {4, 0, 0});
    EXPECT_NEAR(found.gains[2] * found.gains[2], 0.325, 1e-5);
    EXPECT_FLOAT_EQ(found.value, 0.6F);
    EXPECT_FALSE(found.crossesSolid);
    EXPECT_NEAR(stage.commit().energyThroughDoors({0, 0, 0}, {4, 0, 0}, ~0U)[2], 0.325, 1e-5);
    door.openness = 1;
    stage.builder.set(id, door);
    EXPECT_EQ(stage.ray({0, 0, 0}, {4, 0, 0}), Transmission{});
    EXPECT_FALSE(stage.commit().hasPassableFaces());
}

} // namespace
} // namespace earshot::detail::testing
