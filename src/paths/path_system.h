// The state that all paths share: the maps of the level, and the queries. An update calls:
//
//   paths.update(...)            once
//   paths.place(search, ...)     for each listener
//   tracker.demand(...)          for each source and listener with pathing, to budget the work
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
    // This field and the next two count the work collected in this update.
    std::uint32_t listenerSearches = 0;
    double airSeconds = 0;
    double searchSeconds = 0;
};

class PathSystem {
public:
    // `jobs` must outlive the system.
    PathSystem(Jobs& jobs, Log log, bool deterministic);

    // Mapping starts with the first update in which `wanted` is true, or with the first query.
    void update(std::shared_ptr<const Level> level, const PathSettings& settings, double seconds,
                bool wanted, std::span<const Vec3> listeners);
    void place(ListenerSearch& search, const Vec3& position, bool teleported,
               ListenerSearch::Goals goals);

    // Answers a query on this thread. Unless `waitsForAir` is set, only the existing maps are used.
    void answerNow(Query& query, bool waitsForAir);
    // Answers a query in the background, or at once in a deterministic world.
    std::shared_ptr<QueryTicket> request(const std::shared_ptr<Query>& query);
    // Returns null until the query is answered.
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
