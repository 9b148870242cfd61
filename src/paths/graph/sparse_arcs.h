// A small subset of each node's arcs, for cheaper searches: the shortest arc in each cone of
// directions, as in a Yao graph. A path that lacks its direct arc goes through a nearer node in the
// same direction, and tightening removes the extra bend.
#pragma once

#include "paths/graph/arc.h"

namespace earshot::detail {

class SparseArcs {
public:
    std::span<const Arc> of(std::uint32_t node) const {
        return std::span(arcs_).subspan(first_[node], first_[node + 1] - first_[node]);
    }
    std::size_t arcCount() const { return arcs_.size(); }
    void reserve(std::size_t nodes, std::size_t arcs) {
        first_.reserve(nodes + 1);
        arcs_.reserve(arcs);
    }

    // Each call appends the next node's arcs. keep() copies an earlier choice, and choose() selects
    // from all of the node's arcs.
    void keep(std::span<const Arc> chosen);
    void choose(std::span<const Arc> all, std::span<const EdgeNode> nodes);

private:
    Vector<std::uint32_t> first_{0}; // by node, and one past the last
    Vector<Arc> arcs_;
};

} // namespace earshot::detail
