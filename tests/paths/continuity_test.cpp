// The model has no jumps, before any limiter or smoothing.
#include "paths/continuity.h"

#include "paths/ambience_scenes.h"

namespace {

using namespace ambience_scenes;

Soup bareHall() { return Soup().box({-6, 0, -5}, {6, 3, 5}).insideOut(); }

// A hatch of 0.8 x 0.8 m in the hall's middle wall.
Soup hallWithHatch(double thickness) {
    const double x = thickness / 2;
    Soup soup = bareHall();
    soup.box({-x, 0, -5}, {x, 1, 5}).box({-x, 1.8, -5}, {x, 3, 5});
    return soup.box({-x, 1, -5}, {x, 1.8, -0.4}).box({-x, 1, 0.4}, {x, 1.8, 5});
}

Soup hallWithScreen() { return bareHall().box({-0.1, 0, -2}, {0.1, 2.2, 2}); }

// In the half of the hall on one side of x = 0.
Vec3 placeInHall(Random& random, double side) {
    return {side * random.between(1, 5.7), random.between(0.5, 2.6), random.between(-4.7, 4.7)};
}

// Along random lines in one half of the hall, with the source in the other.
void expectContinuous(const Soup& soup, const JumpLimits& limits = {}, float radius = 0) {
    Random random(18);
    Site site;
    site.add(soup);
    for (int line = 0; line < 8; ++line) {
        earshot::SourceDef def = routedAt(toApi(placeInHall(random, -1)));
        def.radius = radius;
        const EarshotSource source = site.add(def);
        const Vec3 from = placeInHall(random, 1);
        EXPECT_TRUE(isContinuous(site, source, from, placeInHall(random, 1), limits))
            << "line " << line;
        site.destroy(source);
    }
}

// Through a place where the model is hard to get right, along each axis in turn.
void expectContinuousAt(const Soup& soup, const Vec3& source, const Vec3& ear,
                        const JumpLimits& limits = {}, float radius = 0) {
    Site site;
    site.add(soup);
    earshot::SourceDef def = routedAt(toApi(source));
    def.radius = radius;
    const EarshotSource id = site.add(def);
    for (int axis = 0; axis < 3; ++axis) {
        Vec3 reach(0);
        reach[axis] = 0.3;
        EXPECT_TRUE(isContinuous(site, id, ear - reach, ear + reach, limits)) << "axis " << axis;
    }
}

TEST(Continuity, ASteepSlopeIsToldFromASmallJump) {
    const auto check = [](double slope, double jump) {
        return isContinuous({0, 0, 0}, {1, 0, 0}, [&](const Vec3& place) {
            const double ramp = slope * std::clamp(place.x - 0.3, 0.0, 0.01);
            return Readings{{"a level", {ramp + (place.x > 0.7 ? jump : 0), 0, 0}, 0.1}};
        });
    };
    EXPECT_TRUE(check(2000, 0));
    EXPECT_FALSE(check(2000, 0.11));
    EXPECT_FALSE(check(0, std::nan("")));
}

TEST(Continuity, AsSightIsLostAtADoorwayOrACorner) {
    expectContinuous(hall({{-0.5, 0.5}}));
    expectContinuous(hall({{-0.5, 0.5}}, 0));
    expectContinuous(bareHall().box({-0.5, 0, -5}, {0.5, 3, 1}));
}

TEST(Continuity, AsBendsMoveFromEdgeToEdge) {
    Soup round = bareHall();
    expectContinuous(addPillar(round, Vec3(0), 0.7, 48, 1));
    expectContinuous(bareHall().box({-0.5, 0, -0.6}, {0.5, 3, 0.6}));
    expectContinuous(bareHall().box({-0.6, 0, -5}, {-0.5, 3, 1}).box({0.5, 0, -1}, {0.6, 3, 5}));
}

TEST(Continuity, AsOneRouteTakesOverFromAnother) {
    expectContinuous(hall({{-3, -2}, {2, 3}}));
    expectContinuous(hall({{-3, -2}, {0, 0.8}, {2, 3}}));
}

// The way through the third doorway goes from one corner of its jamb to both.
TEST(Continuity, AsASecondWayTakesOnABend) {
    expectContinuousAt(hall({{-3, -2}, {0, 0.8}, {2, 3}}), {-4.88, 2, -3.88}, {5.11, 0.96, 1.99});
}

TEST(Continuity, AsTheWaysOverAndRoundACornerPart) {
    // Ways that arrive within two degrees of each other are one, which leaves a small step.
    constexpr JumpLimits limits{.decibels = 0.5, .degrees = 2};
    expectContinuousAt(hallWithScreen(), {-1.99, 1.85, -3.15}, {3.19, 2.49, -0.15}, limits);
    expectContinuousAt(hallWithScreen(), {-2.21, 2.02, 1.47}, {3.59, 2.37, 2.93}, limits);
    expectContinuousAt(hallWithScreen(), {-4.25, 2.42, 2.17}, {3.39, 1.84, 1.64}, limits);
}

TEST(Continuity, ThroughNarrowOpenings) {
    expectContinuous(hall({{-0.1, 0.1}}));
    expectContinuous(hallWithHatch(0));
    expectContinuous(hallWithHatch(0.2));
}

// Diagonals of the wall's faces end in that corner too, and may hold the bend.
TEST(Continuity, WhileABendRestsInTheCornerOfAHatch) {
    expectContinuousAt(hallWithHatch(0), {-1.8876, 0.6332, 3.7802}, {2.5746, 1.2679, -0.9792});
    expectContinuousAt(hallWithHatch(0.2), {-4.7134, 1.0819, -0.3307}, {2.1027, 2.2255, -2.4128});
    expectContinuousAt(hallWithHatch(0.2), {-2.1072, 1.6957, 0.8768}, {2.2806, 1.9574, -3.3403});
}

// The search may miss a second way that is 10 dB down, and find it a step farther on.
TEST(Continuity, InAMazeOnlyAFaintWayComesOrGoesAtOnce) {
    Random random(19);
    for (int round = 0; round < 8; ++round) {
        Site site;
        site.add(maze(random, 2));
        const EarshotSource source = site.addSource(placeInMaze(random, 2));
        const Vec3 from{5.4, 1.6, random.between(0.4, 4.6)};
        EXPECT_TRUE(isContinuous(site, source, from, {9.6, 1.8, random.between(0.4, 4.6)},
                                 {.decibels = 1, .degrees = 15, .blockage = 0.04}))
            << round;
    }
}

TEST(Continuity, AsARouteReachesTheLongestAllowed) {
    Site site;
    site.change([](EarshotSettings& settings) { settings.path_max_length = 12; });
    site.add(hall({{2, 3}}));
    const EarshotSource source = site.addSource({-4, 1.5, 0});
    EXPECT_TRUE(isContinuous(site, source, {4, 1.5, 0}, {4, 1.5, -4.8}));
    EXPECT_EQ(site.heard(source).path_status, EARSHOT_PATH_TOO_LONG);
}

TEST(Continuity, AsASourceWithAConeMoves) {
    Site site;
    site.add(hall({{-3, -2}, {2, 3}}));
    earshot::Attenuation horn;
    horn.cone_inner = 60;
    horn.cone_outer = 240;
    horn.cone_outer_gain = 0.2F;
    earshot::SourceDef def = routedAt({0, 0, 0});
    def.attenuation = &horn;
    const EarshotSource source = site.add(def);
    site.moveEar({4, 1.6, 0.5});
    EXPECT_TRUE(isContinuous({-1.5, 1, -4.5}, {-3, 1.8, 4.5}, [&](const Vec3& place) {
        site.setPose(source, at(place.x, place.y, place.z), EARSHOT_MOVE_TELEPORT);
        site.run(1);
        return readingsOf(site.heard(source));
    }));
}

TEST(Continuity, AsALargeSourceComesIntoSight) {
    expectContinuous(hall({{-0.5, 0.5}}), {}, 1);
    // Its first sliver is louder at 8 kHz than the route is.
    expectContinuousAt(hall({{-0.5, 0.5}}), {-1.7, 0.72, -0.03}, {3.56, 1.83, -4.16}, {}, 1);
}

TEST(Continuity, BehindAWallAndPastAPillar) {
    Site site;
    addLossy(site, hall({}), 30);
    Soup pillar;
    site.add(addPillar(pillar, {-2, 0, 0}, 0.15, 16, 3));
    // With no route the blockage is the rays' own, which steps as each ray meets the pillar.
    EXPECT_TRUE(isContinuous(site, site.addSource({-4, 1.5, 0}), {4, 1.5, -1}, {4, 1.5, 1},
                             {.blockage = 1}));
}

// An ambience is heard from the best of a few points, so it has small steps.
struct AmbienceContinuity : testing::Test, Site {
    AmbienceContinuity() {
        // A small volume keeps each listener's search short.
        earshot::Volume volume;
        volume.bounded = 1;
        volume.min = {-8, -1, -25};
        volume.max = {15, 4, 25};
        set(volume);
        add(Soup().box({-16, -1, -30}, {16, 0, 30}));
        add(cottage(1, -2));
    }

    void expectContinuousIndoors(EarshotSource source) {
        constexpr JumpLimits limits{.decibels = 0.5, .degrees = 5, .blockage = 0.02};
        EXPECT_TRUE(isContinuous(*this, source, {4.1, 1.2, -3.7}, {3.5, 1.6, 3.7}, limits));
        EXPECT_TRUE(isContinuous(*this, source, {-4, 1.6, 3}, {4.5, 1.1, -3.5}, limits));
        EXPECT_TRUE(isContinuous(*this, source, {2, 1.6, 1.5}, {7, 1.6, 1.5}, limits));
        // On a walk its parts are followed, and are searched for only now and then. A rival by the
        // second door is thus found late, and only the limiter smooths the turn towards it.
        EXPECT_LT(walk({7, 1.6, 1.5}, {-4, 1.6, 1.2}, source, longUpdate).decibels,
                  limits.decibels);
        EXPECT_LT(walk({7, 1.6, 1.5}, {2.5, 1.6, 1.2}, source, longUpdate).degrees, limits.degrees);
    }
};

TEST_F(AmbienceContinuity, OfRainThatComesInByTwoDoors) { expectContinuousIndoors(addRain(*this)); }

TEST_F(AmbienceContinuity, OfARiverWhoseLoudestPartSlidesAlongIt) {
    expectContinuousIndoors(addRiver(*this));
}

} // namespace
