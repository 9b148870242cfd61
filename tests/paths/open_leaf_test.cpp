// A door that stands open, with its leaf run into other things.
#include <numbers>

#include "paths/game.h"

namespace {

// The greatest loss in dB on a walk past the end of a leaf of 60 dB, which runs up into a beam.
// `overhang` is the metres by which the beam stands out on the source's side.
double worstLossUnderBeam(Mode mode, double overhang) {
    Game site(mode);
    Soup room;
    room.box({-6, 0, -5}, {6, 3, 5}).insideOut();
    site.add(room.box({-0.02 - overhang, 2, -5}, {0, 3, 5}));
    site.addDoor({-0.02, 0, -5}, {0.02, 2.15, 0}, 60);
    const EarshotSource source = site.addSource({-1, 2.3, -0.8});
    site.moveEar({3, 1.6, 1.5});
    site.load();
    double worst = 0;
    for (int step = 0; step < 120; ++step) {
        site.moveEar({3 - 0.02 * step, 1.6, 1.5 - 0.015 * step});
        site.play(1);
        worst = std::max(worst, lossOf(site.heard(source)));
    }
    return worst;
}

// The way round the leaf's end is drawn up into the corner that it makes with the beam.
TEST(OpenLeaves, TheCornerUnderABeamIsNoChink) {
    for (const Mode mode : {Mode::game, Mode::exact}) {
        for (const double overhang : {-0.005, 0.002, 0.005, 0.02}) {
            EXPECT_LT(worstLossUnderBeam(mode, overhang), 33)
                << testing::PrintToString(mode) << ", " << overhang << " m";
        }
    }
}

// The leaf is as tall as its doorway, and hangs on the wall's face, so its top runs under the
// lintel.
TEST(OpenLeaves, AnOpaqueOneLetsSoundPastAtEveryAngle) {
    for (int degrees = 45; degrees <= 90; ++degrees) {
        Site site;
        Soup room;
        room.box({-4, 0, 0}, {4, 3, 45}).insideOut();
        room.box({-4, 0, 41.9}, {-0.1, 3, 42.1})
            .box({-0.1, 0, 0}, {0.1, 3, 43.8})
            .box({-0.1, 0, 44.7}, {0.1, 3, 45});
        site.add(room.box({-0.1, 2.1, 43.8}, {0.1, 3, 44.7}));
        const EarshotObject leaf = site.addDoor({-0.02, 0, 0}, {0.02, 2.1, 0.9}, 200);
        const double half = (degrees + 0.23) * std::numbers::pi / 360;
        site.setPose(
            leaf, {{0.1, 0, 43.8},
                   {0, static_cast<float>(std::sin(half)), 0, static_cast<float>(std::cos(half))}});
        const EarshotSource source = site.addSource({-3, 1.5, 43});
        EXPECT_EQ(site.heardFrom({2, 1.5, 0.8}, source).path_status, EARSHOT_PATH_FOUND) << degrees;
    }
}

} // namespace
