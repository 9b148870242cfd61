// What all paths share: the maps of the level, and the queries. One update goes:
//
//   paths.update(...)            once
//   paths.place(search, ...)     for each listener
//   tracker.demand(...)          for each routed source and listener, to share out the work
//   tracker.update(...), hear()  for each; different trackers may run on different threads
#pragma once

#include "paths/query/query_queue.h"
#include "paths/search/listener_search.h"

namespace earshot::detail {

struct PathStats {
    float airProgress = 0;
    float refinement = 0;
    double voxelSize = 0;
    std::uint32_t airBoxes = 0;
    std::uint32_t edgeNodes = 0;
    std::uint32_t fullCells = 0;
    std::uint32_t cutGraphs = 0;
    std::uint64_t tilesBuilt = 0;
    std::uint32_t listenerSearches = 0; // these three: taken in by this update
    double airSeconds = 0;
    double searchSeconds = 0;
};

class PathSystem {
public:
    // Jobs must outlive it.
    PathSystem(Jobs& jobs, Log log, bool deterministic);

    // The air is mapped only from the first update in which it is `wanted`, or the first query.
    void update(std::shared_ptr<const Level> level, const PathSettings& settings, double seconds,
                bool wanted, std::span<const Vec3> listeners);
    void place(ListenerSearch& search, const Vec3& position, bool teleported,
               ListenerSearch::Goals goals);

    // Answers a query on this thread. Unless it `waitsForAir`, it makes do with what is mapped.
    void answerNow(Query& query, bool waitsForAir);
    // Answers it in the background, or at once in a deterministic world.
    std::shared_ptr<QueryTicket> request(const std::shared_ptr<Query>& query);
    // Null until it has its answer.
    const Query* poll(const QueryTicket& ticket);

    PathStats stats() const;
    void forAirBoxesNear(const Bounds& region, FunctionRef<void(const Bounds&)> visit) const;

    const PathContext& context() const { return context_; }

private:
    void updateMaps(NavDataBuilder::Wait wait);
    void advanceBackground();

    Jobs& jobs_;
    bool wanted_ = false;
    PathContext context_;
    FocusList foci_;
    MapFocus focus_;
    NavDataBuilder nav_;
    QueryQueue queries_;
    bool listenersNeedMapping_ = false;
    PathStats stats_;
};

} // namespace earshot::detail
