// The searches of the edge graph from one point at one moment, from which every far end finds its
// paths. A snapshot holds up to three ShortestPathTrees, which weigh doors and narrow openings
// differently.
#pragma once

#include "geometry/carried_point.h"
#include "paths/search/shortest_path_tree.h"

namespace earshot::detail {

// A snapshot is immutable once it has run.
class SearchSnapshot {
public:
    enum class Extent : std::uint8_t {
        nearby,  // only as far as `scope.mostLabels` allows
        tapered, // full up to that limit, then without rivals or paths around door leaves
        full
    };

    // `scope` gives the limits. The snapshot sets the origin and the cost of doors itself.
    SearchSnapshot(const PathContext& context, const CarriedPoint& origin, const SearchScope& scope,
                   Extent extent = Extent::full);
    SearchSnapshot(const SearchSnapshot&) = delete;
    SearchSnapshot& operator=(const SearchSnapshot&) = delete;
    // Doors and moving bodies count within `radius` metres of the origin.
    Steps run(double radius);

    const SearchGraph& graph() const { return graph_; }
    const CarriedPoint& origin() const { return origin_; }
    bool isFull() const { return extent_ == Extent::full && scope_.rivals; }

    // Whether a path through a door is louder than a path around it depends on the source's
    // distance model. So there are up to three trees, and a source tries the best paths of each.
    const ShortestPathTree& main() const { return *main_; }
    // The tree of shortest paths, ignoring doors. Null if there are no doors.
    const ShortestPathTree* throughDoors() const {
        return throughDoors_ ? &*throughDoors_ : nullptr;
    }
    // The tree of paths that make long detours to avoid doors and narrow openings, or that reach
    // beyond the main tree. Null if there can be no such paths.
    const ShortestPathTree* wide() const { return wide_ ? &*wide_ : nullptr; }
    // The tree that reaches farthest.
    const ShortestPathTree& widest() const { return wide_ && !main().complete() ? *wide_ : main(); }

private:
    void findStarts(Vector<SeenNode>& starts) const;

    SearchGraph graph_;
    CarriedPoint origin_;
    SearchScope scope_;
    Extent extent_;
    std::optional<ShortestPathTree> main_, throughDoors_, wide_;
};

} // namespace earshot::detail
