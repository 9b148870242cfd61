// A few of each node's arcs, which still lead everywhere: the shortest in
// each cone of directions, as in a Yao graph. A way that lacks its straight arc goes by a nearer
// node in the same direction, and tightening takes that bend out again.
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

    // Each gives the next node its arcs: those chosen before, or a new choice from all that it has.
    void keep(std::span<const Arc> chosen);
    void choose(std::span<const Arc> all, std::span<const EdgeNode> nodes);

private:
    Vector<std::uint32_t> first_{0}; // by node, and one past the last
    Vector<Arc> arcs_;
};

} // namespace earshot::detail
