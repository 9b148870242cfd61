#include "geometry/stage.h"
#include "occlusion/ray_group.h"
#include "occlusion/surroundings.h"

namespace earshot::detail::testing {
namespace {

struct Pair {
    RayRequest request;
    RayEnd listener;
    RayGroup group;

    Pair(const Level& level, const Vec3& source, const Vec3& ear) {
        request.mode = EARSHOT_OCCLUSION_MULTI_RAY;
        request.source = source;
        listener.moveTo(level, ear);
        castAndSettle(level);
    }
    void castAndSettle(const Level& level) {
        group.cast(level, request, listener);
        group.settle();
    }
};

TEST(Rays, APlateObstructsNearbyAndOccludesFromAfar) {
    Stage stage;
    stage.add(Soup().box({2, -0.05, -0.05}, {2.02, 0.05, 0.05}), {lossy(0.5F, 20)});
    const Pair pair(stage.commit(), {4, 0, 0}, {0, 0, 0});
    const Blockage close = pair.group.blockage(1, 0);
    EXPECT_NEAR(close.occlusion, 0.1, 1e-6);
    EXPECT_NEAR(close.obstruction, 0.4, 1e-6);
    EXPECT_NEAR(close.dry[0], 0.1, 1e-5);
    EXPECT_NEAR(close.wet[0], 0.82, 1e-5);
    const Blockage distant = pair.group.blockage(0.5F, 0);
    EXPECT_NEAR(distant.occlusion, 0.3, 1e-6);
    EXPECT_NEAR(distant.wet[0], 0.46, 1e-5);
}

TEST(Rays, AnyTwoPointsInANarrowRoomAreClear) {
    Random random(5);
    const Vec3 half(5, 0.5, 0.2);
    const Mat3 rotation = random.rotation();
    Stage stage;
    stage.add(Soup().box(-half, half).insideOut().transform(rotation, Vec3(0)));
    for (int index = 0; index < 300; ++index) {
        // Many of these lie on a wall, an edge or a corner.
        const Vec3 source = rotation * (glm::clamp(random.point(1.4), -1.0, 1.0) * half);
        const Pair pair(stage.commit(), source, rotation * (random.point(1) * half));
        EXPECT_EQ(pair.group.blockage(1, 0).occlusion, 0) << index;
    }
}

TEST(Rays, OuterRaysNeverEndPastASurface) {
    Random random(6);
    Soup soup;
    for (int index = 0; index < 400; ++index) {
        const Vec3 at = random.point(1.5);
        soup.add({at, at + random.point(0.5), at + random.point(0.5)});
    }
    Stage stage;
    stage.add(soup);
    const Level& level = stage.commit();
    for (int index = 0; index < 100; ++index) {
        const Pair pair(level, random.point(2), random.point(2));
        for (const Ray& ray : pair.group.rays()) {
            EXPECT_FALSE(level.blocked(pair.request.source, ray.from, {}));
            EXPECT_FALSE(level.blocked(pair.listener.position(), ray.to, {}));
        }
    }
}

TEST(Rays, ThePatternIsContinuousPastAPostAndWideOnAFloor) {
    Stage stage;
    stage.add(Soup().box({-9, -1, -9}, {9, 0, 9}).box({0, 0, 0.1}, {0.3, 3, 0.4}));
    const Level& level = stage.commit();
    Pair pair(level, {-1, 0, 0}, {6, 1.7, -2});
    EXPECT_NEAR(glm::distance(pair.group.rays()[1].from, pair.request.source), 0.35, 1e-6);
    for (int step = 0; step < 400; ++step) {
        const std::vector<Ray> before(pair.group.rays().begin(), pair.group.rays().end());
        pair.request.source += Vec3(0.005, 0.001, 0);
        pair.castAndSettle(level);
        for (std::size_t index = 0; index < before.size(); ++index) {
            EXPECT_LT(glm::distance(before[index].from, pair.group.rays()[index].from), 0.03);
        }
    }
}

TEST(Rays, AnEndThatWalksHasThePocketOfOnePutThere) {
    Stage stage;
    stage.add(Soup().box({-1, -1, -1}, {1, 1, 1}).insideOut());
    const Level& level = stage.commit();
    RayEnd walking;
    for (int step = 0; step < 400; ++step) {
        const Vec3 place(0.95 * std::sin(0.03 * step), 0.9 * std::sin(0.02 * step), 0);
        walking.moveTo(level, place);
        const double reach = std::min(place.x + outerRadius, 0.98);
        ASSERT_NEAR(walking.spread({outerRadius, 0, 0}, {0, 0, 9}).x, reach, 1e-5) << step;
    }
}

TEST(Rays, WhatASourceIgnoresDoesNotCrampItsRays) {
    Stage stage;
    const std::array ignored{
        stage.add(Soup().box(Vec3(-0.1), Vec3(0.1)).box(Vec3(3.9), Vec3(4.1)))};
    Pair pair(stage.commit(), Vec3(4), Vec3(0));
    pair.request.filter.ignored = ignored;
    pair.group.invalidate();
    pair.castAndSettle(stage.commit());
    EXPECT_NEAR(glm::distance(pair.group.rays()[1].from, Vec3(4)), 0.35, 1e-6);
    EXPECT_NEAR(glm::length(pair.group.rays()[1].to), 0.35, 1e-6);
}

TEST(Rays, SensitivityBlendsTheProbes) {
    Stage stage;
    stage.add(Soup().box({2, 0.5, -1}, {2.1, 3, 1}), {lossy(0.9F, 20)});
    Pair pair(stage.commit(), {4, 0, 0}, {0, 0, 0});
    const std::array probes{Vec3(4, 2, 0), Vec3(4, 0, 0), Vec3(4, -2, 0)};
    pair.request = {EARSHOT_OCCLUSION_PROBES, {4, 0, 0}, probes, {}, true};
    pair.castAndSettle(stage.commit());
    EXPECT_EQ(pair.group.centre(), Transmission{});
    EXPECT_NEAR(pair.group.blockage(1, -1).occlusion, 0, 1e-6);
    EXPECT_NEAR(pair.group.blockage(1, 0).occlusion, 0.3, 1e-6);
    EXPECT_NEAR(pair.group.blockage(1, 0.5F).occlusion, 0.6, 1e-6);
    EXPECT_NEAR(pair.group.blockage(1, 0.5F).dry[0], 0.4, 1e-5);
}

TEST(Rays, SmoothingIsTheSameAtAnyRateAndArrives) {
    for (const int rate : {20, 240}) {
        Stage stage;
        Pair pair(stage.commit(), {4, 0, 0}, {0, 0, 0});
        stage.add(Soup().slab(2, 3));
        pair.group.cast(stage.commit(), pair.request, pair.listener);
        for (int frame = 0; frame < rate; ++frame) {
            EXPECT_FALSE(pair.group.steady());
            pair.group.smooth(smoothingStep(1.0 / rate, 1));
        }
        EXPECT_NEAR(pair.group.blockage(1, 0).dry[0], 0.367879, 1e-4);
        pair.group.smooth(smoothingStep(15, 1));
        EXPECT_TRUE(pair.group.steady());
        EXPECT_EQ(pair.group.blockage(1, 0).dry, Bands(0));
    }
}

TEST(Rays, StayCurrentUntilSomethingChangesNearThem) {
    Stage stage;
    Pair pair(stage.commit(), {4, 0, 0}, {0, 0, 0});
    stage.add(Soup().slab(20, 21));
    EXPECT_TRUE(pair.group.current(stage.commit(), pair.request, pair.listener));
    stage.add(Soup().box({2, 0.3, -1}, {3, 1, 1}));
    // However many other changes come after it.
    for (int index = 0; index < 200; ++index) {
        stage.add(Soup().slab(30, 31));
        ASSERT_FALSE(pair.group.current(stage.commit(), pair.request, pair.listener));
    }
}

TEST(Rays, CastingAgainAllocatesNothing) {
    Stage stage;
    stage.add(Soup().slab(1, 2).slab(3, 3.9), {lossy(0.2F, 10, 0.1F)});
    const Level& level = stage.commit();
    Pair pair(level, {4, 0, 0}, {0, 0, 0});
    Heap empty{[](void*, std::size_t, std::size_t) -> void* { return nullptr; },
               [](void*, void*) {}};
    const HeapScope scope(&empty);
    for (const std::uint32_t maxHits : {0U, 1U}) {
        pair.request.source.y += 1;
        pair.request.filter.maxHits = maxHits;
        EXPECT_NO_THROW(pair.castAndSettle(level));
        EXPECT_FLOAT_EQ(pair.group.centre().value, maxHits == 0 ? 0.4F : 0.2F);
    }
}

Surroundings inShoebox(const Vec3& size, float floorAbsorption, float otherAbsorption) {
    Material floor;
    floor.absorption = floorAbsorption;
    Material other;
    other.absorption = otherAbsorption;
    Soup soup = Soup().box(Vec3(0), size).insideOut();
    soup.slots[6] = soup.slots[7] = 1;
    Stage stage;
    stage.add(soup, {other, floor});
    return estimateSurroundings(stage.commit(), EARSHOT_ALL_LAYERS, size * Vec3(0.3, 0, 0.6), 0);
}

TEST(Surroundings, MatchEyringInAShoebox) {
    for (const Vec3& size : {Vec3(1, 2, 0.6), Vec3(8, 3, 5), Vec3(50, 15, 25), Vec3(30, 2.5, 2)}) {
        for (const auto& [floor, other] : {std::pair(0.1F, 0.1F), {0.7F, 0.03F}, {0.2F, 0.6F}}) {
            const double volume = size.x * size.y * size.z;
            const double area = 2 * (size.x * size.y + size.y * size.z + size.z * size.x);
            const double mean = other + (floor - other) * size.x * size.z / area;
            const double eyring = 0.161 * volume / (-area * std::log(1 - mean));
            const Surroundings found = inShoebox(size, floor, other);
            EXPECT_NEAR(found.decayTimes[3] / eyring, 1, 0.2) << size.x << " " << floor;
            EXPECT_NEAR(found.meanFreePath / (4 * volume / area), 1, 0.12);
            EXPECT_EQ(found.openness, 0);
        }
    }
}

TEST(Surroundings, AFieldIsOpenAndACourtyardPartlySo) {
    Stage stage;
    EXPECT_EQ(estimateSurroundings(stage.commit(), EARSHOT_ALL_LAYERS, {0, 1.7, 0}, 0).openness, 1);
    stage.add(Soup().box({-1000, -1, -1000}, {1000, 0, 1000}));
    const Surroundings field =
        estimateSurroundings(stage.commit(), EARSHOT_ALL_LAYERS, {0, 1.7, 0}, 0);
    EXPECT_NEAR(field.openness, 0.95,
                0.01); // half goes up, and the ground takes a tenth of the rest
    EXPECT_EQ(field.decayTimes, Bands(0));
    stage.add(
        Soup().slab(-5, -4).slab(4, 5).box({-5, 0, 4}, {5, 5, 5}).box({-5, 0, -5}, {5, 5, -4}));
    const Surroundings yard =
        estimateSurroundings(stage.commit(), EARSHOT_ALL_LAYERS, {0, 1.7, 0}, 0);
    EXPECT_NEAR(yard.openness, 0.7, 0.15);
    // With a roof of the same material, Eyring gives 1.7 s.
    EXPECT_GT(yard.decayTimes[4], 0.2);
    EXPECT_LT(yard.decayTimes[4], 0.6);
}

} // namespace
} // namespace earshot::detail::testing
