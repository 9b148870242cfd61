// Routes are as exact while the listener walks as they are once settled, in either mode.
#include "paths/game.h"

namespace {

// Metres in an update: 1.2 and 6 m/s.
constexpr std::array paces{0.02, 0.1};

// The shortest way through a doorway from z = `left` to `right`, in a wall from x = -0.1 to 0.1.
// It is found in plan, by trying each jamb's corners, and then unfolded over the rise.
double lengthThroughDoorway(const Vec3& from, const Vec3& to, double left, double right) {
    const auto crossing = [](double ax, double az, double bx, double bz, double x) {
        return az + (bz - az) * (x - ax) / (bx - ax);
    };
    double least = std::numeric_limits<double>::infinity();
    const auto tryWay = [&](double in, double out) {
        if (std::min(in, out) >= left && std::max(in, out) <= right) {
            least =
                std::min(least, std::hypot(from.x + 0.1, from.z - in) + std::hypot(0.2, out - in) +
                                    std::hypot(to.x - 0.1, to.z - out));
        }
    };
    tryWay(crossing(from.x, from.z, to.x, to.z, -0.1), crossing(from.x, from.z, to.x, to.z, 0.1));
    for (const double jamb : {left, right}) {
        tryWay(jamb, crossing(-0.1, jamb, to.x, to.z, 0.1));
        tryWay(crossing(from.x, from.z, 0.1, jamb, -0.1), jamb);
        tryWay(jamb, left);
        tryWay(jamb, right);
    }
    return std::hypot(least, to.y - from.y);
}

// By way of a straight edge through `point`, unfolded about it.
double lengthOverEdge(const Vec3& from, const Vec3& to, const Vec3& point, const Vec3& along) {
    const auto off = [&](const Vec3& end) { return glm::length(glm::cross(end - point, along)); };
    return std::hypot(off(from) + off(to), glm::dot(to - from, along));
}

using Walking = InEitherMode;
INSTANTIATE_IN_EITHER_MODE(Walking);

TEST_P(Walking, PastADoorwayTheLengthAndTheLevelAreExact) {
    const Vec3 source(-4, 0.6, -1);
    for (const double pace : paces) {
        Game game(GetParam());
        game.add(hall({{-0.5, 0.5}}));
        const EarshotSource id = game.addSource(source);
        game.settledAt({2.5, 1.7, -4}, id);
        game.walkTo({4, 1.7, 4}, pace, [&](const Vec3& ear) {
            const earshot::Result heard = game.heard(id);
            const double length = lengthThroughDoorway(source, ear, -0.5, 0.5);
            ASSERT_NEAR(heard.path_length, length, 0.002) << ear.z;
            ASSERT_NEAR(lossOf(heard), lossByLength(length, heard.distance), 0.3) << ear.z;
        });
    }
}

// There a millimetre too much costs 3 dB at 8 kHz. Long updates keep the limiter out of it.
TEST_P(Walking, AlongTheEdgeOfAShadowTheTrebleIsExact) {
    const Vec3 source(-4, 0.4, 0);
    Game game(GetParam());
    game.add(hall({{0, 3}}, 0));
    const EarshotSource id = game.addSource(source);
    game.settledAt({4, 0.4, -0.1}, id);
    for (int step = 1; step <= 100; ++step) {
        const Vec3 ear(4, 0.4 + 0.02 * step, -0.1);
        game.moveEar(ear);
        game.play(1, Site::longUpdate);
        const earshot::Result heard = game.heard(id);
        const double length = lengthOverEdge(source, ear, Vec3(0), {0, 1, 0});
        ASSERT_NEAR(lossOf(heard, 7), lossByLength(length, heard.distance, 8000), 0.3) << step;
    }
}

TEST_P(Walking, BetweenTwoDoorwaysTheirEnergiesAdd) {
    const Vec3 source(-4, 1.5, 0);
    for (const double pace : paces) {
        Game game(GetParam());
        game.add(hall({{-3, -2}, {2, 3}}));
        const EarshotSource id = game.addSource(source);
        game.settledAt({4, 1.5, -1.5}, id);
        game.walkTo({3, 1.5, 1.5}, pace, [&](const Vec3& ear) {
            const earshot::Result heard = game.heard(id);
            const double one = lengthThroughDoorway(source, ear, -3, -2);
            const double other = lengthThroughDoorway(source, ear, 2, 3);
            const double energy = std::pow(10, -lossByLength(one, heard.distance) / 10) +
                                  std::pow(10, -lossByLength(other, heard.distance) / 10);
            ASSERT_NEAR(heard.path_length, std::min(one, other), 0.002) << ear.z;
            ASSERT_NEAR(lossOf(heard), -10 * std::log10(energy), 0.1) << ear.z;
        });
    }
}

TEST_P(Walking, BehindASlitItsSizeCounts) {
    const Vec3 source(-4, 1.2, -2);
    for (const double pace : paces) {
        Game game(GetParam());
        game.add(hall({{2, 2.3}}));
        const EarshotSource id = game.addSource(source);
        game.settledAt({5, 1.6, 1}, id);
        game.walkTo({1, 1.6, -4}, pace, [&](const Vec3& ear) {
            const earshot::Result heard = game.heard(id);
            const double length = lengthThroughDoorway(source, ear, 2, 2.3);
            ASSERT_NEAR(heard.path_length, length, 0.002) << ear.z;
            ASSERT_NEAR(lossOf(heard) - lossByLength(length, heard.distance),
                        10 * std::log10(1.6 / (0.3 * 2.1)), 0.3)
                << ear.z;
        });
    }
}

// The two ways start out close together. A search is what finds the second, so it may be late by
// path_interval.
TEST_P(Walking, TheWayOverAScreenTakesOverFromTheWayRoundIt) {
    const Vec3 source(-4.25, 2.42, 2.17);
    Game game(GetParam());
    game.add(Soup().box({-6, 0, -5}, {6, 3, 5}).insideOut().box({0, 0, -2}, {0, 2.2, 2}));
    const EarshotSource id = game.addSource(source);
    game.settledAt({3.25, 1.75, 2.3}, id);
    int late = 0;
    game.walkTo({3.8, 1.9, -0.3}, paces[0], [&](const Vec3& ear) {
        const double round = lengthOverEdge(source, ear, {0, 0, 2}, {0, 1, 0});
        const double over = lengthOverEdge(source, ear, {0, 2.2, 0}, {0, 0, 1});
        if (pierces(Soup().box({0, 0, -2}, {0, 2.2, 2}), source, ear)) {
            late += std::abs(game.heard(id).path_length - std::min(round, over)) > 0.002 ? 1 : 0;
        }
    });
    EXPECT_LE(late, 15);
}

} // namespace
