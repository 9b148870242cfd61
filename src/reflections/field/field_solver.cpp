#include "reflections/field/field_solver.h"

#include <cassert>

#include "base/sort.h"

namespace earshot::detail {
namespace {

// Successive over-relaxation multiplies each correction by this factor. A reverberant room then
// converges in about a quarter of the sweeps.
constexpr float overRelaxation = 1.6F;
// A solve ends when no zone changes by more than this share in a sweep.
constexpr float settledChange = 1e-3F;
// Every zone that sound can reach keeps this much, 200 dB down, so that no sum becomes denormal.
constexpr float leastRadiosity = 1e-20F;
// A zone with less energy than this always counts as settled. A source beside it would be 113 dB
// down.
constexpr float audibleRadiosity = 1e-13F;

// A round sweeps the nearest zones twice, the middle ones once, and the next few of the rest.
constexpr std::size_t nearZones = 256;
constexpr std::size_t middleZones = 768;
constexpr std::size_t farZonesPerRound = 1024;
constexpr double reorderedAfter = 2;    // metres that the origin moves before a new sort
constexpr std::size_t workPerZone = 12; // the fixed cost of relaxing a zone, in links
constexpr std::size_t solverWorkPerStep = 150'000;

} // namespace

void FieldSolver::setGraph(std::shared_ptr<const ZoneGraph> graph,
                           std::span<const std::uint32_t> matches) {
    assert(matches.empty() || matches.size() == graph->size());
    for (Vector<Moments>* values : {&leaving_, &meeting_}) {
        Vector<Moments> carried(graph->size());
        for (std::size_t zone = 0; zone < matches.size(); ++zone) {
            if (matches[zone] != ZoneGraph::none) {
                carried[zone] = (*values)[matches[zone]];
            }
        }
        *values = std::move(carried);
    }
    graph_ = std::move(graph);
    direct_.clear();
    directIndex_.assign(graph_->size(), ZoneGraph::none);
    order_.clear();
    orderedFrom_.reset();
    findAirLoss();
}

void FieldSolver::findAirLoss() {
    keptByAir_.resize(graph_->size());
    for (std::uint32_t zone = 0; zone < graph_->size(); ++zone) {
        keptByAir_[zone] = keptByAir(airLossPerMetre_, (*graph_)[zone].zone->flight[0]);
    }
}

void FieldSolver::setAir(const Bands& lossPerMetre) {
    if (airLossPerMetre_ != lossPerMetre) {
        airLossPerMetre_ = lossPerMetre;
        findAirLoss();
    }
}

void FieldSolver::clear() {
    std::ranges::fill(leaving_, Moments());
    std::ranges::fill(meeting_, Moments());
}

FieldSolver::Direct& FieldSolver::directOf(std::uint32_t zone) {
    if (directIndex_[zone] == ZoneGraph::none) {
        direct_.push_back({zone, {}, {}});
        directIndex_[zone] = static_cast<std::uint32_t>(direct_.size() - 1);
    }
    return direct_[directIndex_[zone]];
}

void FieldSolver::setOrigin(const Vec3& origin, std::span<const ProbeHit> hits,
                            std::uint32_t rays) {
    const ZoneGraph& graph = *graph_;
    for (const Direct& direct : direct_) {
        directIndex_[direct.zone] = ZoneGraph::none;
    }
    direct_.clear();
    for (const ProbeHit& hit : hits) {
        if (hit.zone != ZoneGraph::none) {
            const float length = std::max(glm::length(hit.offset), 1e-9F);
            Moments ray = Moments::of(1, hit.offset / length);
            ray.fly(flightOf(length), keptByAir(airLossPerMetre_, length));
            // Until the loop below, `reflected` holds the energy that arrives at the zone.
            directOf(hit.zone).reflected.add(ray,
                                             1 / (static_cast<float>(rays) * graph[hit.zone].area));
        }
    }
    for (std::size_t index = 0, lit = direct_.size(); index < lit; ++index) {
        Direct& direct = direct_[index];
        const std::uint32_t zone = direct.zone;
        const Moments meeting = std::exchange(direct.reflected, {});
        direct.reflected.add(meeting, graph[zone].zone->reflectance);
        direct.leaving.add(direct.reflected, 1);
        for (const ZoneGraph::Wall& wall : graph.wallLinks(zone)) {
            directOf(wall.from).leaving.add(
                meeting, wall.share * (graph[zone].area / graph[wall.from].area));
        }
    }

    if (!orderedFrom_ || glm::distance(*orderedFrom_, origin) > reorderedAfter ||
        !std::ranges::all_of(direct_, [&](const Direct& each) { return reached_[each.zone]; })) {
        findOrder(origin);
    }
    // Only a whole cycle that starts after this change can show convergence.
    settled_ = nextFar_ == 0;
    converged_ = false;
}

void FieldSolver::findOrder(const Vec3& origin) {
    const ZoneGraph& graph = *graph_;
    reached_.assign(graph.size(), 0);
    Vector<std::pair<float, std::uint32_t>> found;
    const auto reach = [&](std::uint32_t zone) {
        if (reached_[zone] == 0) {
            reached_[zone] = 1;
            found.emplace_back(static_cast<float>(lengthSquared(graph[zone].place - origin)), zone);
        }
    };
    for (const Direct& direct : direct_) {
        reach(direct.zone);
    }
    for (std::size_t next = 0; next < found.size(); ++next) {
        const std::uint32_t zone = found[next].second;
        std::ranges::for_each(graph.airLinks(zone), reach, &ZoneGraph::Air::from);
        std::ranges::for_each(graph.wallLinks(zone), reach, &ZoneGraph::Wall::from);
    }
    sortItems(found);
    order_.resize(found.size());
    std::ranges::transform(found, order_.begin(), [](const auto& each) { return each.second; });
    for (std::uint32_t zone = 0; zone < graph.size(); ++zone) {
        if (reached_[zone] == 0) {
            leaving_[zone] = meeting_[zone] = {};
        }
    }
    orderedFrom_ = origin;
}

// Updates one zone, with `boost` as the over-relaxation factor. Returns whether it had already
// settled.
bool FieldSolver::relax(std::uint32_t zone, float boost) {
    const ZoneGraph& graph = *graph_;
    const Zone& surface = *graph[zone].zone;
    Moments arriving = Moments::of(leastRadiosity, Vec3f(0));
    sums_.addAir(graph.airLinks(zone), leaving_.data(), arriving);
    arriving.fly(surface.flight, keptByAir_[zone]);
    meeting_[zone] = arriving;

    Moments next =
        directIndex_[zone] != ZoneGraph::none ? direct_[directIndex_[zone]].leaving : Moments();
    next.add(arriving, surface.reflectance);
    sums_.addWalls(graph.wallLinks(zone), meeting_.data(), next);
    work_ += workPerZone + graph.airLinks(zone).size() + graph.wallLinks(zone).size();

    // Test the highest moment, which is the last to settle. These loops count rather than exit
    // early, so that they vectorise.
    Moments& now = leaving_[zone];
    constexpr std::size_t last = Moments::headingAt - bandCount;
    int unsettled = 0;
    for (std::size_t band = 0; band < bandCount; ++band) {
        const float wanted = next.values[last + band];
        const float allowed = next.values[band] > audibleRadiosity ? settledChange * wanted : 1;
        unsettled += std::abs(wanted - now.values[last + band]) > allowed ? 1 : 0;
    }
    // Over-relaxing a steep fall could make the energy negative, so take a plain step there.
    int steep = 0;
    for (std::size_t index = 0; index < Moments::headingAt; ++index) {
        steep += 2 * next.values[index] < now.values[index] ? 1 : 0;
    }
    const float step = steep > 0 ? 1 : boost;
    for (std::size_t index = 0; index < now.values.size(); ++index) {
        now.values[index] =
            next.values[index] + (step - 1) * (next.values[index] - now.values[index]);
    }
    return unsettled == 0;
}

Steps FieldSolver::sweep(std::size_t begin, std::size_t end, float boost) {
    for (std::size_t index = begin; index < end; ++index) {
        const std::size_t stepBefore = work_ / solverWorkPerStep;
        settled_ = relax(order_[index], boost) && settled_;
        if (work_ / solverWorkPerStep != stepBefore) {
            co_yield Pause{};
        }
    }
}

Steps FieldSolver::solve(std::size_t work) {
    const std::size_t all = order_.size();
    const std::size_t near = std::min(nearZones, all);
    const std::size_t middle = std::min(middleZones, all);
    work_ = 0;
    while (!converged_ && work_ < work) {
        co_yield sweep(0, near, overRelaxation);
        co_yield sweep(0, middle, overRelaxation);
        const std::size_t begin = std::clamp(nextFar_, middle, all);
        nextFar_ = std::min(begin + farZonesPerRound, all);
        co_yield sweep(begin, nextFar_, overRelaxation);
        if (nextFar_ == all) {
            nextFar_ = 0;
            converged_ = std::exchange(settled_, true);
        }
    }
    if (!converged_) {
        // Over-relaxed values oscillate until they settle. One plain sweep damps the oscillation.
        co_yield sweep(0, near, 1);
    }
}

void FieldSolver::describe(Field& field) const {
    field.graph = graph_;
    field.airLossPerMetre = airLossPerMetre_;
    field.later = leaving_;
    field.firstIndex = directIndex_;
    field.first.reserve(direct_.size());
    for (const Direct& direct : direct_) {
        field.first.push_back(direct.reflected);
        Moments& later = field.later[direct.zone];
        later.add(direct.leaving, -1);
        for (std::size_t order = 0; order < Moments::orders; ++order) {
            later.set(order, max(later[order], 0));
        }
    }
}

} // namespace earshot::detail
