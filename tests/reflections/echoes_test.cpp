// Echoes, against image sources worked out by hand.
#include <set>

#include "reflections/rooms.h"

namespace {

constexpr float cliffAbsorption = 0.1F;
constexpr float cliffScattering = 0.2F;
// What one bounce leaves of the amplitude.
const double mirrorGain = std::sqrt((1 - cliffAbsorption) * (1 - cliffScattering));

EarshotObject addCliff(Site& site, double x, double half = 60) {
    return site.add(Soup().box({x, -half, -half}, {x, half, half}),
                    lined(site, cliffAbsorption, cliffScattering));
}

std::span<const EarshotEcho> echoesOf(const EarshotResult& result) {
    return {result.echoes, result.echo_count};
}

TEST(Echoes, ACliffGivesTheImageSourceLessTheAir) {
    Site site;
    site.change([](EarshotSettings& settings) { settings.air_absorption = 1; });
    addCliff(site, 40);
    const EarshotSource source = site.add(reflectingAt({0, 0, 10}));
    const earshot::Result heard = site.heardFrom({0, 0, 0}, source);
    ASSERT_EQ(heard.echo_count, 1U);
    const EarshotEcho& echo = heard.echoes[0];
    const double length = std::hypot(80, 10);
    EXPECT_EQ(echo.bounces, 1U);
    EXPECT_NEAR(echo.distance, length, 0.01);
    EXPECT_LT(degreesBetween(fromApi(echo.direction), {80, 0, 10}), 0.1);
    for (const int band : {2, 4, 7}) {
        const double air = decibelsOf(heard.air[band]) * length / 10;
        EXPECT_NEAR(decibelsOf(echo.gains[band]), decibelsOf(mirrorGain / length) + air, 0.2);
    }
    EXPECT_LT(decibelsOf(echo.gains[7] / echo.gains[2]), -4);
}

TEST(Echoes, ACanyonGivesOneAndTwoBouncesEachWay) {
    Site site;
    addCliff(site, 12);
    addCliff(site, -20);
    const EarshotSource source = site.add(reflectingAt({2, 0, 0}));
    const earshot::Result heard = site.heardFrom({0, 0, 0}, source);
    ASSERT_EQ(heard.echo_count, 4U);
    const std::array<double, 4> images{22, -42, -62, 66};
    std::set<std::uint32_t> ids;
    double energy = 0;
    for (std::size_t index = 0; index < images.size(); ++index) {
        const EarshotEcho& echo = heard.echoes[index];
        EXPECT_NEAR(echo.distance * echo.direction.x, images[index], 0.01);
        EXPECT_EQ(echo.bounces, 1 + index / 2);
        EXPECT_NEAR(decibelsOf(echo.gains[kilohertz]),
                    decibelsOf(std::pow(mirrorGain, echo.bounces) / echo.distance), 0.2);
        ids.insert(echo.id);
        energy += std::pow(echo.gains[kilohertz], 2);
    }
    EXPECT_EQ(ids.size(), 4U);
    EXPECT_NEAR(std::hypot(std::sqrt(energy), heard.reverb.gains[kilohertz]), heard.wet[kilohertz],
                1e-5);
}

TEST(Echoes, ASmallBoardMirrorsTheTrebleAlone) {
    Site site;
    addCliff(site, 5, 0.8);
    const EarshotSource source = site.add(reflectingAt({0, 0, 0.5}));
    const earshot::Result heard = site.heardFrom({0, 0, -0.5}, source);
    ASSERT_EQ(heard.echo_count, 1U);
    // The first Fresnel zone's radius is 0.33 m at 8 kHz, and 3.7 m at 63 Hz.
    const double whole = decibelsOf(mirrorGain / std::hypot(10, 1));
    EXPECT_NEAR(decibelsOf(heard.echoes[0].gains[7]), whole, 1);
    EXPECT_LT(decibelsOf(heard.echoes[0].gains[0]), whole - 10);
}

TEST(Echoes, AConeCountsByTheWayThatTheSoundLeaves) {
    Site site;
    addCliff(site, 20);
    addCliff(site, -20);
    earshot::SourceDef horn = reflectingAt({0, 0, 2});
    earshot::Attenuation cone;
    cone.cone_inner = 60;
    cone.cone_outer = 120;
    cone.cone_outer_gain = 0.25F;
    horn.attenuation = &cone;
    horn.pose.rotation = {0, -std::sqrt(0.5F), 0, std::sqrt(0.5F)}; // it faces +X
    const earshot::Result heard = site.heardFrom({0, 0, 0}, site.add(horn));
    ASSERT_EQ(heard.echo_count, 4U);
    for (const EarshotEcho& echo : echoesOf(heard)) {
        // An echo of two bounces left towards the wall that it does not come from.
        const bool ahead = (echo.direction.x > 0) == (echo.bounces == 1);
        EXPECT_NEAR(echo.gains[kilohertz] * echo.distance / std::pow(mirrorGain, echo.bounces),
                    ahead ? 1 : 0.25, 0.02);
    }
}

TEST(Echoes, OnlyTheLoudestSourcesHaveThemAndTheyFade) {
    Site site;
    site.change([](EarshotSettings& settings) { settings.echo_sources = 2; });
    addCliff(site, 20);
    std::vector<EarshotSource> sources;
    for (const double distance : {2, 4, 8}) {
        sources.push_back(site.add(reflectingAt({0, 0, distance})));
    }
    const auto echoGain = [&](std::size_t index) {
        const earshot::Result heard = site.heard(sources[index]);
        return heard.echo_count > 0 ? heard.echoes[0].gains[kilohertz] : 0;
    };
    site.run(1);
    const double whole = mirrorGain / 40;
    EXPECT_NEAR(echoGain(0), whole, 0.03 * whole);
    EXPECT_NEAR(echoGain(1), whole, 0.03 * whole);
    EXPECT_EQ(echoGain(2), 0);

    site.change(sources[2], [](EarshotSourceDef& def) { def.priority = 100; });
    for (int count = 0; count < 60; ++count) {
        const double leaving = echoGain(1), coming = echoGain(2);
        site.run(1);
        EXPECT_NEAR(echoGain(1), leaving, 0.1 * whole);
        EXPECT_NEAR(echoGain(2), coming, 0.1 * whole);
    }
    EXPECT_EQ(echoGain(1), 0);
    EXPECT_NEAR(echoGain(2), whole, 0.03 * whole);

    site.change([](EarshotSettings& settings) { settings.echo_sources = 0; });
    site.run(60);
    EXPECT_EQ(echoGain(0) + echoGain(2), 0);
    EXPECT_GT(site.heard(sources[0]).wet[kilohertz], whole / 2) << "the reverb still has the cliff";
}

TEST(Echoes, TheDefaultModeHasThemAtOnceAndFollowsTheLevel) {
    Game game;
    const EarshotObject cliff = addCliff(game, 20);
    game.play(5);
    const EarshotSource source = game.add(reflectingAt({0, 0, 3}));
    game.update(frame);
    ASSERT_EQ(game.heard(source).echo_count, 1U);
    const std::uint32_t id = game.heard(source).echoes[0].id;
    for (int count = 1; count <= 60; ++count) {
        game.moveEar({count * 0.1, 0, 0});
        game.play(1);
        const earshot::Result heard = game.heard(source);
        ASSERT_EQ(heard.echo_count, 1U);
        EXPECT_EQ(heard.echoes[0].id, id);
        EXPECT_NEAR(heard.echoes[0].distance, std::hypot(40 - count * 0.1, 3), 0.01);
    }
    game.destroy(cliff);
    game.play(1);
    EXPECT_EQ(game.heard(source).echo_count, 1U) << "it fades";
    game.play(59);
    EXPECT_EQ(game.heard(source).echo_count, 0U);
}

TEST(Echoes, TheirPathsAreDrawnByWayOfTheWall) {
    Site site;
    addCliff(site, 10);
    site.add(reflectingAt({0, 0, 6}));
    site.run(1);
    earshot::DebugDef what;
    what.listener = site.ear;
    what.flags = EARSHOT_DRAW_ECHOES;
    const earshot::DebugDrawing drawing = site.draw(what);
    ASSERT_EQ(drawing.line_count, 2U);
    EXPECT_LT(apart(drawing.lines[0].to, EarshotVec3{10, 0, 3}), 0.02);
    EXPECT_LT(apart(drawing.lines[1].from, EarshotVec3{10, 0, 3}), 0.02);
}

} // namespace
