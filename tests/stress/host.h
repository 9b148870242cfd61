// A game's side of a world: an allocator that counts and can fail, and a job system that lags.
#pragma once

#include <atomic>
#include <cstddef>

#include "job_queue.h"

class Host : public JobQueue {
public:
    // To a world or a renderer.
    template <class Def> void lendAllocator(Def& def) {
        def.user = static_cast<JobQueue*>(this); // as serving() sets it
        def.allocate = allocate;
        def.free = release;
    }

    // After `spared` more allocations, `count` in a row fail.
    void failAllocations(long spared, long count);
    long failedAllocations() const { return failed_; }
    long liveBlocks() const { return liveBlocks_; }
    std::size_t liveBytes() const { return liveBytes_; }

private:
    static Host& of(void* user) { return static_cast<Host&>(*static_cast<JobQueue*>(user)); }
    static void* allocate(void* user, std::size_t bytes, std::size_t alignment);
    static void release(void* user, void* memory);

    std::atomic<long> allocations_{0}, failed_{0}, liveBlocks_{0};
    std::atomic<std::size_t> liveBytes_{0};
    std::atomic<long> failFrom_{0}, failUntil_{0}; // in allocations
};
