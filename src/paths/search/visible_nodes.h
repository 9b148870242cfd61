#pragma once

#include "paths/graph/edge_graph.h"

namespace earshot::detail {

// The nodes that a point sees past the level's resting solids, and that a path could leave by.
class VisibleNodes {
public:
    struct Seen {
        std::uint32_t node;
        float distance;
        float angle;
        float tolerance; // the node's, which saves reading it
    };
    struct Scratch {
        Vector<std::uint32_t> testedIn; // by node: the scan that last tested it
        std::uint32_t scan = 0;
        Vector<std::uint64_t> cells;
        Vector<Seen> before;
    };

    // `nearby`: the point has moved only a little, so what it saw before is the place to start.
    // `matters(node, distance)` says which are worth a ray.
    void scan(const EdgeGraph& graph, const Level& level, std::uint32_t layers, const Vec3& point,
              Reach reach, bool nearby, FunctionRef<bool(std::uint32_t, float)> matters,
              Scratch& scratch);
    // False if the level may have changed what it sees.
    bool holdsFor(const EdgeGraph& graph) const;
    void forget() { revision_.reset(); }

    const Vec3& point() const { return point_; }
    std::span<const Seen> seen() const { return seen_; }

private:
    Vec3 point_{0};
    Vector<Seen> seen_;
    Bounds extent_;
    std::optional<std::uint64_t> revision_;
};

} // namespace earshot::detail
