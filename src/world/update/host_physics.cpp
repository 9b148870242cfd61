#include "world/update/host_physics.h"

#include "base/sort.h"

namespace earshot::detail {
namespace {

// An unanswered batch is given up once it is older than both of these limits.
constexpr double patienceSeconds = 1;
constexpr std::uint64_t patienceUpdates = 8;

} // namespace

void HostPhysics::set(EarshotCastFn cast, void* user) {
    if (cast != cast_ || user != user_) {
        cast_ = cast;
        user_ = user;
        changed_ = true;
        batches_.clear();
    }
}

void HostPhysics::answer(std::uint64_t id, std::span<HostHit> hits) {
    const auto batch = std::ranges::find(batches_, id, &Batch::id);
    if (batch == batches_.end() || batch->answered) {
        fail(EARSHOT_INVALID_ID, "batch was never asked for, is already answered, or was given up");
    }
    sortItems(hits, [](const HostHit& a, const HostHit& b) {
        return std::tie(a.ray, a.distance, a.value) < std::tie(b.ray, b.distance, b.value);
    });
    if (!hits.empty() && hits.back().ray >= batch->rays.size()) {
        fail(EARSHOT_INVALID_ARGUMENT, "a hit names ray %u, but the batch has %u", hits.back().ray,
             static_cast<unsigned>(batch->rays.size()));
    }
    batch->found.assign(batch->rays.size(), {});
    for (const HostHit& hit : hits) {
        std::uint32_t& allowed = batch->hitLimits[hit.ray];
        if (hit.value > 0 && allowed > 0) {
            --allowed;
            batch->found[hit.ray].add(hit.gains, hit.value, true);
        }
    }
    batch->answered = true;
}

void HostPhysics::ask(const UpdateContext& context, const PairWork& work, Batch& batch) {
    Pair& pair = *work.pair;
    const Listener& listener = *work.listener;
    ProbePlaces probes;
    RayRequest request = aimedRequest(*work.source, pair.placement.position, context.host,
                                      context.settings.paths, probes);
    const Segment line = pair.rays.lineFor(context.level, request, listener.rayEnd);
    request.source = line.from;
    const auto first = static_cast<std::uint32_t>(batch.rays.size());
    batch.questions.push_back(
        {listener.id, work.slot, request.mode, first, request.patternSize(), request.rayCount()});
    planBlindRays(request, line.to, batch.rays);
    const std::uint32_t maxHits = request.filter.maxHits;
    const std::uint32_t limit = maxHits <= greatestHitLimit ? maxHits : 0;
    for (std::size_t ray = first; ray < batch.rays.size(); ++ray) {
        batch.hitLimits.push_back(limit > 0 ? limit : ~0U);
        hostRays_.push_back({sizeof(EarshotPhysicsRay),
                             request.filter.layers,
                             context.host.hostPoint(batch.rays[ray].from),
                             context.host.hostPoint(batch.rays[ray].to),
                             {context.sources.idAt(work.slot)},
                             {listener.id},
                             limit,
                             0});
    }
    pair.rays.noteAsked(batch.id);
}

void HostPhysics::takeIn(const UpdateContext& context, Pool<Listener>& listeners) {
    const auto over = [&](const Batch& batch) {
        return batch.answered ||
               (batch.age > patienceSeconds && context.number - batch.id > patienceUpdates);
    };
    for (auto batch = batches_.begin(); batch != batches_.end();) {
        if (!over(*batch)) {
            ++batch;
            continue;
        }
        for (const Question& question : batch->questions) {
            Listener* listener = listeners.find(question.listener);
            Pair* pair = listener != nullptr ? &listener->pairs[question.slot] : nullptr;
            if (pair == nullptr || pair->rays.awaitedBatch != batch->id) {
                continue;
            }
            pair->rays.awaitedBatch = 0;
            if (!batch->answered) {
                continue;
            }
            const auto rays = std::span(batch->rays).subspan(question.firstRay);
            const auto found = std::span(batch->found).subspan(question.firstRay);
            foldBlindRays(question.mode, rays, found);
            const bool ownCentre = question.rayCount > question.patternSize;
            if (pair->rays.state() == PairRays::State::guessed) {
                pair->epoch = static_cast<std::uint32_t>(context.number);
            }
            ProbePlaces probes;
            pair->rays.takeFromHost(
                {question.mode, rays.first(question.patternSize), found,
                 found[ownCentre ? question.patternSize : 0], question.rayCount},
                context.level,
                aimedRequest(context.sources.at(question.slot)->seen, pair->placement.position,
                             context.host, context.settings.paths, probes),
                listener->rayEnd, context.number);
        }
        spare_ = std::move(*batch);
        batch = batches_.erase(batch);
    }
}

void HostPhysics::exchange(const UpdateContext& context, Pool<Listener>& listeners,
                           std::span<PairWork* const> works) {
    for (Batch& batch : batches_) {
        batch.age += context.seconds;
    }
    // A new source is silent until the host answers, which is better than briefly hearing it
    // through a wall.
    for (const PairWork* work : works) {
        if (work->pair->rays.state() == PairRays::State::fresh) {
            work->pair->rays.guess(
                {work->pair->placement.position, work->listener->viewpoint.position}, silenced,
                context.number);
        }
    }
    takeIn(context, listeners);

    Batch batch = std::move(spare_);
    batch.id = context.number;
    batch.age = 0;
    batch.answered = false;
    batch.questions.clear();
    batch.rays.clear();
    batch.hitLimits.clear();
    hostRays_.clear();
    for (PairWork* work : works) {
        if (std::exchange(work->rayPlan, RayPlan::none) == RayPlan::all &&
            work->pair->rays.awaitedBatch == 0) {
            ask(context, *work, batch);
        }
    }
    if (hostRays_.empty()) {
        spare_ = std::move(batch);
        return;
    }
    batches_.push_back(std::move(batch));
    cast_(user_, context.number, hostRays_.data(), static_cast<std::uint32_t>(hostRays_.size()),
          sizeof(EarshotPhysicsRay));
    takeIn(context, listeners);
}

} // namespace earshot::detail
