// Finds the nodes of the edge graph that a point can see. Rays test the nearest cells, and the scan
// then follows arcs from the visible nodes to find more distant nodes.
#pragma once

#include "paths/graph/edge_graph.h"

namespace earshot::detail {

// A node that is visible from a point, and could be the first bend of a path from that point.
struct SeenNode {
    std::uint32_t node;
    float distance;
    float angle;     // the angle around the node's edge of the leg to the point
    float tolerance; // copied from the node to avoid a cache miss

    static SeenNode of(std::uint32_t index, const EdgeNode& node, const Vec3& from) {
        const Vec3f leg(from - node.point);
        return {index, glm::length(leg), node.angle(leg), node.tolerance};
    }
};

// The nodes of the level's own graph that a point sees. Only solids at rest block the view.
class VisibleNodes {
public:
    struct Scratch {
        Vector<std::uint32_t> testedIn; // by node: the scan that last tested it
        std::uint32_t scan = 0;
        Vector<std::uint64_t> cells;
        Vector<SeenNode> before;
    };

    // Finds the visible nodes and returns the number of rays cast. Set `nearby` if the point has
    // moved only a little, to retest the nodes seen before. `matters(node, distance)` says whether
    // a node is worth a ray.
    std::uint32_t scan(const EdgeGraph& graph, const Level& level, std::uint32_t layers,
                       const Vec3& point, Reach reach, bool nearby,
                       FunctionRef<bool(std::uint32_t, float)> matters, Scratch& scratch);
    // Returns false if a change to the level may have changed which nodes are visible.
    bool holdsFor(const EdgeGraph& graph) const;
    // Whether the graph has been edited at all since the scan. An edit too far off for holdsFor()
    // to notice may still have added nodes that the point sees.
    bool predates(const EdgeGraph& graph) const { return scannedAt_ != graph.history.revision(); }
    void forget() { revision_.reset(); }

    const Vec3& point() const { return point_; }
    std::span<const SeenNode> seen() const { return seen_; }

private:
    Vec3 point_{0};
    Vector<SeenNode> seen_;
    Bounds extent_;
    std::uint64_t scannedAt_ = 0; // the graph's revision
    // The latest graph revision that the scan is valid for.
    mutable std::optional<std::uint64_t> revision_;
};

} // namespace earshot::detail
