// Takes every pair through its steps, on the world's threads and within its budgets.
#pragma once

#include "world/update/budget.h"
#include "world/update/host_physics.h"
#include "world/update/pair_steps.h"

namespace earshot::detail {

class Propagation {
public:
    explicit Propagation(Jobs& jobs) : jobs_(jobs), workers_(jobs.threads()) {}

    // Adds its counts and times to `stats`.
    void run(const UpdateContext& context, Pool<Listener>& listeners, EarshotStats& stats);

    HostPhysics physics;

private:
    // Pairs go through each step in batches, which keeps that step's code in the cache and the
    // clock out of the inner loops.
    static constexpr std::size_t batchSize = 32;

    struct Batch {
        Listener* listener = nullptr;
        std::uint32_t firstSlot = 0;
        std::uint32_t firstTurn = 0;
        std::uint32_t count = 0;
        std::array<PairAtWork, batchSize> awake{};

        std::span<const PairAtWork> work() const { return {awake.data(), count}; }
    };

    struct Tally {
        std::uint32_t playing = 0, rays = 0, searches = 0, paths = 0;
        double raySeconds = 0, pathSeconds = 0;
    };

    struct alignas(64) Worker {
        Tally tally;
        PathScratch scratch;
    };

    void layOut(Pool<Listener>& listeners, std::size_t slots);
    void forBatches(FunctionRef<void(Batch&, Worker&)> step);
    static void prepare(const PairSteps& steps, const UpdateContext& context, Batch& batch,
                        Tally& tally);
    static void follow(const PairSteps& steps, const Batch& batch, Worker& worker);
    static void finish(const PairSteps& steps, const Batch& batch, Tally& tally);
    std::uint32_t shareSearches(const UpdateContext& context);
    std::uint32_t shareRays(const UpdateContext& context);

    Jobs& jobs_;
    Vector<Worker> workers_;
    Vector<Batch> batches_;
    RayScheduler rayTurns_;
    Budget budget_;
    bool wasBusy_ = true;
};

} // namespace earshot::detail
