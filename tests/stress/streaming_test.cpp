// EARSHOT_STRESS_SECONDS makes this longer.
#include <array>
#include <deque>
#include <vector>

#include <gtest/gtest.h>

#include "stress/twin.h"

namespace {

constexpr double chunkLength = 8;

// A stretch of floor with a wall half across it, and a source behind the wall.
struct Chunk {
    std::vector<EarshotObject> objects;
    EarshotSource source;
};

Chunk load(earshot::World& world, long index) {
    const double x = static_cast<double>(index) * chunkLength;
    const double side = index % 2 == 0 ? 1 : -4;
    earshot::SourceDef def;
    def.pose.position = {x + 4.7, 1, side + 1.5};
    def.occlusion_mode = EARSHOT_OCCLUSION_MULTI_RAY;
    def.pathing = 1;
    return {{world.addBox({x, -0.2, -4}, {x + chunkLength, 0, 4}),
             world.addBox({x + 4, 0, side}, {x + 4.2, 3, side + 3})},
            world.add(def)};
}

void unload(earshot::World& world, const Chunk& chunk) {
    for (const EarshotObject object : chunk.objects) {
        world.destroy(object);
    }
    world.destroy(chunk.source);
}

TEST(Stress, StreamingChunksKeepsMemoryFlatAndResultsFresh) {
    constexpr long framesPerSecond = 20;
    constexpr double speed = 4;
    const long frames = numberFromEnvironment("EARSHOT_STRESS_SECONDS", 60) * framesPerSecond;
    earshot::WorldDef def;
    def.deterministic = 1;
    earshot::World world(def);
    const EarshotListener listener = world.addListener({0, 1.7, 0});

    std::deque<Chunk> chunks;
    long next = -2;
    // The mean of each third of the time. A peak would depend on when other threads let go.
    std::array<double, 3> memory{};
    for (long frame = 0; frame < frames; ++frame) {
        const double x = speed * static_cast<double>(frame) / framesPerSecond;
        for (; static_cast<double>(next - 2) * chunkLength <= x; ++next) {
            chunks.push_back(load(world, next));
        }
        for (; chunks.size() > 5; chunks.pop_front()) {
            unload(world, chunks.front());
        }
        world.setPose(listener, {{x, 1.7, 0}, {}});
        ASSERT_TRUE(world.update(1.0 / framesPerSecond)) << earshot_last_error();
        ASSERT_GT(world.result(listener, chunks[2].source).dry[0], 0) << "frame " << frame;
        memory[3 * frame / frames] +=
            3 * static_cast<double>(world.stats().memory) / static_cast<double>(frames);
    }
    std::printf("mean memory: %.0f, %.0f and %.0f bytes\n", memory[0], memory[1], memory[2]);
    EXPECT_LT(memory[2], 1.1 * memory[1]);
    Comparison comparison;
    compareWithFresh(world, comparison);
    EXPECT_EQ(comparison.results, 5);
    EXPECT_EQ(comparison.otherRoutes, std::vector<std::string>());
}

} // namespace
