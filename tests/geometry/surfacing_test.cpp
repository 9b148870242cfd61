#include "geometry/surfacing.h"

#include "geometry/stage.h"

namespace earshot::detail::testing {
namespace {

Soup woundAtRandom(Soup soup, Random& random) {
    for (Triangle& triangle : soup.triangles) {
        if (random.between(0, 1) < 0.5) {
            std::swap(triangle[1], triangle[2]);
        }
    }
    return soup;
}

TEST(Surfacing, APointByTheWallOfARoomStaysInItHoweverThatIsWound) {
    Random random(1);
    const Bounds room{{-6, 0, -5}, {6, 3, 5}};
    for (int level = 0; level < 60; ++level) {
        Stage stage;
        stage.add(woundAtRandom(Soup().box(room.min, room.max).box({-0.1, 0, -4.9}, {0.1, 3, 4.9}),
                                random));
        for (int index = 0; index < 24; ++index) {
            Vec3 point(random.between(-5, -1), random.between(0.5, 2.5), random.between(-4, 4));
            const double off = index < 12 ? 0 : random.between(0.0001, 0.045);
            const int axis = index % 3;
            const double far = axis == 0 ? -0.1 : room.max[axis];
            point[axis] = index % 2 == 0 ? room.min[axis] + off : far - off;
            const Surfaced end = surfaced(stage.commit(), {}, point, 0.05, false);
            ASSERT_TRUE(room.contains(end.place) && end.place.x < -0.1) << level << " " << index;
            ASSERT_LT(glm::distance(end.place, point), 0.0021) << level << " " << index;
        }
    }
}

TEST(Surfacing, APointUnderAFloorComesUpFromNoDeeperThanTheSetting) {
    Random random(2);
    const Soup slab = Soup().box({-9, -0.45, -9}, {9, 0, 9});
    for (const Soup& floor : {slab, Soup(slab).insideOut(), woundAtRandom(slab, random),
                              woundAtRandom(slab, random), Soup().box({-9, -5, -9}, {9, 0, 9})}) {
        Stage stage;
        stage.add(floor);
        for (const double depth : {0.0, 0.05, 0.2}) {
            for (const double under : {0.0, 0.01, 0.049, 0.06, 0.19, 0.21}) {
                const Vec3 point(random.between(-5, 5), -under, random.between(-5, 5));
                const Vec3 expected(point.x, under <= depth ? 0.002 : -under, point.z);
                EXPECT_LT(glm::distance(surfaced(stage.commit(), {}, point, depth, false).place,
                                        expected),
                          1e-6)
                    << depth << " " << under;
            }
        }
    }
}

TEST(Surfacing, APointOnTheGroundIsAboveItHoweverThatIsWound) {
    Random random(3);
    for (int level = 0; level < 40; ++level) {
        Stage stage;
        stage.add(woundAtRandom(Soup().box({-9, level % 2 == 0 ? -3 : 0, -9}, {9, 0, 9}), random));
        const Vec3 point(random.between(-5, 5), 0, random.between(-5, 5));
        EXPECT_GT(surfaced(stage.commit(), {}, point, 0.05, false).place.y, 0) << level;
    }
}

TEST(Surfacing, ANarrowGapIsNoSolid) {
    Stage stage;
    stage.add(Soup().box({-3, 0, -3}, {3, 3, 3}).insideOut().box({-1, 0.2, -1}, {1, 0.5, 1}));
    EXPECT_EQ(surfaced(stage.commit(), {}, {0, 0.02, 0}, 0.05, false).place, Vec3(0, 0.02, 0));
    EXPECT_GT(surfaced(stage.commit(), {}, {0.1, 0, 0.3}, 0.05, false).place.y, 0);
}

} // namespace
} // namespace earshot::detail::testing
