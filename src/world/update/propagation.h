// Takes every pair through its steps, on the world's threads. First all pairs say what work they
// want, then the schedulers share it out, and then all pairs do what they were given.
#pragma once

#include "world/update/host_physics.h"
#include "world/update/pair_steps.h"
#include "world/update/path_scheduler.h"

namespace earshot::detail {

class Propagation {
public:
    explicit Propagation(Jobs& jobs) : jobs_(jobs), workers_(jobs.threads()) {}

    // Adds its counts and times to `stats`.
    void run(const UpdateContext& context, Pool<Listener>& listeners, EarshotStats& stats);
    // The calling thread's working memory, for use between updates.
    PathScratch& scratch() { return workers_.front().scratch.paths; }

    HostPhysics physics;

private:
    // Pairs go through each step in batches, which keeps that step's code in the cache, and keeps
    // timing calls out of the inner loops.
    static constexpr std::size_t batchSize = 32;

    struct Batch {
        Listener* listener = nullptr;
        std::span<const std::uint32_t> slots;
        std::uint32_t firstTurn = 0; // added to each slot, so that listeners' turns differ
        float energy = 0;
        float loudReach = 0;
        std::uint32_t count = 0;
        std::array<PairWork, batchSize> awake{};

        std::span<PairWork> work() { return {awake.data(), count}; }
    };

    struct Tally {
        std::uint32_t routed = 0, rays = 0, searches = 0, paths = 0, estimates = 0;
        std::uint32_t deferredFollows = 0, deferredSearches = 0;
        double raySeconds = 0, pathSeconds = 0;

        void count(const PairPaths& of) {
            paths += of.count;
            estimates += of.estimated ? 1 : 0;
            deferredFollows += of.followWaited > 0 ? 1 : 0;
            deferredSearches += of.searchWaited > 0 ? 1 : 0;
        }
    };

    struct alignas(64) Worker {
        Tally tally;
        PairScratch scratch;
    };

    void layOut(const UpdateContext& context, Pool<Listener>& listeners);
    void forBatches(bool busy, FunctionRef<void(Batch&, Worker&)> step);
    static void prepare(const PairSteps& steps, const UpdateContext& context, Batch& batch,
                        Worker& worker);
    void schedule(const UpdateContext& context, EarshotStats& stats);
    static void carryOut(const PairSteps& steps, const UpdateContext& context, Batch& batch,
                         Worker& worker);

    Jobs& jobs_;
    Vector<Worker> workers_;
    Vector<Batch> batches_;
    Vector<PairWork*> awake_; // the awake pairs of all batches
    RayScheduler rayScheduler_;
    PathScheduler pathScheduler_;
};

} // namespace earshot::detail
