#include "occlusion/part_in_sight.h"

#include "geometry/stage.h"

namespace earshot::detail::testing {
namespace {

PartInSight seenFrom(Stage& stage, const SourceSize& size, const Vec3& listener) {
    PartInSight part;
    part.measure(stage.commit(), {}, size, listener);
    part.settle();
    return part;
}

TEST(PartInSight, AnEdgeLeavesACapOfTheBall) {
    Random random(1);
    for (int index = 0; index < 60; ++index) {
        // The shadow's edge is the plane z = edge, so a cap of height h is in sight.
        const double edge = random.between(-2.2, 2.2);
        const Mat3 turn = random.rotation();
        Stage stage;
        stage.add(Soup().box({5, -30, -30}, {5, 30, edge}).transform(turn, Vec3(0)));
        const Vec3 listener = turn * Vec3(10, 0, edge);
        const PartInSight part = seenFrom(stage, {Vec3(0), 2, {}}, listener);
        const double h = std::clamp(1 - edge / 2, 0.0, 2.0);
        EXPECT_NEAR(part.share(), h * h * (3 - h) / 4, 0.05) << edge;
        if (h > 0.3) {
            const Vec3 middle = turn * Vec3(0, 0, 1.5 * (2 - h) * (2 - h) / (3 - h));
            EXPECT_LT(glm::distance(Vec3(part.direction()), glm::normalize(middle - listener)),
                      0.02);
        }
    }
}

TEST(PartInSight, OnlyItsOwnAirCounts) {
    Stage stage;
    stage.add(Soup().box({-9, -1, -9}, {9, 0, 9}).box({-1, 0, -1}, {1, 2, 1}));
    const SourceSize outside{{4, 0.002, 0}, 2, {}};
    EXPECT_FLOAT_EQ(seenFrom(stage, outside, {8, 1.6, 3}).share(), 1);
    EXPECT_EQ(seenFrom(stage, outside, {4, -3, 0}).share(), 0);
    Random random(2);
    for (int index = 0; index < 100; ++index) {
        const SourceSize shutIn{Vec3(0, 1, 0) + random.point(0.99), 3, {}};
        const Vec3 way = glm::normalize(random.point(1));
        ASSERT_EQ(seenFrom(stage, shutIn, Vec3(0, 1, 0) + way * random.between(1.8, 9)).share(), 0);
    }
}

TEST(PartInSight, ASlitShowsItsWedgeWithNoStep) {
    Stage stage;
    stage.add(Soup().box({4, -9, -9}, {4, 9, -0.1}).box({4, -9, 0.1}, {4, 9, 9}));
    const SourceSize ball{Vec3(0), 2, {}};
    // A slice 0.4 m thick through the middle holds 0.4 x 3 / (4 x 2) of the ball.
    EXPECT_NEAR(seenFrom(stage, ball, {8, 0, 0}).share(), 0.15, 0.03);
    float before = 0;
    for (int step = -150; step <= 150; ++step) {
        const float share = seenFrom(stage, ball, {8, 0, 0.02 * step}).share();
        EXPECT_NEAR(share, before, 0.02) << step;
        before = share;
    }
}

TEST(PartInSight, EachProbeFadesFromSight) {
    Stage stage;
    stage.add(Soup().box({5, -9, -9}, {5, 9, 0}));
    const std::array<Vec3, 4> probes{{{0, 0, -3}, {0, 0, -1}, {0, 0, 1}, {0, 0, 3}}};
    const SourceSize size{Vec3(0), 0, probes};
    EXPECT_FLOAT_EQ(seenFrom(stage, size, {10, 0, 0}).share(), 0.5F);
    EXPECT_FLOAT_EQ(seenFrom(stage, size, {10, 0, 2}).share(), 0.75F);
    float before = 0;
    for (int step = -200; step <= 200; ++step) {
        const float share = seenFrom(stage, size, {10, 0, 0.02 * step}).share();
        EXPECT_GE(share, before) << step;
        EXPECT_LT(share, before + 0.015) << step;
        before = share;
    }
    EXPECT_FLOAT_EQ(before, 1);
}

} // namespace
} // namespace earshot::detail::testing
