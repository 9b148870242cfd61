// Ambiences with pathing: the loudest part, and `outdoors`.
#include <numbers>

#include "paths/ambience_scenes.h"

namespace {

using namespace ambience_scenes;

TEST(Ambience, ARiverIsHeardFromItsNearestPartInSightThroughTheDoor) {
    Site site;
    addLawn(site);
    site.add(cottage(1));
    const EarshotSource river = addRiver(site);
    const earshot::Result heard = site.heardFrom({0, 1.6, -2}, river);
    // The line past the jamb at (5, 1) meets the bank at (10, 4).
    EXPECT_NEAR(levelOf(heard), fadeLevel(std::hypot(10, 6), 40), 0.2);
    EXPECT_LT(degreesOff(heard, {5, 0, 3}), 2);
    EXPECT_EQ(heard.path_status, EARSHOT_PATH_DIRECT);
    EXPECT_AT(heard.position, 10, 1.6, -2);
    EXPECT_FLOAT_EQ(heard.distance_gain, 0.75F);
    EXPECT_EQ(heard.ray_occlusion, 1);
    EXPECT_EQ(heard.occlusion, 0);
}

TEST(Ambience, ARiverThatReachesUnderTheGroundIsHeardFarAlongItsBank) {
    Site site;
    addLawn(site);
    site.add(cottage({}));
    const earshot::Result heard = site.heardFrom({-7, 1.6, -2}, addRiver(site, 0.3));
    // Past the corner at (-5.2, -4.2).
    EXPECT_NEAR(levelOf(heard), fadeLevel(std::hypot(17, 17 * 2.2 / 1.8, 1.3), 40), 1.5);
}

TEST(Ambience, ARockInARiverHidesOnlyItself) {
    Site site;
    addLawn(site);
    site.add(Soup().box({9, -1, -1}, {12, 4, 1}));
    const EarshotSource river = addRiver(site);
    const earshot::Result open = site.heardFrom({5, 1.6, 0}, river);
    EXPECT_NEAR(levelOf(open), fadeLevel(std::hypot(5, 1.25), 40), 0.1);
    EXPECT_LT(degreesOff(open, {1, 0, 0}), 15);

    addLossy(site, cottage({}), 30);
    site.run(40);
    EXPECT_NEAR(levelOf(site.heardFrom({0, 1.6, 0}, river)), fadeLevel(10.5, 40) - 30, 0.5);
}

TEST(Ambience, AnotherArmOfAPolygonIsHeardWhenTheNearestIsWalledOff) {
    Site site;
    site.add(Soup().box({1, -200, -200}, {1.2, 200, 200}));
    const std::array<double, 16> horseshoe{-6, -30, 3,  -30, 3,  30, 2,  30,
                                           2,  -29, -5, -29, -5, 30, -6, 30};
    earshot::Shape shape = areaBox(Vec3(0), Vec3(0), 10);
    shape.kind = EARSHOT_SHAPE_POLYGON;
    shape.points = horseshoe.data();
    shape.point_count = 8;
    shape.top = 2;
    const earshot::Result heard = site.heardFrom({0, 1, 0}, addArea(site, shape));
    EXPECT_NEAR(heard.dry[kilohertz], 0.5, 1e-3);
    EXPECT_AT(heard.direction, -1, 0, 0);
    EXPECT_AT(heard.position, 2, 1, 0);
}

TEST(Ambience, IsAsLoudAsTheLoudestOfItsPointsFromAnyRoom) {
    Random random(12);
    for (int round = 0; round < 3; ++round) {
        const double angle = random.between(0, 2 * std::numbers::pi);
        const auto turned = [&](const Vec3& p) {
            return Vec3(p.x * std::cos(angle) + p.z * std::sin(angle), p.y,
                        p.z * std::cos(angle) - p.x * std::sin(angle));
        };
        Site site;
        addLawn(site);
        Soup house = threeRooms();
        for (auto& triangle : house.triangles) {
            std::ranges::transform(triangle, triangle.begin(), turned);
        }
        site.add(house);
        const Vec3 centre(12, 0.5, random.between(-8, 8));
        earshot::Shape pond = areaBox(Vec3(0), Vec3(0), 60);
        pond.kind = EARSHOT_SHAPE_SPHERE;
        pond.center = toApi(turned(centre));
        pond.radius = 3;
        const EarshotSource whole = addArea(site, pond);
        earshot::Attenuation fade;
        fade.model = EARSHOT_MODEL_LINEAR;
        fade.min_distance = 0;
        fade.max_distance = 60;
        std::vector<EarshotSource> points;
        for (int step = 0; step < 48; ++step) {
            const double about = step * std::numbers::pi / 24;
            earshot::SourceDef def = routedAt(
                toApi(turned(centre + Vec3(2.83 * std::cos(about), 1, 2.83 * std::sin(about)))));
            def.attenuation = &fade;
            points.push_back(site.add(def));
        }
        for (const double x : {3.5, 0.0, -3.5}) {
            const Vec3 ear = turned({x, 1.6, random.between(-3.5, 3.5)});
            const double level = levelOf(site.heardFrom(ear, whole));
            EXPECT_NEAR(level, levelOf(std::ranges::max(resultsOf(site, points), {}, levelOf)), 2)
                << "round " << round << ", x " << x;
        }
    }
}

TEST(Ambience, OneThatIsNotOutdoorsFillsTheHouse) {
    Site site;
    site.add(cottage({}));
    const earshot::Result heard =
        site.heardFrom({0, 1.6, 0}, addArea(site, areaBox(Vec3(-50), Vec3(50), 5)));
    EXPECT_EQ(heard.dry[kilohertz], 1);
    EXPECT_EQ(heard.spread, 1);
}

TEST(Outdoors, RainIsAllRoundInTheStreetAndPassesEachStoreyAtItsLoss) {
    Site site;
    Soup floors;
    for (const double y : {3, 6, 9}) {
        floors.box({-5, y, -4}, {5, y + 0.2, 4});
    }
    addLossy(site, floors, 15);
    Soup walls = Soup().box({-5.2, -1, -4.2}, {5.2, 0, 4.2});
    walls.box({-5.2, 0, -4.2}, {-5, 9.2, 4.2}).box({5, 0, -4.2}, {5.2, 9.2, 4.2});
    site.add(walls.box({-5, 0, -4.2}, {5, 9.2, -4}).box({-5, 0, 4}, {5, 9.2, 4.2}));
    const EarshotSource rain = addRain(site);

    const earshot::Result street = site.heardFrom({9, 1.6, 0}, rain);
    EXPECT_EQ(street.dry[kilohertz], 1);
    EXPECT_EQ(street.spread, 1);
    EXPECT_EQ(street.occlusion, 0);
    for (int under = 1; under <= 3; ++under) {
        const double y = 10.6 - 3 * under;
        const earshot::Result heard = site.heardFrom({0, y, 0}, rain);
        EXPECT_NEAR(levelOf(heard), fadeLevel(9.2 - y, 100) - 15 * under, 0.1);
        EXPECT_AT(heard.direction, 0, 1, 0);
        EXPECT_EQ(heard.distance_gain, 1);
        EXPECT_GT(heard.occlusion, 0);
        EXPECT_LE(heard.occlusion + heard.obstruction, heard.ray_occlusion + heard.ray_obstruction);
    }
}

TEST(Outdoors, RainPassesTheWallsUnderAnOpaqueRoofWithOrWithoutPathing) {
    Site site;
    addLawn(site);
    addLossy(site, cottage({}), 30);
    site.add(Soup().box({-5.2, 3.2, -4.2}, {5.2, 9, 4.2}));
    const EarshotSource rain = addRain(site);
    for (const bool pathing : {true, false}) {
        site.change(rain, [&](EarshotSourceDef& def) { def.pathing = pathing ? 1 : 0; });
        const earshot::Result heard = site.heardFrom({0, 1.6, 0}, rain);
        EXPECT_NEAR(levelOf(heard), fadeLevel(4.2, 100) - 30, 0.1);
        EXPECT_GT(heard.spread, 0.9);
        EXPECT_EQ(heard.path_status, pathing ? EARSHOT_PATH_UNREACHABLE : EARSHOT_PATH_OFF);
        EXPECT_EQ(site.heardFrom({9, 1.6, 0}, rain).dry[kilohertz], 1);
    }
}

TEST(Outdoors, UnderAPorchRainFadesOnlyByTheDistanceToItsEdge) {
    Site site;
    addLawn(site);
    site.add(cottage({}).box({5.2, 2.6, -4}, {8, 2.8, 4}));
    const earshot::Result heard = site.heardFrom({7, 1.6, 0.3}, addRain(site, 5));
    EXPECT_NEAR(levelOf(heard), fadeLevel(1, 5), 0.2);
    EXPECT_LT(degreesOff(heard, {1, 0, 0}), 10);
}

TEST(Outdoors, RainHoldsSteadyForWhoeverWalksPastTheDoor) {
    Site site;
    addLawn(site);
    site.add(threeRooms());
    const EarshotSource rain = addRain(site);
    for (int step = 0; step < 200; ++step) {
        site.moveEar({3, 1.6, 1.5 - 0.02 * step});
        site.run(1);
        ASSERT_GT(levelOf(site.heard(rain)), -1.5) << step;
    }
}

TEST(Ambience, ItsLoudestPartIsDrawn) {
    Site site;
    addLawn(site);
    site.add(cottage(1));
    site.heardFrom({0, 1.6, -2}, addRiver(site));
    earshot::DebugDef what;
    what.listener = site.ear;
    what.flags = EARSHOT_DRAW_AREAS;
    const auto drawing = site.draw(what);
    ASSERT_EQ(drawing.label_count, 1U);
    EXPECT_LT(apart(drawing.labels[0].position, EarshotVec3{10, 1.6, 4}), 0.5);
}

TEST(Outdoors, PanesHideTheSkyButDomesAndOtherLayersDoNot) {
    Site site;
    site.change([](EarshotSettings& now) { now.path_layers = 1; });
    site.add(Soup().box({-900, 300, -900}, {900, 301, 900}));
    earshot::ObjectDef unseen;
    unseen.layer = 3;
    site.add(Soup().box({-50, 8, -50}, {50, 9, 50}), unseen);
    const EarshotSource rain = addRain(site);
    EXPECT_EQ(site.heardFrom({0, 1.6, 0}, rain).dry[kilohertz], 1);

    site.change(rain, [](EarshotSourceDef& def) { def.layers = 1; });
    addLawn(site);
    addLossy(site, cottage({}), 20, true);
    site.run(40);
    EXPECT_NEAR(levelOf(site.heard(rain)), fadeLevel(1.6, 100) - 20, 0.5);
}

class AmbienceInBothModes : public testing::TestWithParam<Mode> {};
INSTANTIATE_TEST_SUITE_P(, AmbienceInBothModes, testing::Values(Mode::game, Mode::exact),
                         testing::PrintToStringParamName());

TEST_P(AmbienceInBothModes, RainFollowsDoorsAsTheyOpenAndShut) {
    Game game(GetParam());
    addLawn(game);
    game.add(cottage(1, -2));
    const EarshotObject east = game.addDoor({5.08, 0, 1}, {5.12, 2.1, 2}, 20);
    const EarshotObject west = game.addDoor({-5.12, 0, -2}, {-5.08, 2.1, -1}, 35);
    const EarshotSource rain = addRain(game);
    game.moveEar({0, 1.6, 0});
    game.load();
    const auto expectFrom = [&](const Vec3& way, double loss) {
        game.play(30);
        EXPECT_NEAR(levelOf(game.heard(rain)), fadeLevel(5.4, 100) - loss, 0.5);
        EXPECT_LT(degreesOff(game.heard(rain), way), 10);
    };
    const auto open = [&](EarshotObject door, float openness) {
        game.change(door, [&](EarshotObjectDef& def) { def.openness = openness; });
    };
    expectFrom({5, 0, 1.5}, 20);
    open(west, 1);
    expectFrom({-5, 0, -1.5}, 0);
    open(west, 0);
    expectFrom({5, 0, 1.5}, 20);
    open(east, 1);
    expectFrom({5, 0, 1.5}, 0);
}

TEST_P(AmbienceInBothModes, ANewOneIsRightInItsFirstUpdate) {
    Game game(GetParam());
    addLawn(game);
    game.add(threeRooms());
    game.addSource({0, 1, 0});
    game.moveEar({-4, 1.6, 0});
    game.load();
    const std::vector<EarshotSource> areas{addRain(game), addRiver(game)};
    game.play(1);
    const std::vector<EarshotResult> first = resultsOf(game, areas);
    game.play(60);
    for (std::size_t index = 0; index < areas.size(); ++index) {
        EXPECT_EQ(first[index].path_status, EARSHOT_PATH_FOUND);
        EXPECT_NEAR(levelOf(first[index]), levelOf(game.heard(areas[index])), 1);
        EXPECT_LT(degreesOff(first[index], {2, 0, 2.4}), 5);
    }
}

TEST_P(AmbienceInBothModes, NothingJumpsAndTheWayThereIsForgotten) {
    Game game(GetParam());
    addLawn(game);
    Soup house = cottage(1, -2);
    addCrossWall(house, 1.5, -3.3);
    addLossy(game, house.box({5.2, 2.6, -3}, {7, 2.8, 3}), 45);
    const std::vector<EarshotSource> areas{addRain(game, 30), addRiver(game, 0.3)};
    const std::array<Vec3, 7> stops{{{8, 1.6, 1.5},
                                     {3, 1.6, 1.5},
                                     {3, 1.6, -2.8},
                                     {0, 1.6, -2.8},
                                     {0, 1.6, 2},
                                     {-4, 1.6, -1.5},
                                     {-7, 1.6, -1.5}}};
    game.moveEar(stops[0]);
    game.load();
    std::vector<std::vector<EarshotResult>> walked;
    std::vector<EarshotResult> before = resultsOf(game, areas);
    for (std::size_t stop = 1; stop < stops.size(); ++stop) {
        const auto steps =
            static_cast<int>(std::ceil(glm::distance(stops[stop - 1], stops[stop]) / 0.02));
        for (int step = 1; step <= steps + 60; ++step) {
            game.moveEar(glm::mix(stops[stop - 1], stops[stop], std::min(1.0, 1.0 * step / steps)));
            game.play(1);
            const std::vector<EarshotResult> now = resultsOf(game, areas);
            for (std::size_t area = 0; area < areas.size(); ++area) {
                ASSERT_NEAR(levelOf(now[area]), levelOf(before[area]), 1);
                ASSERT_LT(glm::distance(headingOf(now[area]), headingOf(before[area])), 0.052);
            }
            before = now;
        }
        walked.push_back(before);
    }
    for (std::size_t stop = 1; stop < stops.size(); ++stop) {
        game.moveEar(stops[stop], EARSHOT_MOVE_TELEPORT);
        game.play(GetParam() == Mode::exact ? 1 : 60);
        for (std::size_t area = 0; area < areas.size(); ++area) {
            const earshot::Result placed = game.heard(areas[area]);
            EXPECT_NEAR(levelOf(placed), levelOf(walked[stop - 1][area]), 0.05) << stop;
            EXPECT_LT(glm::distance(headingOf(placed), headingOf(walked[stop - 1][area])), 0.01);
        }
    }
}

TEST(Ambience, ResultsAreTheSameAtAnyThreadCount) {
    const auto levels = [](std::uint32_t threads) {
        Site site(deterministic(threads));
        addLawn(site);
        addLossy(site, threeRooms(), 50);
        std::vector<EarshotSource> areas;
        for (int count = 0; count < 20; ++count) {
            areas.push_back(addRain(site, 20 + static_cast<float>(count)));
            areas.push_back(addRiver(site, 0.1 * count));
        }
        std::vector<float> heard;
        for (int step = 0; step < 60; ++step) {
            site.moveEar({0, 1.6, -3 + 0.05 * step});
            site.run(1);
            for (const EarshotResult& result : resultsOf(site, areas)) {
                heard.insert(heard.end(), {result.dry[kilohertz], result.direction.x});
            }
        }
        return heard;
    };
    EXPECT_EQ(levels(1), levels(3));
}

TEST(Ambience, EarsHearWhatListenersWould) {
    Site site;
    addLawn(site);
    addLossy(site, threeRooms(), 50);
    const std::array<EarshotVec3, 4> ears{{{8, 1.6, 0}, {3, 1.6, 0}, {0, 1.6, 0}, {-4, 1.6, 0}}};
    for (const EarshotSource area : {addRain(site), addRiver(site)}) {
        site.run(1);
        const auto sound = site.def(area);
        std::array<earshot::Result, ears.size()> heard;
        ASSERT_EQ(earshot_hear(site.get(), &sound, ears.data(), ears.size(), sizeof(ears[0]),
                               heard.data(), sizeof(heard[0])),
                  EARSHOT_OK);
        for (std::size_t index = 0; index < ears.size(); ++index) {
            const earshot::Result wanted = site.heardFrom(fromApi(ears[index]), area);
            EXPECT_NEAR(levelOf(heard[index]), levelOf(wanted), 0.5) << index;
            EXPECT_LT(glm::distance(headingOf(heard[index]), headingOf(wanted)), 0.05) << index;
            EXPECT_EQ(heard[index].path_status, wanted.path_status);
        }
    }
}

} // namespace
