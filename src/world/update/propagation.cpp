#include "world/update/propagation.h"

#include "world/update/stopwatch.h"

namespace earshot::detail {

void Propagation::layOut(Pool<Listener>& listeners, std::size_t slots) {
    batches_.resize(listeners.count() * ((slots + batchSize - 1) / batchSize));
    auto batch = batches_.begin();
    listeners.forEach([&](std::uint64_t id, Listener& listener) {
        for (std::uint32_t slot = 0; slot < slots; slot += batchSize, ++batch) {
            batch->listener = &listener;
            batch->firstSlot = slot;
            batch->firstTurn = slot + slotOf(id) * static_cast<std::uint32_t>(limits::things);
        }
    });
}

void Propagation::forBatches(FunctionRef<void(Batch&, Worker&)> step) {
    // Waking other threads costs more than looking over pairs that are at rest.
    const std::size_t grain = wasBusy_ ? 1 : batches_.size();
    jobs_.parallelFor(batches_.size(), grain,
                      [&](std::size_t begin, std::size_t end, unsigned worker) {
                          for (std::size_t index = begin; index < end; ++index) {
                              step(batches_[index], workers_[worker]);
                          }
                      });
}

void Propagation::prepare(const PairSteps& steps, const UpdateContext& context, Batch& batch,
                          Tally& tally) {
    Vector<Pair>& pairs = batch.listener->pairs;
    const std::size_t end = std::min(pairs.size(), batch.firstSlot + batchSize);
    batch.count = 0;
    std::uint32_t turn = batch.firstTurn;
    for (std::size_t slot = batch.firstSlot; slot < end && batch.listener->moved; ++slot) {
        if (const Source* source = context.sources.at(slot);
            source != nullptr && source->seen.playing) {
            prefetch(source->seen.traits.get(), offsetof(SourceTraits, given));
            prefetch(&pairs[slot], sizeof(Pair) - sizeof(RayEnd));
            prefetch(pairs[slot].tracker.get(), 1);
        }
    }
    for (std::size_t slot = batch.firstSlot; slot < end; ++slot, ++turn) {
        const Source* source = context.sources.at(slot);
        if (source == nullptr) {
            continue;
        }
        Pair& pair = pairs[slot];
        if (!source->seen.playing) {
            if (std::exchange(pair.live, false)) {
                pair.untrace();
            }
            continue;
        }
        ++tally.playing;
        const PairAtWork work{&pair, &source->seen, batch.listener};
        if (steps.prepare(work, turn)) {
            batch.awake[batch.count++] = work;
        } else {
            tally.paths += pair.pathCount;
        }
    }
}

void Propagation::follow(const PairSteps& steps, const Batch& batch, Worker& worker) {
    if (batch.count == 0 || batch.listener->ear == nullptr) {
        return;
    }
    Stopwatch watch;
    const auto works = batch.work();
    const auto ahead = [&](std::size_t index, void (PathTracker::*fetch)() const) {
        if (index < works.size() && works[index].pair->routed) {
            (*works[index].pair->tracker.*fetch)();
        }
    };
    constexpr std::size_t lead = 2; // links between the stages
    for (std::size_t index = 0; index < works.size() + 3 * lead; ++index) {
        // An index before the first wraps round, past the end.
        ahead(index, &PathTracker::prefetchLink);
        ahead(index - lead, &PathTracker::prefetchPaths);
        ahead(index - 2 * lead, &PathTracker::prefetchBends);
        if (index < 3 * lead) {
            continue;
        }
        const PairAtWork& work = works[index - 3 * lead];
        if (work.pair->routed && steps.follow(work, worker.scratch)) {
            ++worker.tally.searches;
        }
    }
    worker.tally.pathSeconds += watch.lap();
}

void Propagation::finish(const PairSteps& steps, const Batch& batch, Tally& tally) {
    if (batch.count == 0) {
        return;
    }
    Stopwatch watch;
    const auto works = batch.work();
    for (const PairAtWork& work : works) {
        if (work.pair->raysDue || !work.pair->rays.steady()) {
            work.pair->rays.prefetchRays();
        }
    }
    for (const PairAtWork& work : works) {
        tally.rays += steps.trace(work);
    }
    tally.raySeconds += watch.lap();
    for (const PairAtWork& work : works) {
        steps.hear(work);
        tally.paths += work.pair->pathCount;
    }
    tally.pathSeconds += watch.lap();
}

std::uint32_t Propagation::shareSearches(const UpdateContext& context) {
    if (context.settings.searchBudget == 0) {
        return 0;
    }
    budget_.clear();
    for (const Batch& batch : batches_) {
        for (const auto& [pair, source, listener] : batch.work()) {
            if (!pair->routed) {
                continue;
            }
            if (pair->pathStatus == EARSHOT_PATH_OFF || pair->settling) {
                budget_.spend(1);
            } else if (pair->tracker->searchDue(context.paths.frame(), *listener->ear)) {
                budget_.ask(1, importance(*source->traits, pair->placement), pair->searchWait,
                            pair->maySearch);
            } else {
                pair->maySearch = false;
            }
        }
    }
    return budget_.share(context.settings.searchBudget);
}

std::uint32_t Propagation::shareRays(const UpdateContext& context) {
    if (context.settings.rayBudget == 0) {
        return 0;
    }
    constexpr float urgentBoost = 100;
    budget_.clear();
    for (const Batch& batch : batches_) {
        for (const auto& [pair, source, listener] : batch.work()) {
            const SourceTraits& traits = *source->traits;
            if (pair->settling) {
                budget_.spend(rayCost(traits));
            } else if (pair->raysDue) {
                const float boost = pair->raysUrgent ? urgentBoost : 1;
                budget_.ask(rayCost(traits), boost * importance(traits, pair->placement),
                            pair->rayWait, pair->mayCast);
            }
        }
    }
    return budget_.share(context.settings.rayBudget);
}

void Propagation::run(const UpdateContext& context, Pool<Listener>& listeners,
                      EarshotStats& stats) {
    Stopwatch watch;
    layOut(listeners, context.sources.slotCount());
    for (Worker& worker : workers_) {
        worker.tally = {};
    }
    rayTurns_.advance(context.seconds);
    listeners.forEach([&](std::uint64_t, const Listener& listener) {
        wasBusy_ = wasBusy_ || listener.moved || listener.settling || context.levelChanged;
    });

    const PairSteps steps(context, rayTurns_);
    if (context.settings.rayBudget == 0 && context.settings.searchBudget == 0 &&
        !physics.enabled()) {
        forBatches([&](Batch& batch, Worker& worker) {
            prepare(steps, context, batch, worker.tally);
            follow(steps, batch, worker);
            finish(steps, batch, worker.tally);
        });
    } else {
        forBatches(
            [&](Batch& batch, Worker& worker) { prepare(steps, context, batch, worker.tally); });
        stats.deferred_searches = shareSearches(context);
        forBatches([&](Batch& batch, Worker& worker) { follow(steps, batch, worker); });
        stats.deferred_rays = shareRays(context);
        if (physics.enabled()) {
            physics.exchange(context, listeners);
        }
        forBatches([&](Batch& batch, Worker& worker) { finish(steps, batch, worker.tally); });
    }
    wasBusy_ = std::ranges::any_of(batches_, [](const Batch& batch) { return batch.count > 0; });

    for (const Worker& worker : workers_) {
        stats.playing_sources += worker.tally.playing;
        stats.occlusion_rays += worker.tally.rays;
        stats.source_searches += worker.tally.searches;
        stats.routes += worker.tally.paths;
    }
    // The caller's thread works from start to end, so its times stand for the elapsed ones.
    const Tally& own = workers_.front().tally;
    stats.rays_seconds += own.raySeconds;
    stats.routes_seconds += own.pathSeconds;
    stats.results_seconds += std::max(0.0, watch.lap() - own.raySeconds - own.pathSeconds);
}

} // namespace earshot::detail
