// Openings have a size, separate ways add up, and a cone shapes each arrival.
#include <numbers>

#include "paths/game.h"

namespace {

// Metres, along the wall at x = 0.
struct Hole {
    double bottom, top, left, right;

    double area() const { return (top - bottom) * (right - left); }
};

// A wall across a sealed room of 18 x 4 x 10 m. Its sill and lintel run on past the hole.
Soup& addPiercedWall(Soup& soup, double x, double thickness, const Hole& hole) {
    const auto slab = [&](double bottom, double top, double left, double right) {
        if (top > bottom) {
            soup.box({x - thickness / 2, bottom, left}, {x + thickness / 2, top, right});
        }
    };
    slab(0, hole.bottom, -5, 5);
    slab(hole.top, 4, -5, 5);
    slab(hole.bottom, hole.top, -5, hole.left);
    slab(hole.bottom, hole.top, hole.right, 5);
    return soup;
}

Soup longRoom() {
    Soup soup;
    soup.box({-9, 0, -5}, {9, 4, 5}).insideOut();
    return soup;
}

double lossBySize(const EarshotResult& result) {
    return lossOf(result) - lossByLength(result.path_length, result.distance);
}

double decibelsForArea(double area) { return std::max(0.0, 10 * std::log10(1.6 / area)); }

earshot::Result heardIn(Mode mode, const Soup& soup, const Vec3& source, const Vec3& ear) {
    Game site(mode);
    site.add(soup);
    return site.settledAt(ear, site.addSource(source));
}

using OpeningSize = InEitherMode;
INSTANTIATE_IN_EITHER_MODE(OpeningSize);

TEST_P(OpeningSize, TakesEnergyByAreaWhateverTheShapeTheWallOrTheTurn) {
    Random random(71);
    for (int trial = 0; trial < 30; ++trial) {
        const double bottom = trial % 4 == 0 ? 0 : random.between(0.3, 2.2);
        const double left = random.between(1.8, 3);
        const Hole hole{bottom, bottom + random.between(0.75, 1.6), left,
                        left + random.between(0.75, 1.5)};
        const double yaw = random.between(0, 6);
        const Mat3 turn(std::cos(yaw), 0, -std::sin(yaw), 0, 1, 0, std::sin(yaw), 0, std::cos(yaw));
        Soup soup = longRoom();
        addPiercedWall(soup, 0, std::array{0.0, 0.05, 0.2, 0.6, 1.5}[trial % 5], hole)
            .transform(turn, Vec3(0));
        const Vec3 source(-5, random.between(0.2, 3.8), random.between(-4, 0));
        const earshot::Result result =
            heardIn(GetParam(), soup, turn * source, turn * Vec3(5, 1.5, 0));
        ASSERT_EQ(result.path_status, EARSHOT_PATH_FOUND) << trial;
        EXPECT_NEAR(lossBySize(result), decibelsForArea(hole.area()), 0.3) << trial;
    }
}

TEST_P(OpeningSize, OfASmallHatchInAThinWallCountsForEveryArrival) {
    Random random(73);
    for (int trial = 0; trial < 30; ++trial) {
        const double left = random.between(2, 3);
        const double bottom = random.between(0.9, 1.3);
        Soup soup = longRoom();
        addPiercedWall(soup, random.between(0, 0.4), 0.05,
                       {bottom, bottom + 0.4, left, left + 0.4});
        const earshot::Result result =
            heardIn(GetParam(), soup, {-random.between(2, 5), 1.4, -random.between(0, 2)},
                    {random.between(2, 5), 1.6, -random.between(0, 2)});
        ASSERT_EQ(result.path_status, EARSHOT_PATH_FOUND) << trial;
        EXPECT_NEAR(lossBySize(result), 10, 0.5) << trial;
    }
}

TEST_P(OpeningSize, OfALongSlotIsFoundFromItsEnd) {
    Soup soup = longRoom();
    addPiercedWall(soup, 0, 0.2, {1.4, 1.6, 1.5, 4.5});
    EXPECT_NEAR(lossBySize(heardIn(GetParam(), soup, {-4, 1.5, -1}, {4, 1.5, -1})),
                decibelsForArea(0.6), 0.3);
}

TEST_P(OpeningSize, OfARoundHoleIsThatOfItsCircle) {
    constexpr int sides = 24;
    Soup soup = longRoom();
    const auto rim = [](int side, double radius) {
        const double angle = 2 * std::numbers::pi * side / sides;
        return Vec3(0, 1.5 + radius * std::sin(angle), 2.5 + radius * std::cos(angle));
    };
    for (int side = 0; side < sides; ++side) {
        soup.add({rim(side, 0.5), rim(side + 1, 0.5), rim(side + 1, 12)});
        soup.add({rim(side, 0.5), rim(side + 1, 12), rim(side, 12)});
    }
    EXPECT_NEAR(lossBySize(heardIn(GetParam(), soup, {-5, 1, 0}, {5, 1.5, 0})),
                decibelsForArea(std::numbers::pi / 4), 0.4);
}

TEST_P(OpeningSize, CountsForEachOfTwoHatchesInARow) {
    Soup soup = longRoom();
    addPiercedWall(soup, -2, 0.2, {1, 1.8, 2, 2.8});
    addPiercedWall(soup, 2, 0.2, {1, 1.8, -2.8, -2});
    EXPECT_NEAR(lossBySize(heardIn(GetParam(), soup, {-5, 1.5, 0}, {5, 1.5, 0})),
                2 * decibelsForArea(0.64), 0.3);
}

TEST_P(OpeningSize, IsNotThatOfTheGapBesideALowChair) {
    Soup soup = hall({{2, 3}});
    soup.box({-0.1, 0, 2.25}, {0.4, 0.6, 2.75});
    const earshot::Result result = heardIn(GetParam(), soup, {-4, 0.3, 0}, {4, 0.3, 0});
    EXPECT_LT(lossBySize(result), 0.5);
}

TEST_P(OpeningSize, GrowsFromNothingAsSightThroughASlitIsLost) {
    Game site(GetParam());
    site.add(hall({{-0.06, 0.06}}));
    const EarshotSource source = site.addSource({-4, 1.5, 0});
    EXPECT_NEAR(lossOf(site.settledAt({3, 1.5, 0}, source)), 0, 0.01);
    double before = 0;
    for (int step = 1; step <= 150; ++step) {
        site.moveEar({3, 1.5, 0.02 * step});
        site.play(1, Site::longUpdate);
        const double loss = lossOf(site.heard(source));
        EXPECT_NEAR(loss, before + 0.3, 0.31) << step;
        before = loss;
    }
    EXPECT_NEAR(lossBySize(site.heard(source)), decibelsForArea(0.12 * 2.1), 0.3);
}

TEST_P(OpeningSize, LeavesARouteThroughAGrilleAlone) {
    Soup soup = hall({{2, 3}});
    for (int bar = 0; bar < 16; ++bar) {
        soup.box({-0.01, 0, 2.04 + 0.06 * bar}, {0.01, 2.1, 2.06 + 0.06 * bar});
    }
    Random random(72);
    for (int trial = 0; trial < 8; ++trial) {
        const Vec3 source(-random.between(2, 5), 1.2, random.between(-2, 1));
        const earshot::Result barred = heardIn(GetParam(), soup, source, {4, 1.5, 0});
        ASSERT_EQ(barred.path_status, EARSHOT_PATH_FOUND) << trial;
        EXPECT_NEAR(lossOf(barred),
                    lossOf(heardIn(GetParam(), hall({{2, 3}}), source, {4, 1.5, 0})), 2)
            << trial;
    }
}

// A leaf for the doorway from z = -1 to -0.1, which opens towards +x.
struct Leaf {
    explicit Leaf(Site& in) : site(in), id(in.addDoor({-0.02, 0, 0}, {0.02, 2.1, 0.9}, 25)) {
        open(0);
    }
    void open(double degrees) {
        const auto half = static_cast<float>(degrees * std::numbers::pi / 360);
        site.setPose(id, {{0.08, 0, -1}, {0, std::sin(half), 0, std::cos(half)}});
    }

    Site& site;
    EarshotObject id;
};

using DoorAjar = testing::TestWithParam<Mode>;
INSTANTIATE_TEST_SUITE_P(, DoorAjar, testing::Values(Mode::game, Mode::exact),
                         testing::PrintToStringParamName());

TEST_P(DoorAjar, PassesWhatItsGapDoes) {
    Game game(GetParam());
    game.add(hall({{-1, -0.1}}));
    Leaf leaf(game);
    game.moveEar({2, 1.6, 3.5});
    const EarshotSource source = game.addSource({-4, 1.5, -2});
    game.load();
    for (const double degrees : {10, 20, 35}) {
        leaf.open(degrees);
        game.play(60);
        // From the jamb's corner to the nearest point of the leaf's face.
        const double angle = degrees * std::numbers::pi / 180;
        const double gap = 0.9 * std::sin(angle) - 0.02 * std::cos(angle) - 0.02;
        EXPECT_NEAR(lossBySize(game.heard(source)), decibelsForArea(gap * 2.1), 0.7) << degrees;
    }
}

// The path hugs the far jamb, so the leaf soon swings clear of it.
TEST_P(DoorAjar, IsFollowedWhileItSwings) {
    Game game(GetParam());
    game.add(hall({{-1, -0.1}}));
    Leaf leaf(game);
    game.moveEar({0.4, 1.6, 4});
    const EarshotSource source = game.addSource({-2, 1.5, 3});
    game.load();
    for (int step = 0; step <= 160; ++step) {
        const double degrees = 50 - step / 4.0;
        leaf.open(degrees);
        game.play(1);
        const double angle = degrees * std::numbers::pi / 180;
        const double gap = 0.9 * std::sin(angle) - 0.02 * std::cos(angle) - 0.02;
        if (step > 30) {
            ASSERT_NEAR(lossBySize(game.heard(source)), decibelsForArea(gap * 2.1), 0.7) << degrees;
        }
    }
}

TEST_P(OpeningSize, IsTheSameOnEitherSideOfAGateThatSlidesAndAboardAShip) {
    for (const double side : {1, -1}) {
        for (const bool aboard : {false, true}) {
            Game site(GetParam());
            Soup walls = hall({{aboard ? 0.7 : -1, 1}});
            const EarshotObject mover =
                site.add(aboard ? walls : Soup().box({-0.1, 0, -1.2}, {0.1, 2.1, 0.7}));
            if (!aboard) {
                site.add(walls);
            }
            site.moveEar({4, 1.5, 0.85 + 3 * side});
            const EarshotSource source = site.addSource({-4, 1.5, 0.85 + 3 * side});
            for (int step = 0; step < 90; ++step) {
                site.setPose(mover, at(0, 0, 0.002 * (step % 2)));
                site.play(1);
            }
            EXPECT_NEAR(lossBySize(site.heard(source)), decibelsForArea(0.3 * 2.1), 0.3)
                << side << aboard;
        }
    }
}

TEST_P(OpeningSize, FollowsAnEditBesideIt) {
    Game site(GetParam());
    site.add(hall({{2, 3}}));
    const EarshotSource source = site.addSource({-4, 1.5, 0});
    EXPECT_NEAR(lossBySize(site.settledAt({4, 1.5, 0}, source)), 0, 0.1);
    const EarshotObject boards = site.addBox({-0.1, 0, 2.25}, {0.1, 2.1, 3});
    site.play(30);
    EXPECT_NEAR(lossBySize(site.heard(source)), decibelsForArea(0.25 * 2.1), 0.3);
    site.destroy(boards);
    site.play(30);
    EXPECT_NEAR(lossBySize(site.heard(source)), 0, 0.1);
}

// The source is two rooms on, so both ways end by one doorway, and only the search can choose.
TEST_P(DoorAjar, NeverSilencesALongerOpenWay) {
    Game game(GetParam());
    Soup soup = hall({{-1, -0.1}, {3.9, 4.9}});
    soup.box({-3.1, 0, -5}, {-3, 3, -2}).box({-3.1, 0, -1}, {-3, 3, 5});
    game.add(soup);
    Leaf leaf(game);
    game.moveEar({2, 1.6, 0.5});
    const EarshotSource source = game.addSource({-5, 1.5, 3});
    game.load();
    const double shut = lossOf(game.heard(source));
    for (int degrees = 2; degrees <= 24; degrees += 2) {
        leaf.open(degrees);
        game.play(45);
        EXPECT_LT(lossOf(game.heard(source)), shut + 0.5) << degrees;
    }
}

// Both ways start by one doorway and end by another.
TEST_P(OpeningSize, OfASlitOnTheShortestWayLeavesALongerWideWayHeard) {
    const auto heard = [&](std::initializer_list<std::array<double, 2>> doorways) {
        Soup soup = hall(doorways);
        soup.box({3, 0, -5}, {3.1, 3, -4.5}).box({3, 0, -3.5}, {3.1, 3, 5});
        soup.box({-3.1, 0, -5}, {-3, 3, -2}).box({-3.1, 0, -1}, {-3, 3, 5});
        return heardIn(GetParam(), soup, {-5, 1.5, 3}, {5, 1.6, 0});
    };
    const earshot::Result both = heard({{-1, -0.8}, {1.5, 2.5}});
    EXPECT_NEAR(lossOf(both), lossOf(heard({{1.5, 2.5}})), 1);
    EXPECT_NEAR(both.path_length, heard({{-1, -0.8}}).path_length, 0.01);
}

using SeparateWays = InEitherMode;
INSTANTIATE_IN_EITHER_MODE(SeparateWays);

TEST_P(SeparateWays, AddTheirEnergiesAndFadeFrom10To20DecibelsDown) {
    const Vec3 source(-4, 1.5, -3);
    const Vec3 ear(4, 1.5, -3);
    const auto through = [&](double z) {
        return lossByLength(2 * std::hypot(3.9, z + 3) + 0.2, 8);
    };
    for (const double z : {-0.5, 0.5, 1.0, 2.0, 3.0}) {
        const earshot::Result result =
            heardIn(GetParam(), hall({{-2, -1}, {z, z + 1}}), source, ear);
        const double below = through(z) - through(-2);
        ASSERT_EQ(result.arrival_count, 2U) << z;
        if (below < 10) {
            EXPECT_NEAR(lossOf(result),
                        through(-2) - 10 * std::log10(1 + std::pow(10, -below / 10)), 0.1)
                << z;
        } else if (below > 13) {
            const double ratio =
                result.arrivals[0].gains[kilohertz] / result.arrivals[1].gains[kilohertz];
            EXPECT_GT(std::abs(20 * std::log10(ratio)), below + 0.5) << z;
        }
    }
}

TEST_P(SeparateWays, IncludeTheNextOpeningInARow) {
    const earshot::Result result =
        heardIn(GetParam(), hall({{1.5, 2.3}, {2.7, 3.5}}), {-5.5, 1.5, 0}, {5.5, 1.5, 0});
    const auto energy = [](double z) {
        return std::pow(10, -lossByLength(2 * std::hypot(5.4, z) + 0.2, 11) / 10);
    };
    EXPECT_NEAR(lossOf(result), -10 * std::log10(energy(1.5) + energy(2.7)), 0.1);
}

TEST_P(SeparateWays, AreNoArrivalBeyond20DecibelsDown) {
    // Ways of 3.1 and 13.4 m, which are 12.7 dB apart by distance and 8 more by diffraction.
    EXPECT_EQ(heardIn(GetParam(), hall({{-2, -1}, {3.5, 4.5}}), {-1, 1.5, -3.1}, {1, 1.5, -3.1})
                  .arrival_count,
              1U);
}

TEST_P(SeparateWays, ThroughOneOpeningCountOnce) {
    Soup soup = hall({{2, 3}});
    // A pillar between the doorway and the listener, with a way as short on either side.
    addPillar(soup, {2.05, 0, 1}, 0.4, 4, 1);
    const earshot::Result result = heardIn(GetParam(), soup, {-4, 1.5, 0}, {4, 1.5, 0});
    EXPECT_EQ(result.arrival_count, 2U);
    EXPECT_NEAR(lossBySize(result), 0, 0.3);
}

TEST_P(SeparateWays, IncludeASecondDoorThatLosesMore) {
    Game site(GetParam());
    site.add(hall({{-3, -2}, {2, 3}}));
    site.addDoor({-0.02, 0, -3}, {0.02, 2.1, -2}, 20);
    site.addDoor({-0.02, 0, 2}, {0.02, 2.1, 3}, 23);
    const earshot::Result result = site.settledAt({4, 1.5, 0}, site.addSource({-4, 1.5, 0}));
    EXPECT_EQ(result.arrival_count, 2U);
    EXPECT_NEAR(lossBySize(result), -10 * std::log10(0.01 + 0.005), 0.2);
}

// In the default mode an ear may get an estimate of its loudest way alone.
TEST(Guards, HearSeparateWaysAsAListenerDoes) {
    Site site;
    site.add(hall({{-2, -1}, {2, 3}}));
    const EarshotVec3 ear{3, 1.5, -4};
    const earshot::SourceDef sound = routedAt({-1, 1.5, -4});
    const earshot::Result wanted = site.heardFrom(fromApi(ear), site.add(sound));
    EarshotResult heard{};
    ASSERT_TRUE(site.hear(sound, &ear, 1, &heard));
    EXPECT_EQ(wanted.arrival_count, 2U);
    EXPECT_EQ(heard.arrival_count, 2U);
    EXPECT_NEAR(lossOf(heard), lossOf(wanted), 0.05);
}

struct Horn {
    Horn(Site& in, const Vec3& place, float inner, float outer) : site(in), position(place) {
        earshot::Attenuation shape;
        shape.cone_inner = inner;
        shape.cone_outer = outer;
        shape.cone_outer_gain = 0.1F;
        earshot::SourceDef def = routedAt(toApi(place));
        def.attenuation = &shape;
        id = site.add(def);
    }
    void aimAt(const Vec3& target) {
        const auto half =
            static_cast<float>(std::atan2(position.x - target.x, position.z - target.z) / 2);
        site.setPose(id, {toApi(position), {0, std::sin(half), 0, std::cos(half)}});
    }

    Site& site;
    Vec3 position;
    EarshotSource id{};
};

TEST(ConeByArrival, FavoursTheDoorwayThatIsFacedAtOnceAndLeavesTheReverbAlone) {
    Site site;
    site.add(hall({{-3, -2}, {2, 3}}));
    Horn horn(site, {-4, 1.5, 0}, 20, 40);
    const EarshotSource bare = site.addSource(horn.position);
    site.heardFrom({4, 1.5, 0}, bare);
    for (const double z : {2.0, -2.0}) {
        horn.aimAt({0, 1.5, z});
        site.run(1);
        const earshot::Result result = site.heard(horn.id);
        EXPECT_NEAR(lossOf(result) - lossOf(site.heard(bare)), 3, 0.1);
        EXPECT_LT(degreesBetween(headingOf(result), {-3.9, 0, z}), 1);
        EXPECT_NEAR(result.wet[kilohertz], site.heard(bare).wet[kilohertz], 1e-5);
    }
    horn.aimAt({4, 1.5, 0});
    site.run(1);
    EXPECT_NEAR(lossOf(site.heard(horn.id)) - lossOf(site.heard(bare)), 20, 0.1);
}

// Both ways round the pillar end by one doorway, so only their first legs differ.
TEST(ConeByArrival, MakesNoStepAsTheRouteChangesSidesOfAPillar) {
    Site site;
    Soup soup = hall({{2, 3}});
    site.add(addPillar(soup, {-2.5, 0, 2}, 0.5, 4, 1));
    site.moveEar({4, 1.5, -2});
    std::vector<EarshotSource> row;
    for (int step = -30; step <= 30; ++step) {
        Horn horn(site, {-5, 1.5, 2 + 0.02 * step}, 20, 120);
        horn.aimAt(horn.position + Vec3(1, 0, 0.6));
        row.push_back(horn.id);
    }
    site.run(1);
    for (std::size_t i = 1; i < row.size(); ++i) {
        EXPECT_NEAR(lossOf(site.heard(row[i])), lossOf(site.heard(row[i - 1])), 1) << i;
    }
}

TEST(DiffractionScale, MultipliesOneSourcesDiffractionLoss) {
    Site site;
    site.add(hall({{2, 3}}));
    earshot::SourceDef def = routedAt({-4, 1.5, 0});
    const EarshotSource usual = site.add(def);
    def.diffraction_scale = 0.5F;
    const EarshotSource gentle = site.add(def);
    const earshot::Result result = site.heardFrom({4, 1.5, 0}, usual);
    const double byDistance = 20 * std::log10(result.path_length / 8);
    EXPECT_NEAR(lossOf(site.heard(gentle)) - byDistance, (lossOf(result) - byDistance) / 2, 0.05);
}

} // namespace
