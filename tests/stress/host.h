// A game's side of a world: an allocator that counts and can fail, and a job system that lags.
#pragma once

#include <atomic>
#include <cstddef>
#include <deque>
#include <utility>

#include <earshot/world.h>

class Host {
public:
    // To a world or a renderer.
    template <class Def> void lendAllocator(Def& def) {
        def.user = this;
        def.allocate = allocate;
        def.free = release;
    }
    // Jobs then wait for runJobs(), on this thread, so that a run is the same every time.
    void lendJobQueue(EarshotWorldDef& def);

    // Runs the oldest jobs, and any that they submit, up to `most`.
    void runJobs(std::size_t most = ~std::size_t{0});

    // After `spared` more allocations, `count` in a row fail.
    void failAllocations(long spared, long count);
    long failedAllocations() const { return failed_; }
    long liveBlocks() const { return liveBlocks_; }
    std::size_t liveBytes() const { return liveBytes_; }

private:
    static void* allocate(void* user, std::size_t bytes, std::size_t alignment);
    static void release(void* user, void* memory);

    std::atomic<long> allocations_{0}, failed_{0}, liveBlocks_{0};
    std::atomic<std::size_t> liveBytes_{0};
    std::atomic<long> failFrom_{0}, failUntil_{0}; // in allocations
    std::deque<std::pair<EarshotJobFn, void*>> jobs_;
};
