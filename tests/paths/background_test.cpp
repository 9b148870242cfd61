// Where background work runs, and how it ends.
#include <atomic>
#include <cstdlib>
#include <filesystem>
#include <thread>

#include "aligned_memory.h"
#include "paths/game.h"

namespace {

// Work shows itself by what it allocates.
struct WatchedHost : JobQueue {
    earshot::WorldDef watching(float slice, bool withJobs) {
        earshot::WorldDef def = withJobs ? serving({}) : earshot::WorldDef();
        def.user = static_cast<JobQueue*>(this);
        def.background_slice = slice;
        def.allocate = [](void* user, std::size_t bytes, std::size_t alignment) {
            WatchedHost& host = of(user);
            ++host.allocations;
            host.elsewhere += std::this_thread::get_id() == host.thread ? 0 : 1;
            return allocateAligned(bytes, alignment);
        };
        def.free = [](void* user, void* memory) {
            ++of(user).frees;
            freeAligned(memory);
        };
        return def;
    }
    static WatchedHost& of(void* user) {
        return *static_cast<WatchedHost*>(static_cast<JobQueue*>(user));
    }

    std::atomic<long> allocations{0}, frees{0};
    std::atomic<long> elsewhere{0}; // allocations on other threads
    const std::thread::id thread = std::this_thread::get_id();
};

// 0 where the system does not say.
std::ptrdiff_t threadsInProcess() {
    std::error_code ignored;
    return std::distance(std::filesystem::directory_iterator("/proc/self/task", ignored), {});
}

// Leaves the mapping of a maze, and a hundred requests, to be done.
void leaveWorkPending(Site& site) {
    Random random(71);
    site.add(maze(random, 10));
    site.addSource({49, 1.5, 49});
    site.moveEar({1, 1.5, 1});
    site.run(1);
    const EarshotVec3 ear{1, 1.5, 1};
    for (int count = 0; count < 50; ++count) {
        site.requestPath(toApi(placeInMaze(random, 10)), ear);
        site.requestHear(routedAt(toApi(placeInMaze(random, 10))), &ear, 1);
    }
}

TEST(BackgroundSlice, RoutesArriveWithNoThreadAndNoJob) {
    // The second is less than any step takes.
    for (const float slice : {1.F, 1e-9F}) {
        for (const bool withJobs : {false, true}) {
            WatchedHost host;
            Site site(host.watching(slice, withJobs));
            site.add(hall({{2, 3}}));
            site.run(1);
            const std::ptrdiff_t threads = threadsInProcess();
            const EarshotSource source = site.addSource({-4, 1.5, 0});
            site.moveEar({4, 1.5, 0});
            const EarshotPathQuery query = site.requestPath({-4, 1.5, 0}, {4, 1.5, 0});
            site.run(slice == 1 ? 30 : 300);
            const double byTheJamb = 2 * std::hypot(3.9, 2) + 0.2;
            EXPECT_NEAR(site.heard(source).path_length, byTheJamb, 0.01);
            EXPECT_NEAR(site.poll(query).length, byTheJamb, 0.01);
            EXPECT_LE(threadsInProcess(), threads);
            EXPECT_EQ(host.elsewhere, 0);
            EXPECT_EQ(host.waitingJobs(), 0U);
            host.runJobs();
        }
    }
}

TEST(Destroying, DropsWorkThatIsHalfDone) {
    WatchedHost host;
    long before = 0;
    {
        Site site(host.watching(1e-9F, false));
        leaveWorkPending(site);
        site.run(5);
        EXPECT_LT(site.progress().refinement, 1);
        before = host.allocations;
    }
    EXPECT_EQ(host.allocations, before);
    EXPECT_EQ(host.frees, host.allocations);
}

TEST(Destroying, FreesAllWhileTheHostRunsItsQueuedJobs) {
    WatchedHost host;
    std::optional<Site> site(std::in_place, host.watching(0, true));
    leaveWorkPending(*site);
    host.runJobs();
    site->run(1);
    EXPECT_GT(host.waitingJobs(), 10U);
    std::thread worker([&] { host.runJobs(); });
    site.reset();
    EXPECT_EQ(host.frees, host.allocations);
    worker.join();
}

} // namespace
