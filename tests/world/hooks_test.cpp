#include <atomic>
#include <cstdlib>
#include <cstring>
#include <thread>

#include "aligned_memory.h"
#include "job_queue.h"
#include "world/helpers.h"

namespace {

struct Host {
    std::atomic<long> allocations{0}, live{0};
    std::atomic<long> failAt{-1};

    earshot::WorldDef withAllocator() {
        earshot::WorldDef def = deterministic();
        def.user = this;
        def.allocate = [](void* user, std::size_t bytes, std::size_t alignment) -> void* {
            Host& host = *static_cast<Host*>(user);
            if (host.allocations++ == host.failAt) {
                return nullptr;
            }
            ++host.live;
            return allocateAligned(bytes, alignment);
        };
        def.free = [](void* user, void* memory) {
            --static_cast<Host*>(user)->live;
            freeAligned(memory);
        };
        return def;
    }
};

std::vector<EarshotSource> addCrowd(Stage& stage) {
    stage.addScreen();
    std::vector<EarshotSource> crowd(100);
    for (std::size_t index = 0; index < crowd.size(); ++index) {
        const auto along = static_cast<double>(index);
        crowd[index] = stage.add(routedAt({3 + along / 8, std::sin(along), 3 * std::cos(along)}));
    }
    return crowd;
}

void pace(Stage& stage, int frames) {
    for (int step = 0; step < frames; ++step) {
        stage.setPose(stage.ear, at(0, 0, 0.02 * std::abs(step % 40 - 20)));
        stage.run(1);
    }
}

std::vector<EarshotResult> crowdResults(Stage& stage) {
    const std::vector<EarshotSource> crowd = addCrowd(stage);
    stage.change([](EarshotSettings& settings) { settings.smoothing_time = 0.1F; });
    pace(stage, 25);
    stage.change(
        [](EarshotSettings& settings) { settings.ray_budget = settings.search_budget = 7; });
    pace(stage, 25);
    std::vector<EarshotResult> results(crowd.size());
    stage.results(stage.ear, crowd.data(), 100, results.data());
    return results;
}

TEST(Threads, AnyCountAndAnyJobSystemGiveTheSameBits) {
    Stage alone;
    const std::vector<EarshotResult> wanted = crowdResults(alone);
    const auto expectSame = [&](Stage& stage) {
        EXPECT_EQ(std::memcmp(crowdResults(stage).data(), wanted.data(),
                              wanted.size() * sizeof(EarshotResult)),
                  0);
    };
    Stage four(deterministic(4));
    expectSame(four);

    earshot::WorldDef atOnce = deterministic(3);
    atOnce.submit = [](void*, EarshotJobFn run, void* job, std::int32_t) { run(job); };
    Stage eager(atOnce);
    expectSame(eager);

    JobQueue late;
    Stage lazy(late.serving(deterministic(3)));
    expectSame(lazy);
    EXPECT_GT(late.waitingJobs(), 0U);
    late.runJobs();
}

TEST(Threads, ByDefaultAnUpdateNeverWaitsForTheBackground) {
    JobQueue host;
    Stage stage(host.serving({}));
    stage.addScreen();
    const EarshotSource source = stage.add(routedAt({4, 0, 0}));
    stage.run(3);
    EXPECT_EQ(stage.heard(source).path_status, EARSHOT_PATH_NOT_READY);
    EXPECT_EQ(stage.heard(source).occlusion, 1);
    EXPECT_LT(stage.progress().air, 1);
    for (int step = 0; step < 40; ++step) {
        stage.run(1);
        host.runJobs();
    }
    EXPECT_EQ(stage.progress().air, 1);
    EXPECT_EQ(stage.heard(source).path_status, EARSHOT_PATH_FOUND);
}

TEST(Threads, MeshesLoadWhileTheWorldRuns) {
    Stage stage;
    std::vector<EarshotMesh> meshes(50);
    std::thread loader([&] {
        for (EarshotMesh& mesh : meshes) {
            earshot_mesh_create_box(stage.get(), {0, 0, 0}, {1, 1, 1}, &mesh);
        }
    });
    for (int step = 0; step < 50; ++step) {
        stage.destroy(stage.addWall(2));
        stage.run(1);
    }
    loader.join();
    for (const EarshotMesh mesh : meshes) {
        EXPECT_TRUE(stage.destroy(mesh));
    }
}

TEST(Allocator, IsNotCalledByASteadyUpdateAndGetsEverythingBack) {
    Host host;
    {
        Stage stage(host.withAllocator());
        for (const EarshotSource source : addCrowd(stage)) {
            stage.change(source, [](EarshotSourceDef& def) { def.pathing = 0; });
        }
        pace(stage, 2);
        const long before = host.allocations;
        pace(stage, 40);
        EXPECT_EQ(host.allocations, before);
        EXPECT_GT(host.live, 100);
    }
    EXPECT_EQ(host.live, 0);
}

TEST(Allocator, IsNotCalledWhileRoutesAreFollowed) {
    Host host;
    Stage stage(host.withAllocator());
    const std::vector<EarshotSource> crowd = addCrowd(stage);
    // A listener's search allocates, in the background, so none is due here.
    stage.change([](EarshotSettings& settings) { settings.path_interval = 1000; });
    pace(stage, 80);
    const long before = host.allocations;
    pace(stage, 40);
    EXPECT_EQ(host.allocations, before);
    EXPECT_EQ(stage.heard(crowd[3]).path_status, EARSHOT_PATH_FOUND);
    EXPECT_GT(stage.stats().routes, 50U);
}

// Builds a small world, repeating any call that runs out of memory.
earshot::Result surviveOneFailure(Host& host, bool reflections = false) {
    earshot::World world(host.withAllocator());
    if (world.takeStatus() == EARSHOT_OUT_OF_MEMORY) {
        world = earshot::World(host.withAllocator());
    }
    const auto insist = [&](const auto& call) {
        auto made = call();
        if (world.status() != EARSHOT_OK) {
            EXPECT_EQ(world.takeStatus(), EARSHOT_OUT_OF_MEMORY) << earshot_last_error();
            made = call();
        }
        return made;
    };
    const auto material = insist([&] { return world.addMaterial("glass"); });
    insist([&] { return world.addBox({2, -2, -2}, {2.1, 2, 1}, material); });
    const auto ear = insist([&] { return world.addListener({0, 0, 0}); });
    earshot::SourceDef def = routedAt({4, 0, 0});
    def.reflections = reflections ? 1 : 0;
    const auto source = insist([&] { return world.add(def); });
    for (int step = 0; step < 6; ++step) {
        if (!world.update(0.25)) {
            EXPECT_EQ(world.takeStatus(), EARSHOT_OUT_OF_MEMORY) << earshot_last_error();
        }
        EXPECT_TRUE(std::isfinite(world.result(ear, source).dry[0]));
        host.failAt = step < 2 ? host.failAt.load() : -1; // leaves time to recover
    }
    EXPECT_EQ(world.stats().playing_sources, 1U);
    return world.result(ear, source);
}

TEST(Allocator, AnyOneFailureIsReportedAndLeavesNoHarm) {
    Host healthy;
    const earshot::Result wanted = surviveOneFailure(healthy);
    // Each of the first allocations, which are the calls' own, and then a sample of the rest.
    for (long failAt = 0; failAt < healthy.allocations; failAt += 1 + failAt / 80) {
        Host host;
        host.failAt = failAt;
        const earshot::Result result = surviveOneFailure(host);
        ASSERT_EQ(result.path_status, wanted.path_status) << failAt;
        ASSERT_NEAR(result.dry[4], wanted.dry[4], 0.01 * wanted.dry[4]) << failAt;
        ASSERT_EQ(host.live, 0) << failAt;
    }
}

TEST(Allocator, AChangeOfVolumeThatFailsCanBeTakenBack) {
    for (long spared = 0; spared < 12; ++spared) {
        Host host;
        earshot::WorldDef def = host.withAllocator();
        def.deterministic = 0;
        def.background_slice = 1e-9F; // so that the first map is still being built
        Stage stage(def);
        stage.addScreen();
        const EarshotSource source = stage.add(routedAt({4, 0, 0}));
        stage.run(1);
        const earshot::Volume usual = stage.volume();
        earshot::Volume coarse = usual;
        coarse.voxel_size *= 2;
        stage.set(coarse);
        host.failAt = host.allocations + spared;
        stage.update(frame);
        host.failAt = -1;
        stage.takeStatus();
        stage.set(usual);
        stage.run(300);
        EXPECT_EQ(stage.heard(source).path_status, EARSHOT_PATH_FOUND) << spared;
    }
}

TEST(Allocator, ReflectionsRecoverFromAnyOneFailureToo) {
    Host healthy;
    const earshot::Result wanted = surviveOneFailure(healthy, true);
    for (long failAt = 0; failAt < healthy.allocations; failAt += healthy.allocations / 50) {
        Host host;
        host.failAt = failAt;
        const earshot::Result result = surviveOneFailure(host, true);
        ASSERT_NEAR(result.wet[4], wanted.wet[4], 0.02 * wanted.wet[4] + 1e-4) << failAt;
        ASSERT_EQ(host.live, 0) << failAt;
    }
}

} // namespace
