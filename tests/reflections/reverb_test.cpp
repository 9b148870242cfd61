// The field of reverb, against closed forms.
#include "reflections/rooms.h"

namespace {

TEST(Reverb, ASealedRoomHasTheDiffuseLevelAndEyringsDecay) {
    Random random(1);
    for (int round = 0; round < 4; ++round) {
        // One at a time, since compilers work out a call's arguments in different orders.
        const double depth = random.between(3, 6);
        const double height = random.between(2, 3);
        const Vec3 half(random.between(3, 6), height, depth);
        const double absorption = random.between(0.08, 0.25);
        Site site;
        site.add(shell(-half, half), lined(site, static_cast<float>(absorption)));
        const EarshotSource source = site.add(reflectingAt(half * 0.5));
        const earshot::Result heard = site.heardFrom(half * Vec3(-0.3, 0, 0.2), source);
        const double area = 8 * (half.x * half.y + half.y * half.z + half.z * half.x);
        const double seconds = eyringTime(8 * half.x * half.y * half.z, area, absorption);
        EXPECT_NEAR(wetOf(heard), diffuseLevel(area, absorption), 0.6) << round;
        EXPECT_NEAR(heard.reverb.decay_times[kilohertz], seconds, 0.12 * seconds) << round;
        EXPECT_GT(heard.reverb.spread, 0.8);
    }
}

TEST(Reverb, PeopleWhoComeAndStandAbsorbTheirShare) {
    Site site;
    site.add(shell({-4, 0, -4}, {4, 4, 4}), lined(site, 0.05F));
    const EarshotSource source = site.add(reflectingAt({3, 3, 3}));
    const double empty = wetOf(site.heardFrom({-3, 3, -3}, source));
    const earshot::ObjectDef coat = lined(site, 0.9F);
    for (const double x : {-2.0, 0.0, 2.0}) {
        site.add(Soup().box({x, 0.1, 0}, {x + 0.5, 1.9, 0.5}), coat);
    }
    for (int count = 0; count < 90; ++count) {
        site.update(frame);
    }
    const double walls = 256, coats = 3 * (4 * 0.5 * 1.8 + 0.25);
    const double absorption = (0.05 * walls + 0.9 * coats) / (walls + coats);
    EXPECT_NEAR(wetOf(site.heard(source)) - empty,
                diffuseLevel(walls + coats, absorption) - diffuseLevel(walls, 0.05), 0.5);
}

// Four boxes apart under the sky. The last is there from the start, or comes once all is mapped.
std::vector<EarshotResult> heardAmongBoxes(unsigned seed, bool lastComesLate) {
    Random random(seed);
    Game game(Mode::exact);
    game.moveEar(random.point(4));
    std::vector<EarshotSource> sources(8);
    std::ranges::generate(sources, [&] { return game.add(reflectingAt(random.point(4))); });
    for (int count = 1; count <= 4; ++count) {
        if (count == 4 && lastComesLate) {
            game.play(10, 0.25);
        }
        const Vec3 corner = random.point(4);
        game.add(Soup().box(corner, corner + Vec3(1.7) + random.point(1.5)), lined(game, 0.1F));
    }
    game.play(20, 0.25);
    return resultsOf(game, sources);
}

// Few rays join such boxes, so each ray can be heard. With these seeds, the last box changes only a
// few rays of a tile beside its own.
TEST(Reverb, AmongSparseBoxesDoesNotDependOnWhenTheyCame) {
    for (const unsigned seed : {154, 175, 266, 269, 365}) {
        const std::vector<EarshotResult> early = heardAmongBoxes(seed, false);
        const std::vector<EarshotResult> late = heardAmongBoxes(seed, true);
        for (std::size_t index = 0; index < early.size(); ++index) {
            constexpr double faintest = -70;
            EXPECT_NEAR(std::max(wetOf(late[index]), faintest),
                        std::max(wetOf(early[index]), faintest), 1)
                << "seed " << seed;
        }
    }
}

TEST(Reverb, FollowsAChangeOfLayersThatBringsInNewSurfaces) {
    Game game(Mode::exact);
    earshot::ObjectDef room = lined(game, 0.2F);
    room.layer = 1;
    game.add(shell({-4, -2, -4}, {4, 2, 4}), room);
    const EarshotSource source = game.add(reflectingAt({3, 1, 3}));
    earshot::Settings settings = game.settings();
    settings.path_layers = ~(1U << room.layer);
    game.set(settings);
    game.play(10, 0.25);
    EXPECT_EQ(game.heard(source).wet[kilohertz], 0);
    settings.path_layers = ~0U;
    game.set(settings);
    game.play(20, 0.25);
    const double area = 2 * 8 * 8 + 4 * 8 * 4;
    EXPECT_NEAR(wetOf(game.heard(source)), diffuseLevel(area, 0.2), 1.5);
}

TEST(Reverb, AirShortensAndWeakensTheTrebleOfAHall) {
    Site site;
    site.change([](EarshotSettings& settings) { settings.air_absorption = 1; });
    site.add(shell({-10, -6, -10}, {10, 6, 10}), lined(site, 0.05F));
    const EarshotSource source = site.add(reflectingAt({5, 1, 3}));
    const earshot::Result heard = site.heardFrom({-3, 0, -2}, source);
    constexpr double volume = 4800, area = 1760;
    for (const int band : {1, 4, 6, 7}) {
        const double airLoss = -decibelsOf(heard.air[band]) / heard.distance;
        const double seconds = eyringTime(volume, area, 0.05, airLoss);
        EXPECT_NEAR(heard.reverb.decay_times[band], seconds, 0.12 * seconds) << band;
        // Sound makes two flights up to its first bounce's arrival, and one for each after that.
        const double kept = std::pow(10, -airLoss * (4 * volume / area) / 10);
        const double energy = 16 * std::numbers::pi / area * 0.95 * kept * kept / (1 - 0.95 * kept);
        EXPECT_NEAR(wetOf(heard, band), 10 * std::log10(energy), 1) << band;
    }
    EXPECT_LT(heard.reverb.decay_times[7], heard.reverb.decay_times[1] / 3);
}

TEST(Reverb, TheMapGoesAsFarAsAClosedSpaceCarriesSound) {
    Site site;
    site.add(shell({-6, -2, -2}, {110, 2, 2}), lined(site, 0.02F));
    const EarshotSource near = site.add(reflectingAt({30, 0, 0}));
    const EarshotSource middle = site.add(reflectingAt({55, 0, 0}));
    const EarshotSource far = site.add(reflectingAt({80, 0, 0}));
    site.update(frame);
    EXPECT_EQ(site.stats().estimated_reverbs, 0U);
    // Along a duct, a diffuse field loses about as many dB in each stretch.
    EXPECT_NEAR(wetOf(site.heard(middle)) - wetOf(site.heard(far)),
                wetOf(site.heard(near)) - wetOf(site.heard(middle)), 1.5);
}

TEST(Reverb, ACarThatDrivesThroughATunnelDoesNotSwallowIt) {
    const auto heardAbove = [](bool car) {
        Site site;
        site.add(shell({-20, -1.5, -4}, {40, 3.5, 4}), lined(site, 0.1F));
        const EarshotObject body =
            car ? site.add(Soup().box({-2, -1.2, -0.9}, {2, -0.5, 0.9}), lined(site, 0.02F))
                : EarshotObject{};
        const EarshotSource engine = site.add(reflectingAt({1.5, -0.2, 0}));
        for (int count = 0; count < 90; ++count) {
            const double x = 10 * frame * count;
            if (car) {
                site.setPose(body, at(x, 0, 0));
            }
            site.setPose(engine, at(x + 1.5, -0.2, 0));
            site.moveEar({x, 0, 0});
            site.update(frame);
        }
        return wetOf(site.heard(engine));
    };
    EXPECT_GT(heardAbove(true), heardAbove(false) - 2);
}

TEST(Reverb, AFarCliffDoesNotLengthenTheGroundsShortTail) {
    Site site;
    site.add(Soup().box({-240, -3, -240}, {240, -1.7, 240}), lined(site, 0.1F));
    site.add(Soup().box({200, -2, -100}, {205, 40, 100}), lined(site, 0.1F));
    // The cliff's sound is over 40 dB under the ground's, so T30 never meets it.
    const earshot::Result heard = site.heardFrom({0, 0, 0}, site.add(reflectingAt({0.5, -1, 0})));
    EXPECT_LT(heard.reverb.decay_times[kilohertz], 0.4);
}

TEST(Reverb, AnOpenFieldHasNone) {
    Site site;
    const EarshotSource source = site.add(reflectingAt({5, 0, 0}));
    const earshot::Result heard = site.heardFrom({0, 0, 0}, source);
    EXPECT_EQ(heard.wet[kilohertz], 0);
    EXPECT_EQ(heard.echo_count, 0U);
    EXPECT_NEAR(heard.dry[kilohertz], 0.2, 1e-4);
}

TEST(Reverb, ADesignersCurveMovesItWithTheDrySound) {
    Site site;
    site.add(shell({-5, -2, -4}, {5, 2, 4}), lined(site, 0.2F));
    const EarshotSource plain = site.add(reflectingAt({4, 0, 0}));
    earshot::SourceDef def = reflectingAt({4, 0, 0});
    earshot::Attenuation curve;
    curve.min_distance = 2;
    def.attenuation = &curve;
    def.gain = 0.5F;
    def.wet_gain = 0.25F;
    const EarshotSource shaped = site.add(def);
    site.run(1);
    EXPECT_NEAR(wetOf(site.heard(shaped)) - wetOf(site.heard(plain)), decibelsOf(2 * 0.5 * 0.25),
                0.01);
}

// Two rooms of 6 x 3 x 10 m, joined at x = 0 by a doorway from z = -0.5 to 0.5.
struct TwoRooms : Game {
    explicit TwoRooms(Mode mode) : Game(mode) { add(hall({{-0.5, 0.5}}), lined(*this, 0.15F)); }

    EarshotSource source = add(reflectingAt({4, 1.5, 3}));
};

TEST(Reverb, ReachesTheNextRoomByItsDoorway) {
    TwoRooms rooms(Mode::exact);
    const double near = wetOf(rooms.heardFrom({3, 1.5, -3}, rooms.source));
    const earshot::Result far = rooms.heardFrom({-4, 1.5, 3}, rooms.source);
    // Coupled rooms: the far one's share is the doorway's of all that it loses.
    const double doorway = 2.1, absorbing = 0.15 * 214;
    EXPECT_NEAR(wetOf(far) - near, 10 * std::log10(doorway / (doorway + absorbing)), 2);
    const earshot::Result close = rooms.heardFrom({-1, 1.2, 0}, rooms.source);
    EXPECT_GT(close.reverb.direction.x, 0.9);
    EXPECT_LT(close.reverb.spread, far.reverb.spread - 0.2);
}

class ReverbInBothModes : public testing::TestWithParam<Mode> {};
INSTANTIATE_TEST_SUITE_P(, ReverbInBothModes, testing::Values(Mode::game, Mode::exact),
                         testing::PrintToStringParamName());

TEST_P(ReverbInBothModes, ADoorIsHeardWithinASecondAndNeverJumps) {
    TwoRooms rooms(GetParam());
    rooms.change([](EarshotSettings& now) { now.smoothing_time = 0.1F; });
    const EarshotObject door = rooms.addDoor({-0.05, 0, -0.5}, {0.05, 3, 0.5}, 25);
    rooms.moveEar({-4, 1.5, 3});
    rooms.load();
    const double shut = wetOf(rooms.heard(rooms.source));

    rooms.destroy(door);
    double last = rooms.heard(rooms.source).wet[kilohertz], step = 0;
    for (int count = 0; count < 60; ++count) {
        rooms.play(1);
        const double now = rooms.heard(rooms.source).wet[kilohertz];
        step = std::max(step, std::abs(now - std::exchange(last, now)));
    }
    TwoRooms open(Mode::exact);
    const earshot::Result settled = open.heardFrom({-4, 1.5, 3}, open.source);
    EXPECT_NEAR(decibelsOf(last), wetOf(settled), 1);
    EXPECT_NEAR(wetOf(settled) - shut, 25, 3);
    EXPECT_LT(step, 0.15 * last);
}

TEST_P(ReverbInBothModes, RisesFromSilenceAndFallsToItWithNoStepInDecibels) {
    TwoRooms rooms(GetParam());
    const auto shutDoorway = [&] { return rooms.addBox({-0.1, 0, -0.5}, {0.1, 3, 0.5}); };
    const EarshotObject plug = shutDoorway();
    rooms.moveEar({-4, 1.5, 3});
    rooms.load();
    const auto audible = [&] { return std::max(wetOf(rooms.heard(rooms.source)), -60.0); };
    double last = audible();
    const auto playASecond = [&] {
        for (int count = 0; count < 60; ++count) {
            rooms.play(1);
            const double before = std::exchange(last, audible());
            EXPECT_NEAR(last, before, 3) << "frame " << count;
        }
    };
    EXPECT_EQ(last, -60);
    rooms.destroy(plug);
    playASecond();
    TwoRooms open(Mode::exact);
    EXPECT_NEAR(last, wetOf(open.heardFrom({-4, 1.5, 3}, open.source)), 1);
    shutDoorway();
    playASecond();
    EXPECT_EQ(last, -60);
}

TEST_P(ReverbInBothModes, ASoundThatStartsHasItInThatUpdate) {
    TwoRooms rooms(GetParam());
    rooms.moveEar({-4, 1.5, 3});
    rooms.load();
    const EarshotSource shot = rooms.add(reflectingAt({3, 1, -3}));
    rooms.update(frame);
    const earshot::Result first = rooms.heard(shot);
    rooms.play(90);
    const earshot::Result settled = rooms.heard(shot);
    EXPECT_NEAR(wetOf(first), wetOf(settled), 1);
    EXPECT_NEAR(first.reverb.decay_times[kilohertz] / settled.reverb.decay_times[kilohertz], 1,
                0.1);
}

TEST(Reverb, TheDefaultModeKeepsUpWithARunner) {
    TwoRooms game(Mode::game);
    TwoRooms exact(Mode::exact);
    game.moveEar({5, 1.5, 0});
    game.load();
    // At 5 m/s through the doorway. A third of a second behind is 1.7 m.
    for (int count = 1; count <= 120; ++count) {
        const double x = 5 - count / 12.0;
        game.moveEar({x, 1.5, 0});
        game.play(1);
        if (count % 20 == 0) {
            const double heard = wetOf(game.heard(game.source));
            const double here = wetOf(exact.heardFrom({x, 1.5, 0}, exact.source));
            const double behind = wetOf(exact.heardFrom({x + 1.7, 1.5, 0}, exact.source));
            EXPECT_GT(heard, std::min(here, behind) - 1) << x;
            EXPECT_LT(heard, std::max(here, behind) + 1) << x;
        }
    }
    game.play(60);
    const earshot::Result rested = game.heard(game.source);
    EXPECT_NEAR(wetOf(rested), wetOf(exact.heard(exact.source)), 1);
    game.play(60);
    EXPECT_NEAR(wetOf(game.heard(game.source)), wetOf(rested), 0.05);
}

TEST(Reverb, ACabinSoundsTheSameWhileItDrivesAndTurns) {
    Game game;
    const EarshotObject cabin = game.add(shell({-3, -1.5, -2}, {3, 1.5, 2}), lined(game, 0.2F));
    const EarshotSource source = game.add(reflectingAt({2, 0, 0}));
    game.load();
    const double parked = wetOf(game.heard(source));
    EXPECT_NEAR(parked, diffuseLevel(108, 0.2), 0.7);
    for (int count = 1; count <= 180; ++count) {
        const double along = 15.0 * count * frame, turn = 0.5 * count * frame;
        EarshotPose pose = at(along, 0, 0);
        pose.rotation = {0, static_cast<float>(std::sin(turn / 2)), 0,
                         static_cast<float>(std::cos(turn / 2))};
        game.setPose(cabin, pose);
        game.setPose(game.ear, pose);
        game.setPose(source, at(along + 2 * std::cos(turn), 0, -2 * std::sin(turn)));
        game.play(1);
        ASSERT_NEAR(wetOf(game.heard(source)), parked, 1) << count;
    }
}

TEST(Reverb, AWorldWithNoSuchSourceMapsNothing) {
    Site site;
    site.add(shell({-5, -2, -4}, {5, 2, 4}));
    site.addSource({2, 0, 0});
    site.run(5);
    EXPECT_EQ(site.stats().reverb_zones, 0U);
    site.add(reflectingAt({2, 0, 0}));
    site.run(1);
    EXPECT_GT(site.stats().reverb_zones, 0U);
    EXPECT_EQ(site.stats().estimated_reverbs, 0U);
}

TEST(Reverb, ASmallBudgetIsCountedAndLeavesFarRoomsAnEstimate) {
    Site site;
    earshot::Volume volume;
    volume.memory_budget = 2;
    site.set(volume);
    Random random(3);
    site.add(maze(random, 12), lined(site, 0.1F));
    const EarshotSource far = site.add(reflectingAt(placeInMaze(random, 1) + Vec3(35, 0, 35)));
    const earshot::Result heard = site.heardFrom(placeInMaze(random, 1), far);
    EXPECT_GT(site.stats().omitted_reverb_tiles, 0U);
    EXPECT_EQ(site.stats().estimated_reverbs, 1U);
    EXPECT_GT(heard.wet[kilohertz], 0);
    EXPECT_GT(heard.reverb.decay_times[kilohertz], 0.2);
}

TEST_P(ReverbInBothModes, EarsHearWhatListenersWould) {
    TwoRooms rooms(GetParam());
    rooms.moveEar({-2, 1.5, -2});
    rooms.load();
    const std::array<EarshotVec3, 3> ears{{{3, 1.5, -3}, {-4, 1.5, 3}, {-1, 1.2, 0}}};
    std::array<EarshotResult, 3> heard{};
    ASSERT_TRUE(rooms.hear(rooms.def(rooms.source), ears.data(), 3, heard.data()));
    TwoRooms exact(Mode::exact);
    for (std::size_t ear = 0; ear < ears.size(); ++ear) {
        const earshot::Result wanted = exact.heardFrom(fromApi(ears[ear]), exact.source);
        const EarshotReverb& reverb = heard[ear].reverb;
        EXPECT_EQ(heard[ear].reflections, 1);
        EXPECT_NEAR(wetOf(heard[ear]), wetOf(wanted), 1) << ear;
        EXPECT_NEAR(reverb.decay_times[kilohertz] / wanted.reverb.decay_times[kilohertz], 1, 0.1);
        EXPECT_LT(glm::distance(fromApi(reverb.direction) * (1.0 - reverb.spread),
                                fromApi(wanted.reverb.direction) * (1.0 - wanted.reverb.spread)),
                  0.15);
    }
}

TEST(Reverb, ADeterministicWorldNeedsNoListenerToHear) {
    Site site;
    site.destroy(site.ear);
    site.add(shell({-5, -2, -4}, {5, 2, 4}), lined(site, 0.2F));
    site.run(1);
    const EarshotVec3 ear{-2, 0, 1};
    earshot::Result heard;
    ASSERT_TRUE(site.hear(reflectingAt({3, 0, 0}), &ear, 1, &heard));
    site.ear = site.addListener(ear);
    EXPECT_NEAR(wetOf(heard),
                wetOf(site.heardFrom(fromApi(ear), site.add(reflectingAt({3, 0, 0})))), 0.2);
}

TEST(Reverb, TheSurroundingsDecayAsASoundMadeThereDoes) {
    TwoRooms rooms(Mode::exact);
    const earshot::Result heard = rooms.heardFrom({4, 1.5, 2.9}, rooms.source);
    rooms.run(30);
    EXPECT_NEAR(rooms.surroundings(rooms.ear).decay_times[kilohertz],
                heard.reverb.decay_times[kilohertz], 0.02);
}

TEST(Reverb, ZonesAreDrawnOnTheWalls) {
    Site site;
    site.add(shell({-3, -2, -3}, {3, 2, 3}), lined(site, 0.2F));
    site.add(reflectingAt({2, 0, 0}));
    site.run(1);
    earshot::DebugDef what;
    what.listener = site.ear;
    what.flags = EARSHOT_DRAW_ZONES;
    const earshot::DebugDrawing drawing = site.draw(what);
    ASSERT_GE(drawing.line_count, 6U);
    for (const EarshotDebugLine& line : std::span(drawing.lines, drawing.line_count)) {
        const Vec3 place = glm::abs(fromApi(line.from)) - Vec3(3, 2, 3);
        EXPECT_LT(std::min({std::abs(place.x), std::abs(place.y), std::abs(place.z)}), 0.31)
            << "zones stand up to 0.3 m off their surface";
    }
}

} // namespace
