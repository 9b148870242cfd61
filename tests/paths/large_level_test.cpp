// The cost of a level follows what is near the listener.
#include <numbers>

#include "paths/game.h"

namespace {

constexpr std::uint64_t megabyte = 1U << 20U;

// Blocks of houses on a ground of 60 m, under the open sky.
Soup town() {
    Random random(41);
    Soup soup = Soup().box({-30, -1, -30}, {30, 0, 30});
    for (int x = -24; x < 24; x += 12) {
        for (int z = -24; z < 24; z += 12) {
            const Vec3 corner(x + random.between(1, 3), 0, z + random.between(1, 3));
            soup.box(corner, corner + Vec3(7, random.between(3, 9), 7));
        }
    }
    return soup;
}

Soup skyDome(double radius) {
    constexpr int rings = 8;
    const auto corner = [&](int ring, int side) {
        const double up = std::numbers::pi / 2 * ring / rings;
        const double round = std::numbers::pi / 2 * side / rings;
        return radius *
               Vec3(std::cos(up) * std::cos(round), std::sin(up), std::cos(up) * std::sin(round));
    };
    Soup soup;
    for (int ring = 0; ring < rings; ++ring) {
        for (int side = 0; side < 4 * rings; ++side) {
            soup.add({corner(ring, side), corner(ring, side + 1), corner(ring + 1, side + 1)});
            soup.add({corner(ring, side), corner(ring + 1, side + 1), corner(ring + 1, side)});
        }
    }
    return soup;
}

struct TownCost {
    explicit TownCost(const Soup& soup) {
        Game game;
        game.add(soup);
        const EarshotSource source = game.addSource({-12, 1.5, -18});
        game.moveEar({12, 1.5, 6});
        game.load();
        stats = game.stats();
        heard = game.heard(source);
        EXPECT_EQ(heard.path_status, EARSHOT_PATH_FOUND);
        EXPECT_FLOAT_EQ(game.progress().voxel_size, 0.2F);
    }

    void expectNear(const TownCost& plain) const {
        EXPECT_LT(stats.air_boxes, 1.2 * plain.stats.air_boxes);
        EXPECT_LT(stats.memory, plain.stats.memory + megabyte);
        EXPECT_NEAR(heard.path_length, plain.heard.path_length, 0.01);
    }

    earshot::Stats stats;
    earshot::Result heard;
};

TEST(LargeLevel, AFarSkyDomeCostsNearlyNothing) {
    Soup soup = skyDome(100'000);
    for (const auto& triangle : town().triangles) {
        soup.add(triangle);
    }
    TownCost(soup).expectNear(TownCost(town()));
}

TEST(LargeLevel, AStrayVertexCostsNearlyNothing) {
    // It draws a sliver out from the edge of the ground. The near part of that is in the way of
    // sound
    // like any other face, but the 100 km beyond must cost no more than 200 m would.
    const auto withSliver = [](double metres) {
        const Vec3 root(30, 0, 0);
        return town().add({root, root + Vec3(0, 0, 1), root + Vec3(0.8, 0.36, 0.48) * metres});
    };
    TownCost(withSliver(100'000)).expectNear(TownCost(withSliver(200)));
}

// The most that Earshot builds for a listener who visits both ends of a maze, in bytes.
std::uint64_t builtForVisits(std::uint32_t budget) {
    Random random(42);
    Game game;
    earshot::Volume volume;
    volume.memory_budget = budget;
    game.set(volume);
    game.add(maze(random, 24));
    game.play(1);
    const std::uint64_t levelAlone = game.stats().memory;

    std::uint64_t most = levelAlone;
    const EarshotSource source = game.addSource(Vec3(0));
    for (const Vec3& place : {Vec3(11, 1.5, 11), Vec3(106, 1.5, 101)}) {
        game.moveEar(place, EARSHOT_MOVE_TELEPORT);
        game.setPose(source, at(place.x + 8, 1.5, place.z + 8), EARSHOT_MOVE_TELEPORT);
        game.load();
        EXPECT_FLOAT_EQ(game.progress().voxel_size, 0.2F);
        EXPECT_EQ(game.heard(source).path_status, EARSHOT_PATH_FOUND);
        most = std::max(most, game.stats().memory);
    }
    return most - levelAlone;
}

TEST(LargeLevel, ASmallMemoryBudgetKeepsTheVoxelsFineBesideTheListener) {
    EXPECT_LT(builtForVisits(3), 3 * megabyte);
    const std::uint64_t withMore = builtForVisits(12);
    EXPECT_LT(withMore, 12 * megabyte);
    EXPECT_GT(withMore, 3 * megabyte) << "the level must be too large for the small budget";
}

TEST(LargeLevel, ANewOpeningIsHeardWithinHalfASecond) {
    Random random(43);
    Game game;
    game.add(maze(random, 16));
    game.moveEar({36, 1.5, 36});
    // Two booths, near and far, each with a lid for one side.
    std::vector<std::pair<EarshotSource, EarshotObject>> booths;
    for (const Vec3& corner : {Vec3(43.4, 1, 38.4), Vec3(73.4, 1, 68.4)}) {
        Soup booth = Soup().box(Vec3(0), Vec3(1.2)).insideOut();
        Soup lid;
        std::erase_if(booth.triangles, [&](const auto& triangle) {
            const bool side = triangle[0].x + triangle[1].x + triangle[2].x == 0;
            if (side) {
                lid.add(triangle);
            }
            return side;
        });
        game.add(booth.transform(Mat3(1), corner));
        booths.emplace_back(game.addSource(corner + 0.6), game.add(lid.transform(Mat3(1), corner)));
    }
    game.load();
    for (const auto& [source, lid] : booths) {
        EXPECT_EQ(game.heard(source).path_status, EARSHOT_PATH_UNREACHABLE);
        game.destroy(lid);
        game.play(30);
        const earshot::Result soon = game.heard(source);
        EXPECT_EQ(soon.path_status, EARSHOT_PATH_FOUND);
        game.play(90);
        EXPECT_NEAR(levelOf(soon), levelOf(game.heard(source)), 3);
    }
}

} // namespace
