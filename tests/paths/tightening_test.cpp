// Pulling a chain tight, on its own.
#include "paths/shorten/path_shortener.h"
#include "paths/site.h"

namespace earshot::detail::testing {
namespace {

// Metres. Each bend stands a little off its edge.
constexpr double standOffError = 0.005;

struct Workbench : Stage {
    explicit Workbench(const Soup& first) {
        shortener.collision.crackWidth = 0.05;
        put(first);
    }

    void put(const Soup& more) {
        add(more);
        shortener.collision.level = &commit();
        for (const Triangle& triangle : more.triangles) {
            soup.add(triangle);
        }
    }

    bool isClear(const Chain& chain) const {
        return std::ranges::adjacent_find(chain, [&](const Bend& from, const Bend& to) {
                   return pierces(soup, from.at, to.at);
               }) == chain.end();
    }

    Chain slack(std::initializer_list<Vec3> points) const {
        Chain chain;
        for (const Vec3& point : points) {
            chain.push_back(Bend::loose(point));
        }
        EXPECT_TRUE(isClear(chain));
        return chain;
    }

    Soup soup;
    PathShortener shortener;
};

// Across the X axis, with its near edge upright at z = 3.
Soup tallScreen(double thickness = 0) { return Soup().box({0, -20, -20}, {thickness, 20, 3}); }

TEST(Tightening, ASlackChainComesToRestOnOneEdge) {
    for (const bool thorough : {false, true}) {
        Workbench bench(tallScreen());
        Chain chain = bench.slack({{-4, 0, 0}, {-3, 5, 6}, {1, -2, 7}, {4, 2, 4}, {4, 4, 0}});
        bench.shortener.tighten(chain, thorough);
        ASSERT_EQ(chain.size(), 3U);
        // Unfolded about the edge, it runs 5 + 5 along and 4 up.
        EXPECT_NEAR(lengthOf(chain), std::hypot(10, 4), standOffError);
        EXPECT_LT(glm::distance(chain[1].at, Vec3(0, 2, 3)), 0.02);
        EXPECT_TRUE(chain[1].held());
        EXPECT_TRUE(bench.isClear(chain));
    }
}

TEST(Tightening, WrapsBothEdgesOfAThickWall) {
    Workbench bench(tallScreen(2));
    Chain chain = bench.slack({{-4, 0, 0}, {1, -3, 9}, {6, 6, 0}});
    bench.shortener.tighten(chain, true);
    ASSERT_EQ(chain.size(), 4U);
    EXPECT_NEAR(lengthOf(chain), std::hypot(5 + 2 + 5, 6), standOffError);
    EXPECT_LT(glm::distance(chain[1].at, Vec3(0, 2.5, 3)), 0.02);
    EXPECT_LT(glm::distance(chain[2].at, Vec3(2, 3.5, 3)), 0.02);
    EXPECT_TRUE(bench.isClear(chain));
}

TEST(Tightening, WindsBetweenEdgesOnOppositeSides) {
    Workbench bench(tallScreen().box({8, -20, -3}, {8, 20, 20}));
    Chain chain = bench.slack({{-4, 0, 0}, {0, 2, 7}, {4, -1, 0}, {8, 1, -7}, {12, 0, 0}});
    bench.shortener.tighten(chain, true);
    EXPECT_EQ(chain.size(), 4U);
    EXPECT_NEAR(lengthOf(chain), 5 + 10 + 5, standOffError);
    EXPECT_TRUE(bench.isClear(chain));
}

TEST(Tightening, DropsBendsThatNothingHolds) {
    Workbench bench(tallScreen());
    Chain chain = bench.slack({{-4, 0, 4}, {-2, 3, 9}, {0, -2, 3.1}, {2, 1, 8}, {4, 0, 4}});
    bench.shortener.tighten(chain, false);
    EXPECT_EQ(chain.size(), 2U);
    EXPECT_DOUBLE_EQ(lengthOf(chain), 8);
}

TEST(Tightening, EitherEndWrapsACornerAndUnwrapsIt) {
    for (const bool listener : {false, true}) {
        Workbench bench(tallScreen());
        const Vec3 still(-4, 0, 0);
        const Vec3 inSight(4, 0, 8);
        Chain chain = listener ? bench.slack({still, inSight}) : bench.slack({inSight, still});
        ASSERT_TRUE(bench.shortener.moveEnd(chain, listener, {4, 0, 0}));
        EXPECT_EQ((listener ? chain.back() : chain.front()).at, Vec3(4, 0, 0));
        EXPECT_TRUE(bench.isClear(chain));
        bench.shortener.tighten(chain, false);
        EXPECT_EQ(chain.size(), 3U);
        EXPECT_NEAR(lengthOf(chain), 10, standOffError);

        ASSERT_TRUE(bench.shortener.moveEnd(chain, listener, inSight));
        bench.shortener.tighten(chain, false);
        EXPECT_EQ(chain.size(), 2U);
        EXPECT_DOUBLE_EQ(lengthOf(chain), std::sqrt(128));
    }
}

TEST(Tightening, AnEndCannotBeDraggedThroughAWall) {
    Workbench bench(tallScreen());
    Chain chain = bench.slack({{-4, 0, 0}, {-1, 0, -2}});
    EXPECT_FALSE(bench.shortener.moveEnd(chain, true, {1, 0, -2}));
}

TEST(Tightening, RepairStepsRoundAPostButNotRoundAWall) {
    Workbench bench(tallScreen());
    Chain chain = bench.slack({{-4, 0, 5}, {4, 0, 5}});
    bench.put(Soup().box({-0.2, -20, 4.8}, {0.2, 20, 5.2}));
    EXPECT_FALSE(bench.shortener.clear(chain));
    ASSERT_TRUE(bench.shortener.repair(chain));
    EXPECT_TRUE(bench.isClear(chain));
    bench.shortener.tighten(chain, true);
    EXPECT_NEAR(lengthOf(chain), 2 * std::hypot(3.8, 0.2) + 0.4, 0.002);

    const Chain before = chain;
    bench.put(Soup().box({2, -20, -20}, {2.2, 20, 20}));
    EXPECT_FALSE(bench.shortener.repair(chain));
    EXPECT_TRUE(std::ranges::equal(chain, before, {}, &Bend::at, &Bend::at));
}

TEST(Tightening, NeverLengthensARandomChainOrTakesItThroughASurface) {
    Random random(21);
    int bent = 0;
    for (int level = 0; level < 10; ++level) {
        Soup clutter;
        for (int count = 0; count < 8; ++count) {
            const Vec3 half(random.between(1, 2), random.between(1, 2), 0.3 * (count % 3));
            const Mat3 turn = random.rotation();
            for (const Triangle& triangle :
                 Soup(Soup().box(-half, half).transform(turn, random.point(4))).triangles) {
                clutter.add(triangle);
            }
        }
        Workbench bench(clutter);
        for (int trial = 0; trial < 30; ++trial) {
            SCOPED_TRACE("level " + std::to_string(level) + ", trial " + std::to_string(trial));
            Chain chain{Bend::loose(8.0 * glm::normalize(random.point(1)))};
            while (chain.size() < 7) {
                if (const Vec3 next = random.point(6); !pierces(clutter, chain.back().at, next)) {
                    chain.push_back(Bend::loose(next));
                }
            }
            const Chain before = chain;
            for (const bool thorough : {false, true}) {
                const double length = lengthOf(chain);
                bench.shortener.tighten(chain, thorough);
                EXPECT_LT(lengthOf(chain), length + standOffError);
                EXPECT_TRUE(bench.isClear(chain));
                EXPECT_EQ(chain.front().at, before.front().at);
                EXPECT_EQ(chain.back().at, before.back().at);
            }
            bent += chain.size() > 2 ? 1 : 0;
        }
    }
    EXPECT_GT(bent, 100);
}

} // namespace
} // namespace earshot::detail::testing
