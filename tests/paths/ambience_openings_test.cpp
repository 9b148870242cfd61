// Ambiences that come in by narrow openings, and pass doorways.
#include <numbers>

#include "paths/ambience_scenes.h"

namespace {

using namespace ambience_scenes;

// The cottage with a hole in its east wall, from z = 1.
Soup cottageWithHole(double width, double bottom, double top) {
    Soup soup;
    addCrossWall(soup, -5.2, {});
    soup.box({5, 0, -4}, {5.2, 3, 1}).box({5, 0, 1 + width}, {5.2, 3, 4});
    soup.box({5, top, 1}, {5.2, 3, 1 + width});
    if (bottom > 0) {
        soup.box({5, 0, 1}, {5.2, bottom, 1 + width});
    }
    soup.box({-5.2, 0, -4.2}, {5.2, 3, -4}).box({-5.2, 0, 4}, {5.2, 3, 4.2});
    return soup.box({-5.2, 3, -4.2}, {5.2, 3.2, 4.2});
}

TEST(AmbienceOpenings, WhatIsInSightKeepsTheShareThatItsOpeningLeaves) {
    struct Hole {
        double width, bottom, top, decibels; // 10 log10(1.6 / area)
    };
    for (const Hole& hole :
         {Hole{1, 0, 2.1, 0}, Hole{0.3, 0, 2.1, 4.05}, Hole{0.15, 1.5, 1.65, 18.52}}) {
        Site site;
        addLawn(site);
        site.add(cottageWithHole(hole.width, hole.bottom, hole.top));
        const Vec3 ear(0, 1.58, 1 + hole.width / 2);
        EXPECT_NEAR(levelOf(site.heardFrom(ear, addRain(site))),
                    fadeLevel(5.25, 100) - hole.decibels, 0.3)
            << hole.width;
        EXPECT_NEAR(levelOf(site.heardFrom(ear, addRiver(site))), fadeLevel(10, 40) - hole.decibels,
                    0.3)
            << hole.width;
    }
}

TEST(AmbienceOpenings, ARouteThatBendsAtASlitPaysForItOnce) {
    Site site;
    addLawn(site);
    site.add(cottageWithHole(0.3, 0, 2.1));
    EXPECT_NEAR(levelOf(site.heardFrom({0, 1.6, -2}, addRain(site))), fadeLevel(6.1, 100) - 4.05,
                1);
}

TEST(AmbienceOpenings, AFarDoorwayIsLouderThanANearVent) {
    Site site;
    addLawn(site);
    Soup house = cottage(1, -2);
    house.box({5, 0, 1}, {5.2, 1.5, 2}).box({5, 1.65, 1}, {5.2, 2.1, 2});
    site.add(house.box({5, 1.5, 1.15}, {5.2, 1.65, 2}));
    const earshot::Result heard = site.heardFrom({3, 1.58, 1.07}, addRain(site));
    EXPECT_NEAR(levelOf(heard), fadeLevel(std::hypot(8.25, 2.1), 100), 0.3);
    EXPECT_LT(degreesOff(heard, {-8, 0, -2.1}), 10);
}

TEST(AmbienceOpenings, RainRisesToFullLevelAsOneWalksOutThroughASlit) {
    Site site;
    addLawn(site);
    site.add(cottageWithHole(0.3, 0, 2.1));
    const EarshotSource rain = addRain(site);
    double before = levelOf(site.heardFrom({3, 1.6, 1.15}, rain));
    EXPECT_NEAR(before, fadeLevel(2.25, 100) - 4.05, 0.2);
    for (int step = 1; step <= 150; ++step) {
        site.moveEar({3 + 0.02 * step, 1.6, 1.15});
        site.run(1);
        const double now = levelOf(site.heard(rain));
        ASSERT_NEAR(now, before, 0.3) << step;
        before = now;
    }
    EXPECT_EQ(before, 0);
}

TEST(AmbienceOpenings, RainRisesSteadilyAsADoorSwingsOpen) {
    for (const Vec3& ear : {Vec3(2, 1.6, 2.5), Vec3(2, 1.6, -1)}) {
        Site site;
        addLawn(site);
        addLossy(site, cottage(2), 45);
        const EarshotObject leaf = site.addDoor({-0.02, 0, 0}, {0.02, 2.1, 1}, 25);
        const auto open = [&](double degrees) {
            const auto half = static_cast<float>(-degrees * std::numbers::pi / 360);
            site.setPose(leaf, {{5.02, 0, 2}, {0, std::sin(half), 0, std::cos(half)}});
        };
        open(0);
        const EarshotSource rain = addRain(site);
        double loudest = levelOf(site.heardFrom(ear, rain));
        for (int step = 1; step <= 120; ++step) {
            open(0.75 * step);
            site.run(1);
            const double now = levelOf(site.heard(rain));
            ASSERT_GT(now, loudest - 1) << ear.z << ", step " << step;
            loudest = std::max(loudest, now);
            // At 30 degrees rain is in sight, and the leaf is 0.48 m from the jamb: 1 m2.
            if (step == 40 && ear.z > 0) {
                EXPECT_NEAR(now, fadeLevel(3.3, 100) - 2.04, 1);
            }
        }
    }
}

TEST(AmbienceOpenings, RainOnASealedHouseDoesNotDipUnderALintel) {
    Site site;
    addLawn(site);
    Soup house = cottage({});
    addCrossWall(house, 0, -3);
    addLossy(site, house, 30);
    const EarshotSource rain = addRain(site);
    // The wall 1.7 m away is as loud as the roof. Each start meets the lintel at another moment.
    for (int start = 0; start < 8; ++start) {
        site.heardFrom({0.5 + 0.06 * start, 1.6, -2.5}, rain);
        for (int step = 1; step <= 60; ++step) {
            site.moveEar({0.5 + 0.06 * start - 0.02 * step, 1.6, -2.5});
            site.run(1);
            ASSERT_NEAR(levelOf(site.heard(rain)), fadeLevel(1.65, 100) - 30, 0.2)
                << start << ", " << step;
        }
    }
}

} // namespace
