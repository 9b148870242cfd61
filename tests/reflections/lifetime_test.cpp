// The field of reverb, as levels, sources and settings come and go.
#include <earshot/middleware.h>

#include "reflections/rooms.h"

namespace {

const Vec3 roomCorner(4, 2, 4);
constexpr double roomArea = 256;

TEST(ReverbLifetime, ARoomThatLoadsRoundAStillListenerAndSourceIsHeard) {
    for (const Mode mode : {Mode::game, Mode::exact}) {
        Game game(mode);
        const EarshotSource source = game.add(reflectingAt({2, 1, 2}));
        game.load();
        EXPECT_EQ(game.heard(source).wet[kilohertz], 0);
        game.add(shell(-roomCorner, roomCorner), lined(game, 0.2F));
        game.play(60);
        EXPECT_NEAR(wetOf(game.heard(source)), diffuseLevel(roomArea, 0.2), 1);
    }
}

TEST(ReverbLifetime, AQueryMayBeTheFirstToAskForIt) {
    Site site;
    site.add(shell(-roomCorner, roomCorner), lined(site, 0.2F));
    site.update(frame);
    const EarshotVec3 ear{-2, 0, 1};
    for (int round = 0; round < 2; ++round) {
        EarshotResult heard{};
        ASSERT_TRUE(site.hear(reflectingAt({2, 1, 2}), &ear, 1, &heard));
        EXPECT_NEAR(wetOf(heard), diffuseLevel(roomArea, 0.2), 1);
        site.update(frame);
    }
}

TEST(ReverbLifetime, ItFollowsTheLevelAfterTheHostsRaysComeLate) {
    Site site;
    std::vector<std::uint64_t> batches;
    const EarshotPhysics physics{
        sizeof physics, 0,
        [](void* user, std::uint64_t batch, const EarshotPhysicsRay*, std::uint32_t, std::size_t) {
            static_cast<std::vector<std::uint64_t>*>(user)->push_back(batch);
        },
        &batches};
    ASSERT_EQ(earshot_world_set_physics(site.get(), &physics), EARSHOT_OK);
    const auto play = [&] {
        for (int count = 0; count < 60; ++count) {
            site.update(frame);
            for (const std::uint64_t batch : std::exchange(batches, {})) {
                earshot_physics_answer(site.get(), batch, nullptr, 0, 0);
            }
        }
    };
    const EarshotObject live = site.add(shell(-roomCorner, roomCorner), lined(site, 0.05F));
    const EarshotSource source = site.add(reflectingAt({2, 1, 2}));
    play();
    site.destroy(live);
    site.add(shell(-roomCorner, roomCorner), lined(site, 0.3F));
    play();
    EXPECT_NEAR(wetOf(site.heard(source)), diffuseLevel(roomArea, 0.3), 1);
}

TEST(ReverbLifetime, ASourceThatLeavesRangeGlidesToAnEstimateWhichIsCounted) {
    Site site;
    site.add(shell(-roomCorner, roomCorner), lined(site, 0.05F));
    const EarshotSource source = site.add(reflectingAt({3, 1, 3}));
    site.run(30);
    double last = site.heard(source).wet[kilohertz];
    const double first = last;
    site.change([](EarshotSettings& settings) { settings.occlusion_max_distance = 2; });
    for (int count = 0; count < 40; ++count) {
        site.update(frame);
        const double now = site.heard(source).wet[kilohertz];
        EXPECT_LT(std::abs(now - std::exchange(last, now)), 0.15 * first) << count;
    }
    EXPECT_NEAR(last, site.heard(source).dry[kilohertz], 1e-3);
    EXPECT_EQ(site.stats().estimated_reverbs, 1U);
    site.destroy(source);
    site.update(frame);
    EXPECT_EQ(site.stats().estimated_reverbs, 0U);
}

TEST(ReverbLifetime, ACutToACameraCloseByKeepsIt) {
    Game game;
    game.add(shell(-roomCorner, roomCorner), lined(game, 0.1F));
    const EarshotSource source = game.add(reflectingAt({2, 1, 2}));
    game.load();
    game.moveEar({0.5, 0, 0}, EARSHOT_MOVE_TELEPORT);
    for (int count = 0; count < 20; ++count) {
        game.play(1);
        EXPECT_NEAR(wetOf(game.heard(source)), diffuseLevel(roomArea, 0.1), 1) << count;
    }
}

TEST(ReverbLifetime, AMiddlewaresDefaultSendFollowsHowLiveTheRoomIs) {
    const auto sendIn = [](float absorption) {
        Site site;
        site.add(shell(-roomCorner, roomCorner), lined(site, absorption));
        const earshot::Result heard = site.heardFrom({0, 0, 0}, site.add(reflectingAt({2, 1, 2})));
        EarshotWwise values{};
        values.size = sizeof values;
        EXPECT_EQ(earshot_result_to_wwise(&heard, {0, 0, 0}, nullptr, &values), EARSHOT_OK);
        return decibelsOf(values.wet_volume);
    };
    EXPECT_NEAR(sendIn(0.05F) - sendIn(0.2F),
                diffuseLevel(roomArea, 0.05) - diffuseLevel(roomArea, 0.2), 1);
}

// A few small panels under the sky, whose reverb rests on the few rays that meet them.
double wetAmongPanels(const std::function<void(Site&, EarshotObject)>& history) {
    Site site;
    site.change([](EarshotSettings& settings) { settings.echo_sources = 0; });
    earshot::ObjectDef door = lined(site, 0.1F);
    door.door = 1;
    const EarshotObject panel = site.add(Soup().box({-1.5, -1.5, 3}, {2.5, 1.5, 3.1}), door);
    const EarshotSource source = site.add(reflectingAt({1, 0, 1}));
    history(site, panel);
    site.run(120);
    return wetOf(site.heard(source));
}

TEST(ReverbLifetime, OutdoorsItDoesNotDependOnWhereADoorWas) {
    const double wanted = wetAmongPanels([](Site&, EarshotObject) {});
    ASSERT_GT(wanted, -30);
    EXPECT_NEAR(wetAmongPanels([](Site& site, EarshotObject panel) {
                    site.setPose(panel, at(0, 0, 200));
                    site.run(60);
                    site.setPose(panel, at(0, 0, 0));
                }),
                wanted, 0.05);
}

TEST(ReverbLifetime, OutdoorsItDoesNotDependOnAnEarlierRide) {
    const double wanted = wetAmongPanels([](Site&, EarshotObject) {});
    EXPECT_NEAR(wetAmongPanels([](Site& site, EarshotObject) {
                    const EarshotObject cabin =
                        site.add(shell(Vec3(-2), Vec3(2)), lined(site, 0.3F));
                    for (int count = 0; count < 40; ++count) {
                        const float half = 0.01F * static_cast<float>(count);
                        site.setPose(cabin, {{}, {0, std::sin(half), 0, std::cos(half)}});
                        site.update(frame);
                    }
                    site.destroy(cabin);
                }),
                wanted, 0.05);
}

} // namespace
