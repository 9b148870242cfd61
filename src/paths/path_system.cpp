#include "paths/path_system.h"

#include <tuple>

namespace earshot::detail {
namespace {

// The maps extend this many metres beyond a flood's reach, because a focus lags behind its listener
// or query.
constexpr double focusMargin = 64;
// The time step is capped at this many seconds. No fade lasts longer, and the clock must keep
// enough precision to tell updates apart.
constexpr double longestTimeStep = 60;

} // namespace

PathSystem::PathSystem(Jobs& jobs, Log log, bool deterministic) : jobs_(jobs), nav_(jobs, log) {
    context_.deterministic = deterministic;
}

void PathSystem::updateMaps(NavDataBuilder::Wait wait) {
    const PathSettings& settings = context_.settings;
    wanted_ = true;
    foci_.listInto(focus_.points);
    focus_.reach = context_.floodReach() + focusMargin;
    nav_.update(context_.level,
                {settings.layers, settings.volume, settings.voxelSize, settings.memoryBudget},
                focus_, context_.time,
                context_.deterministic ? NavDataBuilder::Wait::forAll : wait);
    context_.nav = nav_.data();
    stats_.airSeconds += nav_.takeSeconds();
}

void PathSystem::update(std::shared_ptr<const Level> level, const PathSettings& settings,
                        double seconds, bool wanted, std::span<const Vec3> listeners) {
    context_.level = std::move(level);
    if (context_.settings != settings) {
        const auto scope = [](const PathSettings& of) {
            return std::tie(of.layers, of.volume, of.voxelSize, of.maxLength, of.surfaceDepth);
        };
        context_.scopeVersion += scope(context_.settings) != scope(settings) ? 1 : 0;
        context_.settings = settings;
        ++context_.settingsVersion;
    }
    context_.setStep(std::min(seconds, longestTimeStep));
    context_.time += context_.seconds;

    stats_ = {};
    listenersNeedMapping_ = false;
    foci_.update(listeners, context_.time);
    wanted_ = wanted_ || wanted;
    advanceBackground();
}

void PathSystem::place(ListenerSearch& search, const Vec3& position, bool teleported,
                       ListenerSearch::Goals goals) {
    search.move(context_, position, teleported);
    for (bool again = true; again;) {
        search.search(context_, jobs_, goals);
        again = !search.unmapped().empty();
        if (again) {
            const std::shared_ptr<const AirMap> before = context_.nav.air;
            nav_.request(search.unmapped());
            search.unmapped().clear();
            updateMaps(NavDataBuilder::Wait::never);
            again = context_.deterministic && context_.nav.air != before;
        }
    }
    listenersNeedMapping_ = listenersNeedMapping_ || search.needsMapping(context_);
    const ListenerSearch::Taken taken = search.takeStats();
    stats_.listenerSearches += taken.count;
    stats_.searchSeconds += taken.seconds;
}

void PathSystem::answerNow(Query& query, bool waitsForAir) {
    using Wait = NavDataBuilder::Wait;
    if (query.needsMaps()) {
        foci_.hold(query.origin());
        updateMaps(waitsForAir && !context_.nav.air ? Wait::forAir : Wait::never);
    }
    for (;;) {
        Query::Attempt attempt{context_, &jobs_, {}};
        query.run(attempt).finish();
        if (attempt.unmapped.empty()) {
            return;
        }
        nav_.request(attempt.unmapped);
        updateMaps(waitsForAir ? Wait::forAir : Wait::never);
        if (context_.nav.air == attempt.context.nav.air) {
            return;
        }
    }
}

void PathSystem::advanceBackground() {
    if (wanted_) {
        updateMaps(NavDataBuilder::Wait::never);
    }
    queries_.advance(context_, jobs_, nav_, foci_);
}

std::shared_ptr<QueryTicket> PathSystem::request(const std::shared_ptr<Query>& query) {
    auto ticket = makeShared<QueryTicket>(query);
    if (context_.deterministic) {
        answerNow(*query, true);
        ticket->markAnswered();
    } else {
        wanted_ = wanted_ || query->needsMaps();
        queries_.add(ticket);
        advanceBackground();
    }
    return ticket;
}

const Query* PathSystem::poll(const QueryTicket& ticket) {
    if (ticket.answer() == nullptr) {
        advanceBackground();
    }
    return ticket.answer();
}

PathStats PathSystem::stats() const {
    const NavProgress progress = nav_.progress();
    const float most = listenersNeedMapping_ ? nearlyDone : 1;
    PathStats stats = stats_;
    stats.airProgress = std::min(progress.air, most);
    stats.refinement = std::min(progress.graph, most);
    stats.tilesBuilt = progress.tilesBuilt;
    stats.voxelSize = progress.voxelSize;
    if (context_.nav.air) {
        stats.airBoxes = context_.nav.air->boxCount();
        stats.edgeNodes = context_.nav.graph->liveNodes;
        stats.cutGraphs =
            (context_.nav.graph->coverage.cut ? 1 : 0) + context_.nav.meshGraphs->cutCount();
        stats.fullCells = context_.nav.graph->coverage.fullCells;
    }
    return stats;
}

void PathSystem::forAirBoxesNear(const Bounds& region,
                                 FunctionRef<void(const Bounds&)> visit) const {
    if (const AirMap* air = context_.nav.air.get()) {
        air->forBoxesNear(region, [&](std::uint32_t box) {
            if (!air->unmapped(box)) {
                visit(air->bounds(box));
            }
        });
    }
}

} // namespace earshot::detail
