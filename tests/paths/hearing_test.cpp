#include "paths/site.h"

namespace {

const Vec3 inFront(4, 1.5, 0);
const Vec3 behind(-4, 1.5, 0);

TEST(Diffraction, FollowsKurzeAndersonAndScalesWithItsStrength) {
    Site site;
    site.add(hall({{0.9, 3}}, 0));
    const EarshotSource source = site.addSource(behind);
    // A detour of 0.2 m: Fresnel numbers 0.583, 1.166, 2.332 and 4.665 from 500 Hz up.
    const std::array wanted{11.02, 13.73, 16.67, 19.67};
    const double spreading = 0.214;
    const earshot::Result heard = site.heardFrom(inFront, source);
    for (int i = 0; i < 4; ++i) {
        EXPECT_NEAR(lossOf(heard, 3 + i), wanted[i] + spreading, 0.3);
    }
    site.change([](EarshotSettings& settings) { settings.diffraction_strength = 0.5F; });
    EXPECT_NEAR(lossOf(site.heardFrom(inFront, source)), 13.73 / 2 + spreading, 0.2);
}

TEST(Arrivals, TwoDoorwaysAreHeardAtOnce) {
    Site site;
    site.add(hall({{-4, -3}, {3, 4}}));
    const earshot::Result heard = site.heardFrom(inFront, site.addSource(behind));
    ASSERT_EQ(heard.arrival_count, 2U);
    EXPECT_NEAR(heard.arrivals[0].direction.z, -heard.arrivals[1].direction.z, 1e-3);
    EXPECT_NEAR(heard.spread, 1 - 3.9 / std::hypot(3.9, 3), 0.002);
}

TEST(Smoothness, NothingJumpsPastDoorwaysOrPillars) {
    Soup round = Soup().box({-6, 0, -5}, {6, 3, 5}).insideOut();
    addPillar(round, Vec3(0), 0.7, 48, 12);
    for (const Soup& soup : {hall({{-0.5, 0.5}}), hall({{-4, -3}, {3, 4}}), round}) {
        Site site;
        site.add(soup);
        const Site::Steps worst = site.walk({1.2, 1.7, -4}, {3, 1.7, 4}, site.addSource(behind));
        EXPECT_LT(worst.decibels, 1);
        EXPECT_LT(worst.degrees, 3);
    }
}

// Five centimetres behind an edge the model is steep, so this shows that walk() sees past the
// limiter.
TEST(Smoothness, TheLimiterHoldsBackAFrameButNotALongUpdate) {
    Site site;
    site.add(hall({{0, 3}}, 0));
    const EarshotSource source = site.addSource(behind);
    const Vec3 from(0.05, 1.5, 0.1);
    const Vec3 to(0.05, 1.5, -0.3);
    const Site::Steps limited = site.walk(from, to, source, frame);
    EXPECT_NEAR(limited.decibels, 0.9, 0.01);
    EXPECT_LT(limited.degrees, 3.5); // 2.6 for the route, and a quarter more between routes
    // From 2 to 4 cm into the shadow, the detour grows from 3.8 to 13.8 mm.
    const Site::Steps model = site.walk(from, to, source, Site::longUpdate);
    EXPECT_NEAR(model.decibels, 2.6, 0.1);
    EXPECT_NEAR(model.degrees, 21.8, 1);
}

TEST(Smoothness, ARouteFadesAsItNearsTheLongestAllowed) {
    Site site;
    site.change([](EarshotSettings& settings) { settings.path_max_length = 12; });
    site.add(hall({{2, 3}}));
    const EarshotSource source = site.addSource(behind);
    EXPECT_LT(site.walk(inFront, {4, 1.5, -3.5}, source).decibels, 1);
    EXPECT_GT(lossOf(site.result(site.ear, source)), 35);
    site.walk({4, 1.5, -3.5}, {4, 1.5, -4.8}, source);
    EXPECT_EQ(site.result(site.ear, source).path_status, EARSHOT_PATH_TOO_LONG);
    EXPECT_EQ(site.result(site.ear, source).dry[0], 0);
}

TEST(Doors, CostTheirLossEvenWithAChinkRoundThem) {
    for (const double thickness : {0.0, 0.2}) {
        Site site;
        site.add(hall({{2, 3}}, thickness));
        const EarshotSource source = site.addSource(behind);
        const double open = lossOf(site.heardFrom(inFront, source));
        const EarshotObject door = site.addDoor({-0.02, 0.01, 2.005}, {0.02, 2.095, 2.995}, 20);
        site.run(30);
        EXPECT_NEAR(lossOf(site.result(site.ear, source)), open + 20, 0.2);
        site.setOpenness(door, 0.5F);
        site.run(1);
        EXPECT_NEAR(lossOf(site.result(site.ear, source)), open + 2.97, 0.2);
    }
}

TEST(Doors, SoundGoesRoundAnOpenLeaf) {
    Site site;
    site.add(hall({{2, 3}}));
    site.addDoor({0.1, 0, 1.96}, {1.1, 2.1, 2}, 60);
    const EarshotSource source = site.addSource({-4, 1, 0});
    const earshot::Result heard = site.heardFrom({4, 1, 0}, source);
    EXPECT_NEAR(heard.path_length, std::hypot(3.9, 2) + 1.2 + std::hypot(2.9, 2), 0.01);
    EXPECT_LT(lossOf(heard), 25);
    EXPECT_LT(site.walk({3, 1, 3}, {1, 1, 0}, source).decibels, 1);
}

TEST(Doors, SoundPassesTheHingeOfAnOpenLeaf) {
    Site site;
    site.add(hall({{2, 3}}));
    site.addDoor({-1, 0, 1.98}, {0, 2.1, 2.02}, 40);
    const double round = std::hypot(3, 0.22) + 1.1 + std::hypot(0.4, 3);
    EXPECT_NEAR(site.heardFrom({0.5, 1, -1}, site.addSource({-4, 1, 1.8})).path_length, round,
                0.01);
}

TEST(Doors, ARouteKeepsUpWithASlidingLeaf) {
    Site site;
    site.add(hall({{1, 4}}, 0));
    const EarshotObject leaf = site.addDoor({0.01, 0, 0.9}, {0.02, 2.2, 4.1}, 60);
    const EarshotSource source = site.addSource({-4, 1, 3.5});
    site.moveEar({4, 1, 3.5});
    for (int step = 0; step < 120; ++step) {
        const double rim = 0.9 + 0.02 * step;
        site.setPose(leaf, at(0, 0, 0.02 * step));
        site.run(1);
        if (step > 45) {
            EXPECT_NEAR(site.result(site.ear, source).path_length, 2 * std::hypot(4, 3.5 - rim),
                        0.01);
        }
    }
}

TEST(Doors, CostNothingFromWhenASourceIgnoresThem) {
    Site site;
    site.add(hall({{2, 3}}));
    const EarshotObject door = site.addDoor({-0.02, 0, 2}, {0.02, 2.1, 3}, 20);
    const EarshotSource source = site.addSource(behind);
    const double shut = lossOf(site.heardFrom(inFront, source));
    site.change(source, [&](EarshotSourceDef& def) {
        def.ignore = &door;
        def.ignore_count = 1;
    });
    site.run(1);
    EXPECT_NEAR(lossOf(site.result(site.ear, source)), shut - 20, 0.1);
}

TEST(Doors, AnOpenWayIsFoundPastShutOnes) {
    Site site;
    site.add(hall({{-4.5, -3.5}, {0.5, 1.5}, {2, 3}}));
    site.addDoor({-0.02, 0, 0.5}, {0.02, 2.1, 1.5}, 50);
    site.addDoor({-0.02, 0, 2}, {0.02, 2.1, 3}, 50);
    const earshot::Result heard = site.heardFrom(inFront, site.addSource(behind));
    EXPECT_LT(degreesBetween(fromApi(heard.direction), {-3.9, 0, -3.5}), 1);
}

TEST(Doors, OneThatSlidesAcrossTheMiddleOfAStandingRouteMufflesIt) {
    Site site;
    site.add(hall({{2, 3}}));
    const EarshotObject door = site.addDoor({-0.02, 0, 2}, {0.02, 2.1, 3}, 20);
    site.setPose(door, at(0, 0, -4));
    const EarshotSource source = site.addSource(behind);
    const double open = lossOf(site.heardFrom(inFront, source));
    for (int step = 1; step <= 200; ++step) {
        site.setPose(door, at(0, 0, -4 + 0.02 * step));
        site.run(1);
    }
    site.run(30);
    EXPECT_NEAR(lossOf(site.heard(source)), open + 20, 0.5);
}

TEST(Settling, AListenerWhoStopsHearsJustWhatOnePutThereWould) {
    Random random(21);
    const Soup level = maze(random, 3);
    Site walked;
    Site placed;
    std::vector<std::pair<EarshotSource, EarshotSource>> sources;
    walked.add(level);
    placed.add(level);
    for (int index = 0; index < 40; ++index) {
        const Vec3 spot(random.between(0.3, 14.7), random.between(1.2, 2.8),
                        random.between(0.3, 14.7));
        sources.emplace_back(walked.addSource(spot), placed.addSource(spot));
    }
    const Vec3 end(9.3, 1.7, 5.9);
    walked.moveEar({5.7, 1.7, 9.2}, EARSHOT_MOVE_TELEPORT);
    for (int step = 1; step <= 100; ++step) {
        walked.run(1);
        walked.moveEar(glm::mix(Vec3(5.7, 1.7, 9.2), end, step / 100.0));
    }
    walked.run(90);
    placed.moveEar(end, EARSHOT_MOVE_TELEPORT);
    placed.run(1);
    for (const auto& [one, other] : sources) {
        EXPECT_EQ(walked.heard(one).path_length, placed.heard(other).path_length);
        EXPECT_NEAR(walked.heard(one).spread, placed.heard(other).spread, 1e-5);
    }
}

TEST(Settling, ARoutedSourceThatLosesItsAnswerIsHeardByAllItsRaysAtOnce) {
    Site site;
    site.addWall(2, 0.6F);
    site.addWall(3, 0.6F);
    site.addBox({3.5, -0.1, -0.1}, {3.6, 0.1, 0.1});
    const EarshotSource routed = site.addSource({4, 0, 0});
    const EarshotSource plain = site.add(sourceAt({4, 0, 0}, EARSHOT_OCCLUSION_MULTI_RAY));
    site.run(2);
    ASSERT_EQ(site.heard(routed).path_status, EARSHOT_PATH_FOUND);
    earshot::Volume volume;
    volume.bounded = 1;
    volume.min = {-1, -1, -1};
    volume.max = {1, 1, 1};
    site.set(volume);
    site.run(1);
    ASSERT_EQ(site.heard(routed).path_status, EARSHOT_PATH_OUTSIDE_VOLUME);
    EXPECT_GT(site.heard(plain).wet[0], 0);
    EXPECT_FLOAT_EQ(site.heard(routed).wet[0], site.heard(plain).wet[0]);
}

TEST(Settling, WhatOnlyRaysSeeCausesNoSearchAsItMoves) {
    Site site;
    site.add(hall({{2, 3}}));
    earshot::ObjectDef def;
    def.rays_only = 1;
    const EarshotObject prop = site.add(Soup().box({1, 0, -4}, {1.5, 1, -3.5}), def);
    site.heardFrom(inFront, site.addSource(behind));
    for (int step = 1; step <= 60; ++step) {
        site.setPose(prop, at(0.01 * step, 0, 0));
        site.run(1);
        EXPECT_EQ(site.stats().listener_searches + site.stats().source_searches, 0U);
    }
}

TEST(Settling, ASourceThatWalksIntoASolidIsSmoothedAllTheSame) {
    Site site;
    site.change([](EarshotSettings& now) { now.smoothing_time = 0.2F; });
    site.addBox({2, -1, -1}, {4, 1, 1});
    const EarshotSource source = site.addSource({1.9, 0, 0});
    site.run(2);
    site.setPose(source, at(2.2, 0, 0));
    site.run(1);
    const earshot::Result heard = site.heard(source);
    ASSERT_EQ(heard.path_status, EARSHOT_PATH_IN_SOLID);
    EXPECT_NEAR(heard.dry[0] / heard.distance_gain, std::exp(-frame / 0.2), 0.01);
}

TEST(AwkwardPlaces, ACameraInAWallKeepsItsLastPlaceInTheAir) {
    Site site;
    site.add(hall({{2, 3}}, 0.6));
    const EarshotSource source = site.addSource(behind);
    site.walk({1, 1.5, 0}, {0.3, 1.5, 0}, source);
    const float length = site.result(site.ear, source).path_length;
    for (int step = 1; step <= 28; ++step) {
        site.moveEar({0.3 - 0.02 * step, 1.5, 0});
        site.run(1);
        EXPECT_NEAR(site.result(site.ear, source).path_length, length, 0.01);
    }
}

TEST(AwkwardPlaces, SourcesOnAndInSurfaces) {
    Site site;
    site.add(hall({{2, 3}}).box({-5, 0, -4}, {-3, 2, -2}));
    for (const Vec3& spot : {Vec3(-4, 0, 0), Vec3(-0.1, 0, 0), Vec3(-0.1, 3, 0), Vec3(-0.1, 0, -5),
                             Vec3(-3, 0, -3), Vec3(-6, 3, 5), Vec3(-3.04, 1, -3)}) {
        EXPECT_EQ(site.heardFrom(inFront, site.addSource(spot)).path_status, EARSHOT_PATH_FOUND)
            << spot.x << ' ' << spot.y << ' ' << spot.z;
    }
    EXPECT_EQ(site.heardFrom(inFront, site.addSource({-4, 1, -3})).path_status,
              EARSHOT_PATH_IN_SOLID);
}

TEST(AwkwardPlaces, AnEngineIsHeardFromItsMovingCar) {
    Site site;
    site.add(hall({{2, 3}}));
    const EarshotObject car = site.add(Soup().box({-5, 0, -1}, {-3.7, 2, 1}));
    earshot::SourceDef engine = routedAt({-4, 1, 0});
    engine.ignore = &car;
    engine.ignore_count = 1;
    const EarshotSource source = site.add(engine);
    site.moveEar({4, 1, 0});
    for (int step = 0; step < 60; ++step) {
        const double z = -0.03 * step;
        site.setPose(car, at(0, 0, z));
        site.setPose(source, at(-4, 1, z));
        site.run(1);
        EXPECT_NEAR(site.result(site.ear, source).path_length,
                    std::hypot(3.6, 2 - z) + 0.2 + std::hypot(3.9, 2), 0.01);
    }
}

TEST(Guards, HearWhatAListenerThereWould) {
    Random random(7);
    Site site;
    site.add(maze(random, 3));
    const earshot::SourceDef sound = routedAt({1, 1.5, 1});
    const EarshotSource source = site.add(sound);
    site.run(1);
    std::vector<EarshotVec3> ears;
    for (int i = 0; i < 3; ++i) {
        for (int j = 0; j < 3; ++j) {
            ears.push_back({5 * i + random.between(1, 4), 1.7, 5 * j + random.between(1, 4)});
        }
    }
    std::vector<EarshotResult> heard(ears.size());
    site.hear(sound, ears.data(), static_cast<std::uint32_t>(ears.size()), heard.data());
    for (std::size_t i = 0; i < ears.size(); ++i) {
        const earshot::Result wanted = site.heardFrom(fromApi(ears[i]), source);
        EXPECT_NEAR(lossOf(heard[i]), lossOf(wanted), 0.3);
        EXPECT_LT(glm::distance(headingOf(heard[i]), headingOf(wanted)), 0.1);
    }
}

} // namespace
