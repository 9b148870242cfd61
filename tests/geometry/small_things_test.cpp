#include "occlusion/small_things.h"

#include <numbers>

#include "geometry/stage.h"

namespace earshot::detail::testing {
namespace {

const Material opaque;
const Material board = lossy(0.8F, 30);

// Decibels at 1 kHz, by the single-screen formula.
double screenLoss(double detour) { return 10 * std::log10(1 + 40 * detour * 1000 / 343); }

SmallThings surveyOf(Stage& stage, const Segment& line, const RayFilter& filter = {}) {
    SmallThings things;
    const Bands centre = stage.ray(line.from, line.to, filter).gains;
    things.find(stage.commit(), line, centre, filter, {}, {});
    return things;
}

// Infinite if nothing is small.
double lossPast(Stage& stage, const Segment& line = {{-4, 0, 0}, {4, 0, 0}}) {
    return decibelsLost(surveyOf(stage, line).pastThem()[kilohertzBand]);
}

Soup post(double x, double halfDepth, double halfWidth) {
    return Soup().box({x - halfDepth, -5, -halfWidth}, {x + halfDepth, 5, halfWidth});
}

// Upright and round, with no caps.
Soup column(double radius, int sides) {
    Soup soup;
    for (int side = 0; side < sides; ++side) {
        const auto corner = [&](int index, double y) {
            const double angle = 2 * std::numbers::pi * (index % sides) / sides;
            return Vec3(radius * std::cos(angle), y, radius * std::sin(angle));
        };
        soup.add({corner(side, -5), corner(side, 5), corner(side + 1, 5)});
        soup.add({corner(side, -5), corner(side + 1, 5), corner(side + 1, -5)});
    }
    return soup;
}

TEST(SmallThings, APostCostsTheWayRoundItHoweverItIsMade) {
    const double overBox = 2 * std::hypot(3.8, 0.2) + 0.4 - 8;
    const double overSheet = 2 * std::hypot(4, 0.2) - 8;
    const double overColumn = 2 * std::sqrt(16 - 0.09) + 0.6 * std::asin(0.3 / 4) - 8;
    Soup mixed = post(0, 0.2, 0.2);
    for (std::size_t face = 0; face < mixed.triangles.size(); face += 3) {
        std::swap(mixed.triangles[face][0], mixed.triangles[face][1]);
    }
    const std::vector<std::tuple<const char*, Soup, double>> cases{
        {"box", post(0, 0.2, 0.2), overBox},
        {"inside out", post(0, 0.2, 0.2).insideOut(), overBox},
        {"double-sided", post(0, 0.2, 0.2).doubleSided(), overBox},
        {"mixed winding", mixed, overBox},
        {"sheet", post(0, 0, 0.2), overSheet},
        {"round", column(0.3, 96), overColumn},
        {"short rail", Soup().box({-0.05, -0.05, -0.5}, {0.05, 0.05, 0.5}),
         2 * std::hypot(3.95, 0.05) + 0.1 - 8},
        {"a row", post(-2, 0.2, 0.2).box({1.8, -5, -0.2}, {2.2, 5, 0.2}),
         2 * std::hypot(1.8, 0.2) + 4.4 - 8}};
    Random random(1);
    for (auto [name, soup, detour] : cases) {
        soup.slab(3, 3.1, 1);
        for (int turn = 0; turn < 6; ++turn) {
            const double yaw = turn == 0 ? 0 : random.between(0, 6);
            const Mat3 rotation(std::cos(yaw), 0, std::sin(yaw), 0, 1, 0, -std::sin(yaw), 0,
                                std::cos(yaw));
            const Vec3 shift = random.point(9);
            Stage stage;
            stage.add(Soup(soup).transform(rotation, shift), {opaque, board});
            const SmallThings things =
                surveyOf(stage, {shift - rotation[0] * 4.0, shift + rotation[0] * 4.0});
            EXPECT_NEAR(decibelsLost(things.ofWalls()[0]), 30, 0.01) << name << turn;
            EXPECT_NEAR(decibelsLost(things.pastThem()[kilohertzBand]), 30 + screenLoss(detour),
                        0.12)
                << name << turn;
        }
    }
}

TEST(SmallThings, ALightOneIsPassedThrough) {
    Stage stage;
    stage.add(post(0, 0.3, 0.3), {lossy(0.1F, 1)});
    EXPECT_NEAR(lossPast(stage), 1, 0.01);
}

TEST(SmallThings, SmallnessFadesWithWidthInDecibels) {
    // A sheet of several strips, so that only its outline tells its width.
    const auto lossPastSheet = [](double width, bool behindWall) {
        Soup soup;
        for (int strip = -2; strip <= 2; ++strip) {
            soup.box({0, -5, (strip - 0.5) * width / 5}, {0, 5, (strip + 0.5) * width / 5});
        }
        Stage stage;
        stage.add(behindWall ? soup.slab(3, 3.1, 1) : soup, {opaque, board});
        return lossPast(stage) - (behindWall ? 30 : 0) -
               screenLoss(2 * std::hypot(4, width / 2) - 8);
    };
    for (const auto& [width, extra] : {std::pair(1.0, 0), {1.2, 0}, {1.26, 1}, {1.5, 25}}) {
        EXPECT_NEAR(lossPastSheet(width, false), extra, 0.15) << width;
    }
    EXPECT_EQ(lossPastSheet(1.82, false), infinity);
    for (const auto& [width, extra] : {std::pair(1.8, 0), {2.2, 0}, {2.3, 1}, {2.7, 25}}) {
        EXPECT_NEAR(lossPastSheet(width, true), extra, 0.15) << width;
    }
    EXPECT_EQ(lossPastSheet(3.22, true), infinity);
}

// A room 3 m high and 12 m wide, with a wall of board across it. The line runs 1.4 m up.
double lossInRoom(const Soup& furniture) {
    Stage stage;
    stage.add(Soup().box({-7, -1.4, -6}, {7, 1.6, 6}).insideOut());
    stage.add(Soup().slab(3, 3.1), {board});
    stage.add(furniture);
    return lossPast(stage);
}

TEST(SmallThings, FurnitureBehindAWallCostsTheWayRoundOrOverIt) {
    // Over two edges that lie `aside` metres off the line, and `depth` apart along it.
    const auto over = [](double aside, double depth) {
        return 2 * std::hypot(4 - depth / 2, aside) + depth - 8;
    };
    const std::vector<std::tuple<const char*, Soup, double>> cases{
        {"over a screen", Soup().box({-0.02, -1.4, -1}, {0.02, 0.5, 1}), over(0.5, 0.04)},
        {"round a screen", Soup().box({-0.02, -1.4, -0.2}, {0.02, 0.5, 1.8}), over(0.2, 0.04)},
        {"a pillar", Soup().box({-0.75, -1.4, -0.75}, {0.75, 1.6, 0.75}), over(0.75, 1.5)},
        {"over a counter", Soup().box({-0.3, -1.4, -6}, {0.3, 0.2, 6}), over(0.2, 0.6)},
        {"round its end", Soup().box({-0.3, -1.4, -0.1}, {0.3, 0.3, 3.9}), over(0.1, 0.6)},
        {"a table top", Soup().box({-0.8, -0.03, -0.5}, {0.8, 0.02, 0.5}), over(0.02, 1.6)}};
    for (const auto& [name, soup, detour] : cases) {
        EXPECT_NEAR(lossInRoom(soup), 30 + screenLoss(detour), 0.12) << name;
    }
}

TEST(SmallThings, APartitionBehindAWallIsNoFurniture) {
    Soup panels;
    for (int index = -6; index <= 6; ++index) {
        panels.box({0, -1.4, index - 0.5}, {0.1, 0.2, index + 0.5});
        panels.box({0, 0.2, index - 0.5}, {0.1, 1.6, index + 0.5});
    }
    EXPECT_EQ(lossInRoom(panels), infinity);
    EXPECT_EQ(lossInRoom(Soup().box({0, -1.4, -0.95}, {0.1, 1.6, 0.95})), infinity) << "a pier";
    const Soup low = Soup().box({0, -1.4, -6}, {0.1, 0.2, 6});
    EXPECT_LT(lossInRoom(low), 40);
    EXPECT_EQ(lossInRoom(Soup(low).box({0, 0.25, -6}, {0.1, 1.6, 6})), infinity) << "a crack";
    EXPECT_EQ(lossInRoom(Soup(low).box({0, 1.1, -6}, {0.1, 1.6, 6})), infinity) << "a window";
}

// Small only by the limits for furniture.
Soup screen() { return Soup().box({-0.02, -1, -1}, {0.02, 1, 1}); }

TEST(SmallThings, FurnitureIsLookedForOnceItsWallCanBeHeard) {
    Stage stage;
    stage.add(screen().box({3, -5, -5}, {3.1, 5, 5}, 1), {opaque, board});
    SmallThings things;
    things.find(stage.commit(), {{-4, 0, 0}, {4, 0, 0}}, 0, {}, {}, {.faint = 0.1F});
    EXPECT_FALSE(things.outdatedBy({.faint = 0.1F}));
    EXPECT_TRUE(things.outdatedBy({.faint = 0.01F}));
}

TEST(SmallThings, WhatPassesFurnitureAndAPanelDoesNotDependOnWhatElseIsHeard) {
    Stage stage;
    stage.add(screen().box({3, -5, -0.5}, {3.1, 5, 0.5}, 1), {opaque, board});
    const Level& level = stage.commit();
    const auto pastThem = [&](float faint) {
        SmallThings things;
        things.find(level, {{-4, 0, 0}, {4, 0, 0}}, 0, {}, {}, {.faint = faint});
        return things.pastThem()[kilohertzBand];
    };
    EXPECT_GT(pastThem(0), 0.01F);
    EXPECT_EQ(pastThem(0.1F), pastThem(0));
}

TEST(SmallThings, AShortWayStandsInForAPillarButNotForABar) {
    const auto lossWithShortWay = [](double half) {
        Stage stage;
        stage.add(post(0, half, half));
        SmallThings things;
        things.find(stage.commit(), {{-4, 0, 0}, {4, 0, 0}}, 0, {}, {}, {.shortWay = true});
        return decibelsLost(things.pastThem()[kilohertzBand]);
    };
    EXPECT_EQ(lossWithShortWay(0.3), infinity);
    EXPECT_NEAR(lossWithShortWay(0.02), screenLoss(2 * std::hypot(3.98, 0.02) + 0.04 - 8), 0.05);
}

TEST(SmallThings, NoPieceOfASealedWallIsSmall) {
    Random random(2);
    for (int level = 0; level < 24; ++level) {
        // Bricks that abut, overlap or have joints of 2 mm, as boxes or sheets, in one mesh or
        // many.
        const double size = random.between(0.25, 1);
        const double joint = std::array{0.0, -0.03, 0.002}[level % 3];
        const double depth = level % 2 == 0 ? 0.1 : 0;
        const Mat3 rotation = random.rotation();
        Stage stage;
        Soup wall;
        for (int row = -8; row < 8; ++row) {
            for (int index = -8; index < 8; ++index) {
                const Vec3 min(0, row * size, (index + 0.5 * (row % 2)) * size);
                wall.box(min, min + Vec3(depth, size - joint, size - joint));
            }
            if (level % 4 == 0 || row == 7) {
                stage.add(std::exchange(wall, {}).transform(rotation, Vec3(0)));
            }
        }
        for (int ray = 0; ray < 40; ++ray) {
            const Vec3 from = rotation * (Vec3(-1.1, 0, 0) + random.point(1));
            const Vec3 to = rotation * (Vec3(1.2, 0, 0) + random.point(1));
            ASSERT_EQ(lossPast(stage, {from, to}), infinity) << level << " " << ray;
        }
    }
}

TEST(SmallThings, WhatShutsAnEndInIsNotSmall) {
    const std::vector<std::pair<const char*, Soup>> cases{
        {"a case round the source", Soup().box({-4.2, -0.2, -0.2}, {-3.8, 0.2, 0.2}).insideOut()},
        {"a block round the listener", Soup().box({3.9, -0.1, -0.1}, {4.3, 0.1, 0.1})},
        {"the end of a duct", Soup().box({-9, -0.3, -0.3}, {0, 0.3, 0.3}).insideOut()}};
    for (const auto& [name, soup] : cases) {
        Stage stage;
        stage.add(soup);
        EXPECT_EQ(lossPast(stage), infinity) << name;
    }
}

TEST(SmallThings, AClosedBoxBehindAWallIsNotLeftByItsFloor) {
    Stage stage;
    stage.add(Soup().box({-0.5, -0.5, -0.5}, {0.5, 0.5, 0.5}).insideOut());
    stage.add(Soup().slab(3, 3.1), {board});
    for (const double height : {-4.0, -1.0, 0.0, 1.0, 4.0}) {
        const Vec3 outside(4, height, 0.3);
        EXPECT_EQ(lossPast(stage, {Vec3(0), outside}), infinity) << height;
        EXPECT_EQ(lossPast(stage, {outside, Vec3(0)}), infinity) << height;
    }
}

TEST(SmallThings, ALeafInItsFrameIsNotSmall) {
    Stage stage;
    stage.add(Soup()
                  .box({0, -5, -5}, {0.2, 5, -0.46})
                  .box({0, -5, 0.46}, {0.2, 5, 5})
                  .box({0, 1, -0.46}, {0.2, 5, 0.46})
                  .box({0, -5, -0.46}, {0.2, -1, 0.46}));
    stage.add(Soup().box({0.08, -0.99, -0.45}, {0.12, 0.99, 0.45}));
    EXPECT_EQ(lossPast(stage), infinity);
}

TEST(SmallThings, TheWayRoundPassesOnlyWallsThatTheLineDoes) {
    Stage against;
    against.add(post(0, 0.2, 0.2).slab(0.2, 0.3, 1), {opaque, board});
    EXPECT_NEAR(lossPast(against), 30 + screenLoss(2 * std::hypot(3.8, 0.2) + 0.4 - 8), 0.12);
    Stage between;
    between.add(
        post(0, 0.2, 0.2).box({0, -5, -5}, {0.1, 5, -0.2}, 1).box({0, -5, 0.2}, {0.1, 5, 5}, 1),
        {opaque, board});
    EXPECT_EQ(lossPast(between), infinity);
}

TEST(SmallThings, ALatticeHardlyMufflesFromAnyAngle) {
    Soup lattice;
    for (int index = -40; index <= 40; ++index) {
        const double at = 0.08 * index;
        lattice.box({-0.01, -3.2, at}, {0.01, 3.2, at + 0.02});
        lattice.box({-0.01, at, -3.2}, {0.01, at + 0.02, 3.2});
    }
    Stage stage;
    stage.add(lattice);
    Random random(3);
    int blocked = 0;
    for (int ray = 0; ray < 400; ++ray) {
        const Segment line{Vec3(-2.5, 0, 0) + random.point(1.5),
                           Vec3(2.5, 0, 0) + random.point(1.5)};
        if (stage.ray(line.from, line.to).value > 0) {
            ++blocked;
            EXPECT_LT(lossPast(stage, line), 2) << ray;
        }
    }
    EXPECT_GT(blocked, 150);
}

TEST(SmallThings, FiltersApplyToTheWayRound) {
    Stage stage;
    stage.add(post(0, 0.2, 0.2));
    const std::array ignored{stage.add(Soup().box({0, -5, 0.2}, {0.1, 5, 5}))};
    const Segment line{{-4, 0, 0}, {4, 0, 0}};
    EXPECT_EQ(surveyOf(stage, line).ofWalls(), Bands(0));
    EXPECT_EQ(surveyOf(stage, line, {.ignored = ignored}).ofWalls(), Bands(1));
    stage.add(Soup().slab(3, 3.1));
    EXPECT_EQ(surveyOf(stage, line, {.ignored = ignored}).ofWalls(), Bands(0));
    EXPECT_EQ(surveyOf(stage, line, {.maxHits = 1, .ignored = ignored}).ofWalls(), Bands(1));
}

TEST(SmallThings, AMovingLineStaysCloseToAFreshSurveyAndAllocatesNothing) {
    Stage stage;
    stage.add(column(0.4, 24).slab(2, 2.1, 1), {lossy(0.9F, 40), board});
    const Level& level = stage.commit();
    Heap empty{[](void*, std::size_t, std::size_t) -> void* { return nullptr; },
               [](void*, void*) {}};
    const HeapScope scope(&empty);
    SmallThings kept;
    int carried = 0;
    for (int step = -100; step <= 100; ++step) {
        const Segment line{{-3, 0, 0}, {4, 0.004 * step, 0.02 * step}};
        const Bands centre = transmit(level, line.from, line.to, {}).gains;
        SmallThings fresh;
        fresh.find(level, line, centre, {}, {}, {});
        kept.find(level, line, centre, {}, {}, {});
        carried += kept.carried() ? 1 : 0;
        EXPECT_NEAR(kept.pastThem()[7], fresh.pastThem()[7], 0.05 * fresh.pastThem()[7]) << step;
        if (step % 50 == 25) {
            kept.find(level, line, centre, {}, {}, {});
            EXPECT_EQ(kept.pastThem(), fresh.pastThem()) << step;
        }
    }
    EXPECT_GT(carried, 150);
}

TEST(SmallThings, ASurveyIsOutdatedWhenAShortPathComesOrGoes) {
    Stage stage;
    stage.add(post(0, 0.2, 0.2));
    const Segment line{{-4, 0, 0}, {4, 0, 0}};
    for (const bool shortWay : {false, true}) {
        SmallThings things;
        things.find(stage.commit(), line, 0, {}, {}, {.shortWay = shortWay});
        EXPECT_EQ(things.pastThem() == Bands(0), shortWay);
        EXPECT_FALSE(things.outdatedBy({.shortWay = shortWay}));
        EXPECT_TRUE(things.outdatedBy({.shortWay = !shortWay}));
    }
}

} // namespace
} // namespace earshot::detail::testing
