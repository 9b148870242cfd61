#include <numbers>

#include "paths/game.h"

namespace {

const Vec3 here(4, 1.5, 0);
const Vec3 there(-4, 1.5, 0);
// Round the near jamb of a doorway that starts at z = 2.
const double roundTheJamb = 2 * std::hypot(3.9, 2) + 0.2;

Vec3 pointInMaze(Random& random, int count) {
    const auto along = [&] {
        return 5 * std::floor(random.between(0, count)) + random.between(0.2, 4.8);
    };
    return {along(), random.between(1.1, 2.8), along()};
}

using Shortest = InEitherMode;
INSTANTIATE_IN_EITHER_MODE(Shortest);

TEST_P(Shortest, DoesNotDependOnTheVoxelSize) {
    for (const float size : {0.1F, 0.2F, 0.28F}) {
        Game site(GetParam());
        earshot::Volume volume;
        volume.voxel_size = size;
        site.set(volume);
        site.add(hall({{2, 3}}));
        EXPECT_NEAR(site.settledAt(here, site.addSource(there)).path_length, roundTheJamb, 0.002);
    }
}

TEST_P(Shortest, HoldsForAMeshModelledFarFromItsOrigin) {
    const Vec3 shift(100'000, 512, -100'000);
    Game site(GetParam());
    site.add(hall({{2, 3}}).transform(Mat3(1), shift));
    EXPECT_NEAR(site.settledAt(here + shift, site.addSource(there + shift)).path_length,
                roundTheJamb, 0.01);
}

TEST_P(Shortest, FindsItsWayRoundTheRimOfAPorthole) {
    Soup soup = Soup().box({-6, -2, -5}, {6, 5, 5}).insideOut();
    const auto rim = [](int step, double radius) {
        const double angle = step % 48 * std::numbers::pi / 24;
        return Vec3(0, 1.5 + radius * std::sin(angle), radius * std::cos(angle));
    };
    for (int i = 0; i < 48; ++i) {
        soup.add({rim(i, 0.6), rim(i + 1, 0.6), rim(i + 1, 9)})
            .add({rim(i, 0.6), rim(i + 1, 9), rim(i, 9)});
    }
    Game site(GetParam());
    site.add(soup);
    for (int i = 0; i < 48; i += 5) {
        const EarshotSource source = site.addSource(rim(i, 2) - Vec3(3, 0, 0));
        EXPECT_NEAR(site.settledAt(rim(i, 2) + Vec3(3, 0, 0), source).path_length,
                    2 * std::hypot(3, 1.4), 0.004);
    }
}

TEST_P(Shortest, HugsTheInsideOfACurvedTunnel) {
    const auto wall = [](int along, int round) {
        const double turn = along * std::numbers::pi / 40;
        const double angle = round % 24 * std::numbers::pi / 12;
        const double radius = 5 + 1.4 * std::cos(angle);
        return Vec3(radius * std::cos(turn), 1.4 * std::sin(angle), radius * std::sin(turn));
    };
    Soup soup;
    for (int i = -5; i < 55; ++i) {
        for (int j = 0; j < 24; ++j) {
            soup.add({wall(i, j), wall(i + 1, j), wall(i + 1, j + 1)});
            soup.add({wall(i, j), wall(i + 1, j + 1), wall(i, j + 1)});
        }
    }
    Random random(8);
    const Mat3 turn = random.rotation();
    Game site(GetParam());
    site.add(soup.transform(turn, Vec3(0)));
    const EarshotSource source = site.addSource(turn * Vec3(5, 0, 0));
    const auto earAt = [&](double angle) {
        return turn * Vec3(5 * std::cos(angle), 0, 5 * std::sin(angle));
    };
    // Two tangents to the inner circle of 3.6 m, and the arc between them.
    const auto wantedAt = [](double angle) {
        return 2 * std::sqrt(25 - 3.6 * 3.6) + 3.6 * (angle - 2 * std::acos(3.6 / 5));
    };
    for (int step = 11; step >= 0; --step) {
        const double angle = 1.8 + 0.1 * step;
        EXPECT_NEAR(site.settledAt(earAt(angle), source).path_length, wantedAt(angle), 0.008);
    }
    // And on a walk there and back.
    for (int step = -220; step <= 220; ++step) {
        const double angle = 2.9 - 0.005 * std::abs(step);
        site.moveEar(earAt(angle));
        site.play(1);
        ASSERT_NEAR(site.heard(source).path_length, wantedAt(angle), 0.008) << step;
    }
}

TEST_P(Shortest, UnfoldsOverADifferenceInHeight) {
    Game site(GetParam());
    site.add(hall({{2, 3}}));
    EXPECT_NEAR(site.settledAt({4, 2, 0}, site.addSource({-4, 0.2, 0})).path_length,
                std::hypot(roundTheJamb, 1.8), 0.002);
}

TEST_P(Shortest, RestsInTheCornerOfAnOpening) {
    Game site(GetParam());
    site.add(hall({{2, 3}}, 0));
    EXPECT_NEAR(site.settledAt({4, 2.9, 0}, site.addSource({-4, 2.9, 0})).path_length,
                2 * std::hypot(4, 0.8, 2), 0.004);
}

TEST_P(Shortest, WrapsARoundPillar) {
    for (const int rings : {1, 30}) {
        Game site(GetParam());
        Soup soup;
        soup.box({-6, 0, -5}, {6, 3, 5}).insideOut();
        site.add(addPillar(soup, Vec3(0), 0.7, 96, rings));
        const EarshotSource source = site.addSource(there);
        const earshot::Result heard = site.settledAt(here, source);
        const double tangents = 2 * std::sqrt(16 - 0.49);
        EXPECT_NEAR(heard.path_length, tangents + 2 * 0.7 * std::asin(0.7 / 4), 0.003);
        EXPECT_EQ(heard.arrival_count, 2U);
        EXPECT_LT(degreesBetween(fromApi(heard.direction), there - here), 1);
        site.walkTo({1, 1.5, 0.5}, 0.02, [&](const Vec3& ear) {
            const double radius = std::hypot(ear.x, ear.z);
            const double arc = std::numbers::pi - std::atan2(ear.z, ear.x) - std::acos(0.7 / 4) -
                               std::acos(0.7 / radius);
            ASSERT_NEAR(site.heard(source).path_length,
                        tangents / 2 + 0.7 * arc + std::sqrt(radius * radius - 0.49), 0.003);
        });
    }
}

TEST_P(Shortest, IsTheSameOnMessyMeshes) {
    Random random(4);
    Soup cracked = hall({{2, 3}});
    for (auto& triangle : cracked.triangles) {
        for (Vec3& corner : triangle) {
            corner += random.point(0.001);
        }
    }
    for (const Soup& soup : {cracked, hall({{2, 3}}).insideOut(), hall({{2, 3}}).doubleSided()}) {
        Game site(GetParam());
        site.add(soup);
        EXPECT_NEAR(site.settledAt(here, site.addSource(there)).path_length, roundTheJamb, 0.01);
        EXPECT_NEAR(site.settledAt(here, site.addSource({-0.12, 1.5, 0})).path_length,
                    std::hypot(3.9, 2) + 2.2, 0.01);
    }
}

TEST_P(Shortest, NeverBendsThroughACrack) {
    for (const double thickness : {0.0, 0.2}) {
        for (const double width : {0.002, 0.02, 0.045}) {
            Game site(GetParam());
            site.add(hall({{0.5, 0.5 + width}, {2, 3}}, thickness));
            const double wanted = 2 * std::hypot(4 - thickness / 2, 2) + thickness;
            const EarshotSource source = site.addSource(there);
            EXPECT_NEAR(site.settledAt(here, source).path_length, wanted, 0.003);
            site.settledAt({4, 1.5, 1.5}, source);
            site.walkTo(here, 0.02, [](const Vec3&) {});
            EXPECT_NEAR(site.result(site.ear, source).path_length, wanted, 0.003);
        }
    }
}

// The two crates' corners see each other straight through the crack, as real levels' edges do by
// chance.
TEST_P(Shortest, DoesNotThreadAHairlineCrackBetweenTwoEdges) {
    for (const double width : {0.0005, 0.004}) {
        Game site(GetParam());
        site.add(hall({{1 - width / 2, 1 + width / 2}}, 0)
                     .box({-2, 0, -1}, {-1, 2, 0})
                     .box({1, 0, 2}, {2, 2, 3}));
        const earshot::Result heard =
            site.settledAt({2.5, 1.2, 4.3}, site.addSource({-2.5, 1.5, -2}));
        EXPECT_EQ(heard.path_status, EARSHOT_PATH_UNREACHABLE) << width;
        EXPECT_EQ(heard.dry[0], 0);
    }
}

TEST_P(Shortest, DoesNotChangeWhenTheWholeSceneIsMovedOrTurned) {
    for (unsigned seed = 1; seed <= 3; ++seed) {
        Random random(seed);
        const Soup soup = maze(random, 3);
        const Mat3 turn = random.rotation();
        const Vec3 shift = random.point(100'000);
        Game plain(GetParam());
        Game moved(GetParam());
        plain.add(soup);
        earshot::ObjectDef far;
        far.pose.position = toApi(shift);
        moved.add(Soup(soup).transform(turn, Vec3(0)), far);
        const Vec3 ear = pointInMaze(random, 3);
        for (int i = 0; i < 20; ++i) {
            const Vec3 spot = pointInMaze(random, 3);
            const earshot::Result a = plain.settledAt(ear, plain.addSource(spot));
            const earshot::Result b =
                moved.settledAt(turn * ear + shift, moved.addSource(turn * spot + shift));
            EXPECT_NEAR(a.path_length, b.path_length, 0.002 * a.path_length);
            EXPECT_NEAR(lossOf(a), lossOf(b), 0.5);
        }
    }
}

TEST_P(Shortest, AMirroredObjectHasOnlyItsRealEdges) {
    std::array<std::uint32_t, 2> nodes{};
    for (const bool mirrored : {false, true}) {
        Game site(GetParam());
        earshot::ObjectDef slab;
        slab.scale.x = mirrored ? -1 : 1;
        site.add(Soup().box({-2.25, -3, -3.1}, {2.25, 3, -2.9}), slab);
        const earshot::Result heard = site.settledAt({0, 0, 0}, site.addSource({0, 0, -6}));
        EXPECT_NEAR(heard.path_length, 2 * std::hypot(2.25, 2.9) + 0.2, 0.005);
        nodes[mirrored ? 1 : 0] = site.stats().edge_nodes;
    }
    EXPECT_GT(nodes[0], 0U);
    EXPECT_EQ(nodes[1], nodes[0]);
}

TEST_P(Shortest, IsAsLongOneWayAsTheOther) {
    Random random(5);
    Game site(GetParam());
    site.add(maze(random, 4));
    site.settledAt({10.5, 1.5, 10.5}, site.addSource({1, 1.5, 1}));
    for (int i = 0; i < 40; ++i) {
        const EarshotVec3 a = toApi(pointInMaze(random, 4));
        const EarshotVec3 b = toApi(pointInMaze(random, 4));
        const float out = site.findPath(a, b).length;
        EXPECT_GE(out, apart(a, b) - 1e-4);
        EXPECT_NEAR(site.findPath(b, a).length, out, 0.003 * out);
    }
}

TEST_P(Shortest, NoRoutePassesASurfaceWhileBothEndsWander) {
    Random random(6);
    const Mat3 turn = random.rotation();
    const Soup soup = maze(random, 2).transform(turn, Vec3(0));
    Game site(GetParam());
    site.add(soup);
    std::array<Vec3, 5> places{};
    std::array<Vec3, 5> goals{};
    std::array<EarshotSource, 4> sources{};
    for (std::size_t i = 0; i < places.size(); ++i) {
        places[i] = goals[i] = turn * pointInMaze(random, 2);
    }
    for (std::size_t i = 0; i < sources.size(); ++i) {
        sources[i] = site.addSource(places[i]);
    }
    site.settledAt(places.back(), sources[0]);
    for (int step = 0; step < 300; ++step) {
        for (std::size_t i = 0; i < places.size(); ++i) {
            while (glm::distance(places[i], goals[i]) < 0.1 || pierces(soup, places[i], goals[i])) {
                goals[i] = turn * pointInMaze(random, 2);
            }
            places[i] += glm::normalize(goals[i] - places[i]) * 0.08;
        }
        site.moveEar(places.back());
        for (std::size_t i = 0; i < sources.size(); ++i) {
            site.setPose(sources[i], at(places[i].x, places[i].y, places[i].z));
        }
        site.play(1);
        for (const EarshotSource source : sources) {
            const earshot::Path path = site.path(site.ear, source);
            ASSERT_GE(path.point_count, 2U) << "step " << step;
            for (std::uint32_t i = 1; i < path.point_count && step % 5 == 0; ++i) {
                ASSERT_FALSE(pierces(soup, fromApi(path.points[i - 1]), fromApi(path.points[i])));
            }
        }
    }
}

} // namespace
