// The paths' face to the world. One update goes:
//
//   paths.update(...)                       once
//   paths.place(ear, ...)                   for each listener that has routed sources
//   link.searchDue(...)                      for each routed source and listener, to share a budget
//   link.follow(...), rays, link.hear(...)   for each; different links may run on different threads
#pragma once

#include "paths/track/path_tracker.h"

namespace earshot::detail {

struct PathStats {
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

class PathSystem {
public:
    // Its end asks background work to stop; Jobs must outlive it.
    PathSystem(Jobs& jobs, Log log, bool deterministic);

    // The air is mapped only from the first update in which it is `wanted`, or the first query.
    // `listeners` says where to refine first.
    void update(std::shared_ptr<const Level> level, const PathSettings& settings, double seconds,
                bool wanted, std::span<const Vec3> listeners);
    void place(ListenerSearch& ear, const Vec3& position, bool teleported);

    PathAnswer findPath(const Vec3& from, const Vec3& to);
    std::shared_ptr<PathQuery> requestPath(const Vec3& from, const Vec3& to);
    const PathAnswer& poll(PathQuery& query);

    // One search from a sound for many ears. `straight(ear)` casts that ear's occlusion rays, and
    // `heard(ear, status, hearing)` takes its answer; both may be called from several threads.
    void hear(const RoutedSource& sound, std::span<const Vec3> ears,
              FunctionRef<StraightLine(std::size_t)> straight,
              FunctionRef<void(std::size_t, std::int32_t, const Hearing&)> heard);

    PathStats stats() const;
    void forAirBoxesNear(const Bounds& region, FunctionRef<void(const Bounds&)> visit) const;

    const PathContext& frame() const { return frame_; }

private:
    void survey(NavDataBuilder::Wait wait);
    void start(const std::shared_ptr<PathQuery>& query);

    Jobs& jobs_;
    bool deterministic_;
    bool wanted_ = false;
    PathContext frame_;
    NavDataBuilder navBuilder_;
    Vector<Vec3> foci_;
    Vector<std::weak_ptr<PathQuery>> waiting_; // for the air
    Vector<PathScratch> scratch_;              // by thread, for hear()
    PathStats stats_;
};

} // namespace earshot::detail
