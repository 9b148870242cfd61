#pragma once

#include "geometry/carried_point.h"
#include "paths/search/shortest_path_tree.h"

namespace earshot::detail {

// The searches of the edge graph from one point, at one moment: all that the far ends need to find
// their paths. Immutable once it has run.
class SearchSnapshot {
public:
    // `scope` gives the origin and the limits; what doors cost is settled here.
    SearchSnapshot(const PathContext& context, const CarriedPoint& origin,
                   const SearchScope& scope);
    SearchSnapshot(const SearchSnapshot&) = delete;
    SearchSnapshot& operator=(const SearchSnapshot&) = delete;
    // Doors and moving bodies count within `radius` metres of the origin.
    Steps run(double radius);

    const SearchGraph& graph() const { return graph_; }
    const CarriedPoint& origin() const { return origin_; }
    bool hasRivals() const { return scope_.rivals; }

    // Whether a way through a door or a way round it is louder depends on the source's distance
    // model. So with doors there are up to three trees, and each source takes the best of each.
    const ShortestPathTree& main() const { return trees_.front(); }
    // The shortest ways whatever their doors, then those that go very far to avoid doors.
    std::span<const ShortestPathTree> others() const { return std::span(trees_).subspan(1); }
    std::span<const ShortestPathTree> trees() const { return trees_; }

private:
    void findStarts(Vector<SeenNode>& starts) const;

    SearchGraph graph_;
    CarriedPoint origin_;
    SearchScope scope_;
    Vector<ShortestPathTree> trees_;
};

} // namespace earshot::detail
