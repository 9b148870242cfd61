// What is heard along the straight line: past small things, and from ends that are sunk in a floor.
#include "paths/site.h"

namespace {

earshot::ObjectDef madeOfBoard(Site& site) {
    earshot::MaterialDef board;
    std::ranges::fill(board.transmission_loss, 30.F);
    earshot::ObjectDef def;
    def.material = site.add(board);
    return def;
}

EarshotResult heardOnce(Site& site, const earshot::SourceDef& sound, const Vec3& from) {
    const EarshotVec3 ear = toApi(from);
    EarshotResult result{};
    EXPECT_TRUE(site.hear(sound, &ear, 1, &result));
    return result;
}

TEST(StraightLine, APartyBehindBoardIsSteadyPastAPillar) {
    Site site;
    site.add(hall({}), madeOfBoard(site));
    Soup pillar;
    site.add(addPillar(pillar, {-2, 0, 0}, 0.15, 16, 3));
    const EarshotSource party = site.addSource({-4, 1.5, 0});
    // The detour is 7.5 mm at most, which costs 10 log10(1 + 40 x 0.0075 / 0.343) = 2.7 dB.
    EXPECT_NEAR(lossOf(site.heardFrom({4, 1.5, 0}, party)), 32.7, 0.15);
    EXPECT_NEAR(lossOf(heardOnce(site, routedAt({-4, 1.5, 0}), {4, 1.5, 0})), 32.7, 0.15);
    EXPECT_NEAR(lossOf(site.heardFrom({4, 1.5, 1}, party)), 30, 0.01);
    EXPECT_LT(site.walk({4, 1.5, -1}, {4, 1.5, 1}, party).decibels, 0.2);
    EXPECT_GT(site.heardFrom({4, 1.5, 0}, party).ray_obstruction, 0);

    site.change(party, [](EarshotSourceDef& def) { def.diffraction_scale = 2; });
    site.run(1);
    EXPECT_NEAR(lossOf(site.heard(party)), 35.4, 0.3);
    site.change([](EarshotSettings& now) { now.diffraction_strength = 0; });
    site.run(1);
    EXPECT_NEAR(lossOf(site.heard(party)), 30, 0.02);
}

TEST(StraightLine, APersonWhoWalksByHardlyMatters) {
    Site site;
    site.add(hall({}), madeOfBoard(site));
    const EarshotObject person = site.add(Soup().box({-2.15, 0, -0.25}, {-1.85, 1.8, 0.25}));
    const EarshotSource party = site.addSource({-4, 1.5, 0});
    double before = 30;
    site.moveEar({4, 1.5, 0}, EARSHOT_MOVE_TELEPORT);
    for (int step = -50; step <= 50; ++step) {
        site.setPose(person, at(0, 0, 0.02 * step));
        site.run(1);
        const double now = lossOf(site.heard(party));
        EXPECT_LT(now, 36);
        EXPECT_NEAR(now, before, 0.6) << step;
        before = now;
    }
}

TEST(StraightLine, APillarThatALoudRouteHidIsFoundWhenThatShuts) {
    Site site;
    site.add(hall({{0.5, 1.5}}), madeOfBoard(site));
    site.add(Soup().box({-2.1, 0, -0.1}, {-1.9, 3, 0.1}));
    const EarshotSource party = site.addSource({-4, 1.5, 0});
    site.change(party, [](EarshotSourceDef& def) { def.diffraction_scale = 0; });
    site.heardFrom({4, 1.5, 0.1}, party);
    for (int step = 1; step <= 10; ++step) {
        site.moveEar({4, 1.5, 0.1 - 0.01 * step});
        site.run(1);
    }
    site.add(Soup().box({-0.1, 0, 0.5}, {0.1, 2.1, 1.5}));
    site.run(30);
    EXPECT_NEAR(lossOf(site.heard(party)), 30, 0.05);
}

TEST(StraightLine, ASunkenFootstepSoundsAsOneOnTheFloor) {
    for (const bool doorway : {false, true}) {
        Site site;
        site.change([](EarshotSettings& now) { now.surface_depth = 0.2F; });
        site.add(Soup().box({-9, -1, -9}, {9, 0, 9}));
        site.add(doorway ? hall({{2, 3}}) : hall({}), madeOfBoard(site));
        const EarshotSource clean = site.addSource({-3, 0.002, -1});
        const EarshotSource sunken = site.addSource({-3, -0.15, -1});
        const EarshotSource buried = site.addSource({-3, -0.25, -1});
        for (const Vec3& ear : {Vec3(4, 1.6, 0), Vec3(-5, 1.6, 3)}) {
            const EarshotResult wanted = site.heardFrom(ear, clean);
            for (const EarshotResult& heard : {EarshotResult(site.heard(sunken)),
                                               heardOnce(site, routedAt({-3, -0.15, -1}), ear)}) {
                EXPECT_EQ(heard.path_status, wanted.path_status);
                EXPECT_NEAR(lossOf(heard), lossOf(wanted), 0.2);
                EXPECT_NEAR(heard.ray_occlusion, wanted.ray_occlusion, 1e-4);
            }
            EXPECT_EQ(site.heard(buried).dry[0], 0);
        }
        // So does a sunken listener.
        EXPECT_NEAR(lossOf(site.heardFrom({4, -0.1, 0}, clean)),
                    lossOf(site.heardFrom({4, 0.002, 0}, clean)), 0.2);
    }
}

TEST(StraightLine, ARoomThatFacesOutwardsKeepsItsFootsteps) {
    Site site;
    site.add(Soup().box({-4, 0, -4}, {4, 3, 4}));
    const EarshotSource step = site.addSource({2, 0.02, 1});
    EXPECT_NEAR(lossOf(site.heardFrom({-2, 1.6, 0}, step)), 0, 0.01);
    EXPECT_EQ(site.heard(step).ray_occlusion, 0);
    const EarshotSource voice = site.addSource({2, 1.5, 1});
    EXPECT_NEAR(lossOf(site.heardFrom({-3.98, 1.6, 0}, voice)), 0, 0.01);
}

} // namespace
