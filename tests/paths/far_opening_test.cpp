// Openings that are far from both ends, with a great many nearer edges that lead nowhere.
#include "paths/game.h"

namespace {

constexpr double slotWidth = 0.15;             // metres
constexpr std::array slots{-18.0, -1.0, 17.0}; // the z at which each starts

// A hall that a thin wall with slots cuts in two at x = 0. Low crates fill both its far ends.
Soup clutteredHall() {
    Soup soup;
    soup.box({-100, 0, -20}, {100, 3, 20}).insideOut();
    double start = -20;
    for (const double slot : slots) {
        soup.box({-0.01, 0, start}, {0.01, 3, slot});
        start = slot + slotWidth;
    }
    soup.box({-0.01, 0, start}, {0.01, 3, 20});
    for (int row = 0; row < 14; ++row) {
        for (int column = 0; column < 13; ++column) {
            for (const double side : {-1.0, 1.0}) {
                const Vec3 corner(side * (58 + 3 * row), 0, 3 * column - 18.5);
                soup.box(corner, corner + Vec3(0.8, 0.5, 0.8));
            }
        }
    }
    return soup;
}

double shortestThroughSlots(const Vec3& from, const Vec3& to) {
    const Vec3 straight = from + (to - from) * (from.x / (from.x - to.x));
    double least = std::numeric_limits<double>::infinity();
    for (const double slot : slots) {
        const Vec3 via(0, straight.y, std::clamp(straight.z, slot, slot + slotWidth));
        least = std::min(least, glm::distance(from, via) + glm::distance(via, to));
    }
    return least;
}

using FarOpenings = InEitherMode;
INSTANTIATE_IN_EITHER_MODE(FarOpenings);

TEST_P(FarOpenings, ARouteTakesTheBestOne) {
    Random random(7);
    Game site(GetParam());
    site.add(clutteredHall());
    const auto place = [&](double side) {
        return Vec3(side * random.between(60, 98), 1.7, random.between(-18, 18));
    };
    const EarshotSource source = site.addSource(place(-1));
    for (int route = 0; route < 12; ++route) {
        const Vec3 from = place(-1);
        const Vec3 to = place(1);
        site.setPose(source, {toApi(from), {}}, EARSHOT_MOVE_TELEPORT);
        const double shortest = shortestThroughSlots(from, to);
        EXPECT_NEAR(site.settledAt(to, source).path_length, shortest, 0.0021 * shortest) << route;
    }
    // It still does on a run across the hall, which passes from one opening to the next.
    const Vec3 from(-60, 1.7, 0);
    site.setPose(source, {toApi(from), {}}, EARSHOT_MOVE_TELEPORT);
    site.settledAt({60, 1.7, 10}, source);
    site.walkTo({60, 1.7, 18}, 0.1, [&](const Vec3& ear) {
        const double shortest = shortestThroughSlots(from, ear);
        ASSERT_NEAR(site.heard(source).path_length, shortest, 0.0021 * shortest) << ear.z;
    });
}

// The default path_max_length is 500 m.
TEST_P(FarOpenings, BothWindowsOfAHutAreHeardFrom480MetresAway) {
    Soup hut;
    hut.box({-8, -0.2, -6}, {0, 0, 6}).box({-8, 3, -6}, {0, 3.2, 6});
    hut.box({-8.2, -0.2, -6}, {-8, 3.2, 6});
    hut.box({-8, 0, -6.2}, {0, 3, -6}).box({-8, 0, 6}, {0, 3, 6.2});
    for (const auto& [start, end] : {std::pair(-6.0, -4.0), {-3.0, 3.2}, {4.2, 6.0}}) {
        hut.box({-0.1, 0, start}, {0, 3, end});
    }
    Game site(GetParam());
    site.add(hut);
    const earshot::Result heard = site.settledAt({-4, 1.5, 0}, site.addSource({480, 1.5, 0}));
    EXPECT_EQ(heard.arrival_count, 2U);
    EXPECT_NEAR(heard.path_length, std::hypot(3.9, 3) + 0.1 + std::hypot(480, 3), 0.02);
}

} // namespace
