#pragma once

#include "paths/search/search_origin.h"

namespace earshot::detail {

// Keeps a listener's two standing searches, of the edge graph and of the voxels, up to date.
class ListenerSearch {
public:
    // Appends the places of the sources that want paths.
    using Goals = FunctionRef<void(Vector<Vec3>&)>;

    ListenerSearch() = default;
    ~ListenerSearch() { forget(); }
    ListenerSearch(const ListenerSearch&) = delete;
    ListenerSearch& operator=(const ListenerSearch&) = delete;

    // Once an update, before search().
    void move(const PathContext& context, const Vec3& position, bool teleported);
    // Takes in finished searches, and starts those that are due.
    void search(const PathContext& context, Jobs& jobs, Goals goals);
    // The next search() checks the sources' ways against what is mapped, though nothing has moved.
    // Trackers on several threads may call this at once.
    void checkGoals() { goalsUnchecked_ = true; }

    // Metres: the longest path that is loud. While things move, searches are thorough only that
    // far.
    void setLoudReach(double metres) { loudReach_ = metres; }

    const SearchOrigin& origin() const { return origin_; }
    // Where the ways to its sources lead through air that is not mapped. The caller clears it.
    Vector<Segment>& unmapped() { return unmapped_; }
    // Whether its sources may yet turn out to need more of the air mapped.
    bool needsMapping(const PathContext& context) const;
    // Of the searches of the graph taken in since the last call.
    struct Taken {
        std::uint32_t count = 0;
        double seconds = 0;
    };
    Taken takeStats() { return std::exchange(taken_, {}); }

private:
    class SearchTask;
    class FloodTask;

    // The corners that the listener has walked round since a search began.
    class Trail {
    public:
        void start(const CarriedPoint& at) { corners_.assign(1, at); }
        void clear() { corners_.clear(); }
        void extend(const PathContext& context, const CarriedPoint& before, const Vec3& now);
        std::span<const CarriedPoint> corners() const { return corners_; }

    private:
        Vector<CarriedPoint> corners_;
    };

    // One kind of search: the task under way, and the trails of it and of the last one finished.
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
    bool awaitsMapping_ = true; // the last check found a way through air that is not mapped
    Vector<Segment> unmapped_;
    Taken taken_;
};

} // namespace earshot::detail
