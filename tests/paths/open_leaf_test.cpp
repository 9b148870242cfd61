// A door that stands open, with its leaf run into other things.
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

} // namespace
