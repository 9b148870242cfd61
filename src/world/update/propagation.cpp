#include "world/update/propagation.h"

#include "base/stopwatch.h"

namespace earshot::detail {

void Propagation::layOut(const UpdateContext& context, Pool<Listener>& listeners) {
    const std::span<const std::uint32_t> slots = context.playing;
    batches_.resize(listeners.count() * ((slots.size() + batchSize - 1) / batchSize));
    auto batch = batches_.begin();
    listeners.forEach([&](std::uint64_t id, Listener& listener) {
        listener.energyBefore = std::exchange(listener.energy, 0);
        listener.loudReach = 0;
        for (std::size_t first = 0; first < slots.size(); first += batchSize, ++batch) {
            batch->listener = &listener;
            batch->slots = slots.subspan(first, std::min(batchSize, slots.size() - first));
            batch->firstTurn = slotOf(id) * static_cast<std::uint32_t>(limits::things);
        }
    });
}

// Unless `busy`, this thread does every batch, because waking other threads costs more than
// checking pairs that are at rest.
void Propagation::forBatches(bool busy, FunctionRef<void(Batch&, Worker&)> step) {
    jobs_.parallelFor(batches_.size(), busy ? 1 : batches_.size(),
                      [&](std::size_t begin, std::size_t end, unsigned worker) {
                          for (std::size_t index = begin; index < end; ++index) {
                              step(batches_[index], workers_[worker]);
                          }
                      });
}

void Propagation::prepare(const PairSteps& steps, const UpdateContext& context, Batch& batch,
                          Worker& worker) {
    batch.count = 0;
    batch.energy = 0;
    batch.loudReach = 0;
    for (const std::uint32_t slot : batch.slots) {
        Pair& pair = batch.listener->pairs[slot];
        PairWork& work = batch.awake[batch.count];
        work.pair = &pair;
        work.source = &context.sources.at(slot)->seen;
        work.listener = batch.listener;
        work.slot = slot;
        if (steps.prepare(work, batch.firstTurn + slot, worker.scratch)) {
            ++batch.count;
        } else {
            worker.tally.count(pair.paths);
        }
        worker.tally.routed += pair.paths.on() ? 1 : 0;
        batch.energy += pair.loudness * pair.loudness;
        if (pair.isLoudAmong(batch.listener->energyBefore) && pair.paths.hearing != nullptr) {
            batch.loudReach = std::max(batch.loudReach, pair.paths.hearing->pathLength);
        }
    }
}

void Propagation::schedule(const UpdateContext& context, EarshotStats& stats) {
    awake_.clear();
    for (Batch& batch : batches_) {
        batch.listener->energy += batch.energy;
        batch.listener->loudReach = std::max(batch.listener->loudReach, batch.loudReach);
        for (PairWork& work : batch.work()) {
            awake_.push_back(&work);
        }
    }
    std::uint32_t routed = 0;
    for (const Worker& worker : workers_) {
        routed += worker.tally.routed;
    }
    pathScheduler_.share(context, awake_, routed);
    if (context.settings.rayBudget > 0) {
        stats.deferred_rays =
            rayScheduler_.share(awake_, context.settings.rayBudget, physics.enabled());
    }
}

void Propagation::carryOut(const PairSteps& steps, const UpdateContext& context, Batch& batch,
                           Worker& worker) {
    if (batch.count == 0) {
        return;
    }
    Tally& tally = worker.tally;
    Stopwatch watch;
    const std::span<PairWork> works = batch.work();
    for (std::size_t index = 0; index < works.size(); ++index) {
        if (index + 2 < works.size() && works[index + 2].routed &&
            works[index + 2].pair->ambience == nullptr) {
            works[index + 2].pair->paths.tracker->prefetch();
        }
        if (works[index].routed) {
            works[index].outcome = steps.follow(works[index], worker.scratch);
            tally.searches += works[index].outcome.searched ? 1 : 0;
        }
    }
    tally.pathSeconds += watch.lap();

    for (const PairWork& work : works) {
        if (work.rayPlan != RayPlan::none || !work.pair->rays.group().steady()) {
            work.pair->rays.group().prefetchRays();
        }
    }
    for (const PairWork& work : works) {
        steps.castRays(work);
        tally.rays += work.pair->rays.castIn(context.number);
    }
    tally.raySeconds += watch.lap();

    for (const PairWork& work : works) {
        steps.hear(work, worker.scratch);
        tally.count(work.pair->paths);
    }
    tally.pathSeconds += watch.lap();
}

void Propagation::run(const UpdateContext& context, Pool<Listener>& listeners,
                      EarshotStats& stats) {
    Stopwatch watch;
    layOut(context, listeners);
    for (Worker& worker : workers_) {
        worker.tally = {};
    }
    rayScheduler_.advance(context.seconds);
    bool busy = !awake_.empty() || context.levelChanged;
    listeners.forEach([&](std::uint64_t, const Listener& listener) {
        busy = busy || listener.moved || listener.settling;
    });

    const PairSteps steps(context, rayScheduler_);
    forBatches(busy, [&](Batch& batch, Worker& worker) { prepare(steps, context, batch, worker); });
    schedule(context, stats);
    if (physics.enabled()) {
        physics.exchange(context, listeners, awake_);
    }
    forBatches(!awake_.empty(),
               [&](Batch& batch, Worker& worker) { carryOut(steps, context, batch, worker); });

    PathScheduler::charge(awake_);

    stats.playing_sources = static_cast<std::uint32_t>(context.playing.size()) * listeners.count();
    for (const Worker& worker : workers_) {
        stats.occlusion_rays += worker.tally.rays;
        stats.source_searches += worker.tally.searches;
        stats.routes += worker.tally.paths;
        stats.deferred_routes += worker.tally.deferredFollows;
        stats.deferred_searches += worker.tally.deferredSearches;
        stats.estimated_routes += worker.tally.estimates;
    }
    // The caller's thread works from start to end, so its times stand for the elapsed ones.
    const Tally& own = workers_.front().tally;
    stats.rays_seconds += own.raySeconds;
    stats.routes_seconds += own.pathSeconds;
    stats.results_seconds += std::max(0.0, watch.lap() - own.raySeconds - own.pathSeconds);
}

} // namespace earshot::detail
