#pragma once

#include "paths/graph/edge_graph.h"

namespace earshot::detail {

// A node that a point sees, and that a path could leave the point by.
struct SeenNode {
    std::uint32_t node;
    float distance;
    float angle;     // at the node, of the leg to the point
    float tolerance; // the node's, which saves reading it

    static SeenNode of(std::uint32_t index, const EdgeNode& node, const Vec3& from) {
        const Vec3f leg(from - node.point);
        return {index, glm::length(leg), node.angle(leg), node.tolerance};
    }
};

// The nodes of the level's own graph that a point sees past the solids at rest.
class VisibleNodes {
public:
    struct Scratch {
        Vector<std::uint32_t> testedIn; // by node: the scan that last tested it
        std::uint32_t scan = 0;
        Vector<std::uint64_t> cells;
        Vector<SeenNode> before;
    };

    // `nearby`: the point has moved only a little, so what it saw before is the place to start.
    // `matters(node, distance)` says which are worth a ray. Gives the rays cast.
    std::uint32_t scan(const EdgeGraph& graph, const Level& level, std::uint32_t layers,
                       const Vec3& point, Reach reach, bool nearby,
                       FunctionRef<bool(std::uint32_t, float)> matters, Scratch& scratch);
    // False if the level may have changed what it sees.
    bool holdsFor(const EdgeGraph& graph) const;
    void forget() { revision_.reset(); }

    const Vec3& point() const { return point_; }
    std::span<const SeenNode> seen() const { return seen_; }

private:
    Vec3 point_{0};
    Vector<SeenNode> seen_;
    Bounds extent_;
    mutable std::optional<std::uint64_t> revision_; // the latest that it is known to hold for
};

} // namespace earshot::detail
