// Keeps a listener's two searches, of the edge graph and of the voxels, up to date. Each reruns as
// a background task when the listener or the level changes, and all sources share the results.
#pragma once

#include "paths/search/search_origin.h"

namespace earshot::detail {

class ListenerSearch {
public:
    // Appends the places of the sources that want paths.
    using Goals = FunctionRef<void(Vector<Vec3>&)>;

    ListenerSearch() = default;
    ~ListenerSearch() { forget(); }
    ListenerSearch(const ListenerSearch&) = delete;
    ListenerSearch& operator=(const ListenerSearch&) = delete;

    // Call once per update, before search().
    void move(const PathContext& context, const Vec3& position, bool teleported);
    // Collects finished searches, and starts those that are due.
    void search(const PathContext& context, Jobs& jobs, Goals goals);
    // Makes the next search() check whether the sources' paths cross unmapped air, even if nothing
    // has moved. Trackers on several threads may call this at once.
    void checkGoals() { goalsUnchecked_ = true; }

    // Sets the length in metres of the longest loud path. While things move, searches are thorough
    // only up to that length.
    void setLoudReach(double metres) { loudReach_ = metres; }

    const SearchOrigin& origin() const { return origin_; }
    // The segments where paths to the sources cross unmapped air. The caller clears the list.
    Vector<Segment>& unmapped() { return unmapped_; }
    // Whether the sources may still need more of the air to be mapped.
    bool needsMapping(const PathContext& context) const;
    // Statistics for the graph searches collected since the last call to takeStats().
    struct Taken {
        std::uint32_t count = 0;
        double seconds = 0;
    };
    Taken takeStats() { return std::exchange(taken_, {}); }

private:
    class SearchTask;
    class FloodTask;

    // The corners that the listener has walked around since a search began.
    class Trail {
    public:
        void start(const CarriedPoint& at) { corners_.assign(1, at); }
        void clear() { corners_.clear(); }
        void extend(const PathContext& context, const CarriedPoint& before, const Vec3& now);
        std::span<const CarriedPoint> corners() const { return corners_; }

    private:
        Vector<CarriedPoint> corners_;
    };

    // The state of one kind of search. `taskTrail` belongs to the running task, and `trail` to the
    // last finished search.
    template <class Work> struct Series {
        std::shared_ptr<Work> task;
        Trail taskTrail;
        Trail trail;
        double startedAt = -infinity;
        std::uint64_t scopeVersion = 0;
    };

    void forget();
    void searchGraph(const PathContext& context, Jobs& jobs);
    void searchNearby(const PathContext& context);
    void takeInGraph();
    void searchAir(const PathContext& context, Jobs& jobs, Goals goals);
    void takeInFlood();
    bool graphIsFromHere(const PathContext& context) const;
    bool floodServes(const PathContext& context) const;

    SearchOrigin origin_;
    Series<SearchTask> graph_;
    Series<FloodTask> air_;

    std::uint64_t levelVersion_ = 0;
    double loudReach_ = 0;
    bool hadFullSearchHere_ = false;
    bool changeUnsearched_ = false; // the level has changed in range since the last search began

    std::atomic<bool> goalsUnchecked_{false};
    bool awaitsMapping_ = true; // the last check found a path through unmapped air
    Vector<Segment> unmapped_;
    Taken taken_;
};

} // namespace earshot::detail
