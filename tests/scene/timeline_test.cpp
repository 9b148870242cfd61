#include "scene/scene_file.h"
#include "scene/support.h"
#include "scene/timeline.h"

#include <cmath>
#include <random>

namespace earshot::test {
namespace {

using namespace scene;

Source sourceWith(const std::string& keys) { return parseScene(sceneWith(keys), "").sources.at(0); }

TEST(Timeline, EachPropertyHasItsOwnTrack) {
    const Source source = sourceWith(R"("position": [9, 9, 9], "playing": false, "keyframes": [
        {"time": 1, "position": [0, 0, 0]}, {"time": 2, "rotation": [0, 90, 0], "playing": true},
        {"time": 5, "position": [8, 0, 4]}, {"time": 6, "rotation": [0, 450, 0]}])");
    EXPECT_TRUE(isNear(positionAt(source, 0), {0, 0, 0}));
    EXPECT_TRUE(isNear(positionAt(source, 2), {2, 0, 1}));
    EXPECT_TRUE(isNear(positionAt(source, 7), {8, 0, 4}));
    EXPECT_TRUE(isNear(rotationAt(source, 4), {0, 270, 0}));
    EXPECT_FALSE(playingAt(source, 1.99));
    EXPECT_TRUE(playingAt(source, 2));

    const Tracks tracks(source);
    EXPECT_TRUE(isNear(tracks.poseAt(2).position, {2, 0, 1}));
    EXPECT_NEAR(tracks.poseAt(3).rotation.y, 1, 1e-6);
    EXPECT_FALSE(tracks.playingAt(1.99, false));
    EXPECT_TRUE(tracks.playingAt(2, false));
}

TEST(Timeline, ATeleportIsJumpedTo) {
    const Source source = sourceWith(R"("position": [1, 0, 0], "keyframes": [
        {"time": 1, "position": [5, 0, 0], "teleport": true},
        {"time": 2, "position": [7, 0, 0], "teleport": true}])");
    EXPECT_EQ(positionAt(source, 0.99).x, 1);
    EXPECT_EQ(positionAt(source, 1.99).x, 5);
    EXPECT_EQ(positionAt(source, 2).x, 7);
    EXPECT_TRUE(teleportsBetween(source, 0.5, 1));
    EXPECT_FALSE(teleportsBetween(source, 1, 1.5));
}

TEST(Timeline, CountsFramesAsDecimalsWould) {
    EXPECT_EQ(lastFrameOf(parseScene(sceneWith(""), "")), 0);
    EXPECT_EQ(lastFrameOf(parseScene(sceneWith(R"("keyframes": [{"time": 4.1}])"), "")), 246);
    EXPECT_EQ(lastFrameOf(parseScene(sceneWith("", R"("duration": 0.999)"), "")), 59);
}

TEST(Timeline, TurnsAboutXThenY) {
    // A quarter turn about each takes Y to X, and X to -Z: a third of a turn about (1, 1, -1).
    const EarshotQuat q = quatFromDegrees({90, 90, 0});
    EXPECT_TRUE(isNear({q.x, q.y, q.z}, {0.5, 0.5, -0.5}));
    EXPECT_NEAR(q.w, 0.5, 1e-6);
}

TEST(Timeline, RotationsSurviveTheTripThroughDegrees) {
    std::mt19937 random(1);
    const auto angle = [&] { return 15.0 * static_cast<double>(random() % 24); };
    for (int i = 0; i < 2000; ++i) {
        const EarshotQuat a = quatFromDegrees({angle(), angle(), angle()});
        const EarshotQuat b = quatFromDegrees(degreesFromQuat(a));
        const double sign = a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w < 0 ? -1 : 1;
        ASSERT_TRUE(isNear({sign * b.x, sign * b.y, sign * b.z}, {a.x, a.y, a.z}));
    }
    EXPECT_TRUE(isNear(degreesFromQuat(quatFromDegrees({0, 135, 0})), {0, 135, 0}, 1e-4));
}

} // namespace
} // namespace earshot::test
