// A bend hands over from facet to facet, however the facets lie against the voxels.
#include <cstdio>
#include <numbers>

#include "paths/site.h"

namespace {

TEST(Smoothness, DirectionGlidesBehindARoundPillarAtAnyTurnOfTheLevel) {
    Random random(81);
    double widestStep = 0;
    for (int trial = 0; trial < 40; ++trial) {
        const double angle = random.between(0, 2 * std::numbers::pi);
        const Vec3 x(std::cos(angle), 0, -std::sin(angle));
        const Mat3 turn(x, Vec3(0, 1, 0), glm::cross(x, Vec3(0, 1, 0)));
        Soup soup = Soup().box({-6, 0, -5}, {6, 3, 5}).insideOut();
        Site site;
        site.add(addPillar(soup, Vec3(0), 0.7, 48, 1).transform(turn, Vec3(0)));
        const EarshotSource source = site.addSource(turn * Vec3(-4, 1.5, 0));
        // From sight, through the whole shadow, and into sight again.
        const Site::Steps worst =
            site.walk(turn * Vec3(2, 1.7, -1.5), turn * Vec3(2, 1.7, 1.5), source);
        EXPECT_LT(worst.degrees, 1.5) << "turned by " << angle << " radians";
        EXPECT_EQ(site.heardFrom(turn * Vec3(2, 1.7, 0), source).path_status, EARSHOT_PATH_FOUND);
        widestStep = std::max(widestStep, worst.degrees);
    }
    std::printf("the widest step is %.2f degrees in 2 cm\n", widestStep);
}

} // namespace
