// The routes' face to the world. One update goes:
//
//   router.update(...)                       once
//   router.place(ear, ...)                   for each listener that has routed sources
//   link.searchDue(...)                      for each routed source and listener, to share a budget
//   link.follow(...), rays, link.hear(...)   for each; different links may run on different threads
#pragma once

#include "base/jobs.h"
#include "base/log.h"
#include "routes/hearing.h"

namespace earshot::detail {

// A listener's place in the air, and its standing search.
class Ear {};

// Working memory for one thread.
class RouteScratch {};

struct RouterStats {
    float airProgress = 0;
    float refinement = 0;
    double voxelSize = 0;
    std::uint32_t airBoxes = 0;
    std::uint32_t edgeNodes = 0;
    std::uint64_t tilesBuilt = 0;
    std::uint32_t listenerSearches = 0; // these three: taken in by this update
    double airSeconds = 0;
    double searchSeconds = 0;
};

// A point-to-point search under way. Dropping it cancels it.
class PathQuery;

class Router {
public:
    Router(Jobs& jobs, Log log, bool deterministic);
    ~Router(); // asks background work to stop; Jobs must outlive it

    // The air is mapped only from the first update in which it is `wanted`, or the first query.
    // `listeners` says where to refine first.
    void update(std::shared_ptr<const Level> level, const RouteSettings& settings, double seconds,
                bool wanted, std::span<const Vec3> listeners);
    void place(Ear& ear, const Vec3& position, bool teleported);

    PathAnswer findPath(const Vec3& from, const Vec3& to);
    std::shared_ptr<PathQuery> requestPath(const Vec3& from, const Vec3& to);
    const PathAnswer& poll(PathQuery& query);

    // One search from a sound for many ears. `straight(ear)` casts that ear's occlusion rays, and
    // `heard(ear, status, hearing)` takes its answer; both may be called from several threads.
    void hear(const RoutedSource& sound, std::span<const Vec3> ears,
              FunctionRef<StraightLine(std::size_t)> straight,
              FunctionRef<void(std::size_t, std::int32_t, const Hearing&)> heard);

    RouterStats stats() const;
    void forAirBoxesNear(const Bounds& region, FunctionRef<void(const Bounds&)> visit) const;
};

// The routes between one source and one listener. Movable.
class Link {
public:
    // `turn` spreads the links' searches over the interval: any number that differs between them.
    void reset(std::uint32_t turn); // the next follow() settles it: new, started or teleported

    // Whether it would look for new routes in this update. A link that was reset always may.
    bool searchDue(const Router& router, const Ear& ear) const;

    struct Followed {
        bool searched = false;
        bool sightChanged = false; // cast the occlusion rays now, even out of turn
    };
    Followed follow(const Router& router, const Ear& ear, const RoutedSource& source,
                    bool maySearch, RouteScratch& scratch);

    std::int32_t status() const; // EARSHOT_PATH_*
    // Call after every follow() whose status is answered().
    const Hearing& hear(const Router& router, const Ear& ear, const RoutedSource& source,
                        const StraightLine& straight);

    // True while follow() and hear() can be skipped, given that the source and its rays have not
    // changed: nothing else has moved, and every fade has ended.
    bool atRest(const Router& router, const Ear& ear) const;

    std::uint32_t routeCount() const;
    // The points of a route, source first; route 0 carries most of the sound.
    void points(std::uint32_t route, Vector<Vec3>& out) const;
};

} // namespace earshot::detail
