#pragma once

#include "geometry/carried_point.h"
#include "paths/search/shortest_path_tree.h"

namespace earshot::detail {

// The searches of the edge graph from one point, at one moment: all that the far ends need to find
// their paths. Immutable once it has run.
class SearchSnapshot {
public:
    enum class Extent : std::uint8_t {
        nearby,  // only as far as `scope.mostLabels` allows
        tapered, // in full that far, and beyond with no rivals and no way round a door's leaf
        full
    };

    // `scope` gives the origin and the limits; what doors cost is settled here.
    SearchSnapshot(const PathContext& context, const CarriedPoint& origin, const SearchScope& scope,
                   Extent extent = Extent::full);
    SearchSnapshot(const SearchSnapshot&) = delete;
    SearchSnapshot& operator=(const SearchSnapshot&) = delete;
    // Doors and moving bodies count within `radius` metres of the origin.
    Steps run(double radius);

    const SearchGraph& graph() const { return graph_; }
    const CarriedPoint& origin() const { return origin_; }
    bool isFull() const { return extent_ == Extent::full && scope_.rivals; }

    // Whether a way through a door or a way round it is louder depends on the source's distance
    // model. So there are up to three trees, and each source takes the best of each.
    const ShortestPathTree& main() const { return *main_; }
    // The shortest ways, whatever their doors. Null with no doors.
    const ShortestPathTree* throughDoors() const {
        return throughDoors_ ? &*throughDoors_ : nullptr;
    }
    // The ways that go far to avoid doors and narrow openings, and those beyond the main tree. Null
    // if there can be none.
    const ShortestPathTree* wide() const { return wide_ ? &*wide_ : nullptr; }
    // The one that reaches farthest.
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
