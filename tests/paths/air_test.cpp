#include "paths/site.h"
#include "voxels/voxel_tile.h"

namespace {

using earshot::detail::tileVoxels;
using earshot::detail::VoxelTile;

TEST(VoxelTile, MarksWhatATriangleTouchesAndNothingFarFromIt) {
    Random random(1);
    for (int trial = 0; trial < 40; ++trial) {
        const Vec3 centre = 8.0 + random.point(5);
        const double size = random.between(0.2, 9);
        const earshot::detail::Triangle corners{
            centre + random.point(size), centre + random.point(size), centre + random.point(size)};
        VoxelTile tile;
        tile.mark(corners);
        for (int sample = 0; sample < 200; ++sample) {
            const double u = random.between(0, 1);
            const Vec3 p =
                glm::mix(corners[0], glm::mix(corners[1], corners[2], random.between(0, 1)), u);
            if (std::min({p.x, p.y, p.z}) >= 0 && std::max({p.x, p.y, p.z}) < tileVoxels) {
                EXPECT_TRUE(tile.solid(static_cast<int>(p.x), static_cast<int>(p.y),
                                       static_cast<int>(p.z)));
            }
        }
        const Vec3 normal =
            glm::normalize(glm::cross(corners[1] - corners[0], corners[2] - corners[0]));
        int free = 0;
        for (int i = 0; i < tileVoxels * tileVoxels * tileVoxels; ++i) {
            const int x = i % tileVoxels;
            const int y = i / tileVoxels % tileVoxels;
            const int z = i / tileVoxels / tileVoxels;
            free += tile.solid(x, y, z) ? 0 : 1;
            // Half a voxel's diagonal.
            EXPECT_TRUE(!tile.solid(x, y, z) ||
                        std::abs(glm::dot(Vec3(x, y, z) + 0.5 - corners[0], normal)) < 0.87);
        }
        for (const auto& box : tile.freeBoxes()) {
            free -=
                (box.max[0] - box.min[0]) * (box.max[1] - box.min[1]) * (box.max[2] - box.min[2]);
        }
        EXPECT_EQ(free, 0);
    }
}

TEST(Air, OpenGroundCostsLittle) {
    Site site;
    site.add(Soup().box({-1000, -1, -1000}, {1000, 0, 1000}));
    site.add(Soup().box({0, 0, -4}, {0.3, 30, 50}));
    const EarshotSource source = site.addSource({-3, 1, 0});
    EXPECT_NEAR(site.heardFrom({3.3, 1, 0}, source).path_length, 10.3, 0.01);
    // Tiles of 3.2 m over both sides of the slab would be 780,000.
    EXPECT_LT(site.stats().tiles_built, 20'000U);
}

TEST(Air, AChangeRebuildsOnlyTheTilesThatItTouches) {
    Random random(2);
    Site site;
    site.add(maze(random, 8));
    site.heardFrom({1, 1.5, 1}, site.addSource({39, 1.5, 39}));
    const std::uint64_t whole = site.stats().tiles_built;
    site.add(Soup().box({20.5, 0.5, 20.5}, {21, 1, 21}));
    site.run(1);
    EXPECT_GT(whole, 300U);
    EXPECT_EQ(site.stats().tiles_built, whole + 1);
}

TEST(Air, WhatKeepsMovingIsNotRebuiltButStillBlocks) {
    Site site;
    site.add(hall({{2, 3}}));
    const EarshotObject lorry = site.add(Soup().box({-0.5, -1, 0}, {0.5, 4, 4}));
    const EarshotSource source = site.addSource({-4, 1.5, 0});
    site.moveEar({4, 1.5, 0});
    std::uint64_t tiles = 0;
    for (int step = 0; step < 90; ++step) {
        site.setPose(lorry, at(0, 0, 0.005 * step));
        site.run(1);
        tiles = step == 10 ? site.stats().tiles_built : tiles;
    }
    EXPECT_EQ(site.stats().tiles_built, tiles);
    EXPECT_EQ(site.result(site.ear, source).path_status, EARSHOT_PATH_UNREACHABLE);
}

TEST(Air, WhatDoesNotFitItsBudgetGetsLargerVoxels) {
    Random random(3);
    Site site;
    earshot::Volume volume;
    volume.voxel_size = 0.05F;
    volume.memory_budget = 1;
    site.set(volume);
    site.add(maze(random, 6));
    EXPECT_EQ(site.heardFrom({1, 1.5, 1}, site.addSource({29, 1.5, 29})).path_status,
              EARSHOT_PATH_FOUND);
    EXPECT_GT(site.progress().voxel_size, 0.09);
}

} // namespace
