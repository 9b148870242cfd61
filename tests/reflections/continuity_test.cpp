// Reverb and echoes have no jumps, before they glide from one answer to the next.
#include "paths/continuity.h"

#include "reflections/rooms.h"

namespace {

// An update that is longer than any glide leaves the model's own answer.
earshot::Result modelAt(Site& site, const Vec3& place, EarshotSource source) {
    site.moveEar(place);
    site.update(Site::longUpdate);
    return site.heard(source);
}

// The echoes together, as shares of what an endless, perfect mirror would give each.
Readings echoReadings(const EarshotResult& result, double mostJump) {
    double total = 0;
    Vec3 heading(0);
    for (const EarshotEcho& echo : std::span(result.echoes, result.echo_count)) {
        const double strength = echo.gains[kilohertz] * echo.distance;
        total += strength;
        heading += fromApi(echo.direction) * strength;
    }
    return {{"the echoes' strength", {total, 0, 0}, mostJump},
            {"the echoes' direction", heading, mostJump}};
}

// Reverb is sampled by rays, each of which passes from one surface to another in a step.
TEST(ReverbContinuity, FromOneRoomThroughADoorwayIntoTheNext) {
    Site site;
    site.add(hall({{-0.5, 0.5}}), lined(site, 0.15F));
    const EarshotSource source = site.add(reflectingAt({4, 1.5, 3}));
    site.heardFrom({2, 1.5, -0.3}, source);
    EXPECT_TRUE(isContinuous({2, 1.5, -0.3}, {-3, 1.6, 0.6}, [&](const Vec3& place) {
        const earshot::Result heard = modelAt(site, place, source);
        const EarshotReverb& reverb = heard.reverb;
        return Readings{
            levelReading("the level", heard.wet[kilohertz], 0.3),
            headingReading("the direction", fromApi(reverb.direction) * (1.0 - reverb.spread), 3),
            {"the decay time", {std::log(reverb.decay_times[kilohertz]), 0, 0}, 0.03},
            {"the delay", {reverb.delay, 0, 0}, 0.002}};
    }));
}

// Where the path crosses the corner, its two bounces change places.
TEST(EchoContinuity, AcrossACornerBetweenTwoWalls) {
    Site site;
    site.add(Soup().box({5, -5, -5}, {5, 5, 6}).box({-5, -5, 6}, {5, 5, 6}),
             lined(site, 0.1F, 0.2F));
    const EarshotSource source = site.add(reflectingAt({0, 0, 0}));
    ASSERT_EQ(site.heardFrom({-0.8, 0.5, 0.4}, source).echo_count, 3U);
    EXPECT_TRUE(isContinuous({-0.8, 0.5, 0.4}, {0.4, 0.5, -0.8}, [&](const Vec3& place) {
        return echoReadings(modelAt(site, place, source), 0.02);
    }));
}

// Nine rays sample the Fresnel zone, so the model fades in steps of one ray's share. At 1 kHz the
// largest is a third of the ring from 0.4 to 0.9 Fresnel radii. The faint rays beyond that
// ring go with it, since a path is given up once its inner rays have failed.
TEST(EchoContinuity, OffTheEndOfAWallTheStepsAreOneRayEach) {
    const double outerRays = std::exp(-std::numbers::pi * 0.81);
    const double oneRay = (std::exp(-std::numbers::pi * 0.16) - outerRays) / 3;
    Site site;
    site.add(Soup().box({10, -6, -12}, {10, 6, 0}), lined(site, 0, 0));
    const EarshotSource source = site.add(reflectingAt({0, 0, -1}));
    ASSERT_EQ(site.heardFrom({0, 0.5, -6}, source).echo_count, 1U);
    EXPECT_TRUE(isContinuous({0, 0.5, -6}, {0, 0.5, 7}, [&](const Vec3& place) {
        return echoReadings(modelAt(site, place, source), oneRay + outerRays);
    }));
    EXPECT_EQ(site.heard(source).echo_count, 0U);
}

} // namespace
