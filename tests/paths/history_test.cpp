// A settled result must not depend on earlier edits or moves.
#include <map>

#include <glm/gtc/quaternion.hpp>

#include "paths/game.h"
#include "paths/graph/graph_builder.h"

namespace earshot::detail::testing {
namespace {

using PointKey = std::array<double, 3>;
using ArcKey = std::tuple<PointKey, int, int>;

// Each node's arcs in their order, by position and not by index.
std::map<PointKey, std::vector<ArcKey>> arcsByPlace(const EdgeGraph& graph) {
    const auto keyOf = [&](std::uint32_t node) -> PointKey {
        const Vec3& point = graph.nodes[node].point;
        return {point.x, point.y, point.z};
    };
    std::map<PointKey, std::vector<ArcKey>> all;
    for (const NodeCell& cell : graph.cells) {
        for (const std::uint32_t node : cell.nodes) {
            for (const Arc& arc : graph.arcs[node]) {
                all[keyOf(node)].emplace_back(keyOf(arc.to), arc.here, arc.there);
            }
        }
    }
    return all;
}

TEST(History, AGraphIsTheSameWhicheverOfItsCellsWasBuiltLast) {
    Random random(1);
    for (int trial = 0; trial < 6; ++trial) {
        // Sheets that span several cells, along the axes at first, and then turned.
        Soup soup;
        for (const double z : {-1.1, 1.3}) {
            soup.add({Vec3(-3, -1, z), Vec3(3, -1, z), Vec3(3, 1.4, z)});
            soup.add({Vec3(-3, -1, z), Vec3(3, 1.4, z), Vec3(-3, 1.4, z)});
        }
        const Mat3 turn =
            glm::mat3_cast(glm::angleAxis(trial == 0 ? 0 : random.between(0, 6), Vec3(0, 1, 0)));
        for (Triangle& triangle : soup.triangles) {
            triangle = {turn * triangle[0], turn * triangle[1], turn * triangle[2]};
        }
        Stage stage;
        stage.add(soup);
        const Level& level = stage.commit();
        const MapFocus focus{{Vec3(0)}, 100};
        GraphBuilder builder({});
        builder.update(level, focus, {}).finish();
        const auto atOnce = arcsByPlace(*builder.takeSnapshot());
        ASSERT_GT(atOnce.size(), 20U);
        for (const Vec3& corner :
             {Vec3(-3, -3, -3), Vec3(3, 3, 3), Vec3(3, -3, -3), Vec3(-3, 3, 3)}) {
            builder.invalidate({corner, corner});
            builder.update(level, focus, {}).finish();
            auto rebuilt = arcsByPlace(*builder.takeSnapshot());
            ASSERT_EQ(rebuilt.size(), atOnce.size());
            for (const auto& [place, arcs] : atOnce) {
                ASSERT_EQ(rebuilt[place], arcs) << "trial " << trial;
            }
        }
    }
}

} // namespace
} // namespace earshot::detail::testing

namespace {

TEST(History, ASourceThatRisesToJustUnderASurfaceIsOnIt) {
    for (int frames = 0; frames < 4; ++frames) {
        Game game;
        game.add(Soup().box({-3, -2, -3}, {3, -1, 3}));
        game.addSource({0, 1, 0});
        game.load();
        // It moves before any search has said that it is in a solid.
        game.moveEar({0, 0, 2}, EARSHOT_MOVE_TELEPORT);
        const EarshotSource source = game.addSource({1, -1.5, 0});
        game.run(frames);
        game.setPose(source, at(1, -1.03, 0));
        game.play(60);
        EXPECT_EQ(game.heard(source).path_status, EARSHOT_PATH_DIRECT) << frames;
    }
}

TEST(History, AListenerOverWhichASolidJustReachesIsOnItsSurface) {
    for (const Mode mode : {Mode::exact, Mode::game}) {
        Game game(mode);
        game.add(Soup().box({2, -5, -1}, {2.2, 5, 1}));
        const EarshotSource source = game.addSource({4, 0, 0});
        game.moveEar({0, 0, 0});
        game.load();
        const earshot::Result before = game.heard(source);
        ASSERT_EQ(before.path_status, EARSHOT_PATH_FOUND);
        game.add(Soup().box({-1, -1, -1}, {0.02, 1, 1}));
        game.play(60);
        EXPECT_EQ(game.heard(source).path_status, EARSHOT_PATH_FOUND);
        EXPECT_NEAR(levelOf(game.heard(source)), levelOf(before), 0.2);
    }
}

TEST(History, ARouteThroughASoundproofDoorThatBecomesTooLongSaysSo) {
    Game game;
    game.add(hall({{2, 3}}));
    const EarshotObject door = game.addDoor({-0.05, 0, 2}, {0.05, 3, 3}, 0);
    const EarshotSource source = game.addSource({-4, 1.5, -3});
    game.moveEar({4, 1.5, -3});
    game.load();
    ASSERT_EQ(game.heard(source).path_status, EARSHOT_PATH_FOUND);
    earshot::ObjectDef soundproof = game.def(door);
    soundproof.obstruction = 1;
    game.set(door, soundproof);
    earshot::Settings settings = game.settings();
    settings.path_max_length = 5;
    game.set(settings);
    game.play(60);
    EXPECT_EQ(game.heard(source).path_status, EARSHOT_PATH_TOO_LONG);
}

TEST(History, ASearchThatIsNoLongerWantedIsNotCountedAsPutOff) {
    Game game;
    game.add(hall({{-0.5, 0.5}}));
    earshot::Volume volume;
    volume.bounded = 1;
    volume.min = {-7, -1, -6};
    volume.max = {7, 4, 6};
    game.set(volume);
    game.change([](EarshotSettings& settings) { settings.search_budget = 1; });
    game.moveEar({4, 1.5, 3});
    game.addSource({-4, 1.5, 3});
    game.load();
    for (int count = 0; count < 20; ++count) {
        game.addSource({-5, 1.5, 1 + 0.1 * count});
    }
    game.play(2);
    ASSERT_GT(game.stats().deferred_searches, 10U);
    game.moveEar({8, 1.5, 3}); // out of the volume
    game.play(120);
    EXPECT_EQ(game.stats().deferred_searches, 0U);
}

} // namespace
