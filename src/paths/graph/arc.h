// An arc of the edge graph: a straight, clear leg between two nodes. A node's arcs are sorted by
// their angle around its edge, so a search can quickly pick those that wrap the edge.
#pragma once

#include <numbers>

#include "base/function_ref.h"
#include "base/prefetch.h"
#include "paths/graph/edge_node.h"

namespace earshot::detail {

struct Arc {
    std::uint32_t to = 0;
    float length = 0;
    std::int16_t here = 0; // the arc's angle around the edge at each end, in units of angleUnit
    std::int16_t there = 0;

    static constexpr float angleUnit = 1e-4F;
};

// Whether two nodes are in range and tangent to the line between them. This casts no ray.
inline bool mayJoin(const EdgeNode& a, const EdgeNode& b) {
    const Vec3f leg(b.point - a.point);
    const float range = std::min(a.range, b.range);
    return glm::dot(leg, leg) < range * range && a.tangent(leg) && b.tangent(leg);
}
// The arc from a to b, then the one from b to a.
std::array<Arc, 2> arcsBetween(const EdgeNode& a, std::uint32_t indexA, const EdgeNode& b,
                               std::uint32_t indexB);

// Sorts a node's arcs so that those which can continue a taut path are at the ends of the list.
// `pointOf` gives a node's point from its index.
void sortByAngle(std::span<Arc> arcs, FunctionRef<const Vec3&(std::uint32_t)> pointOf);

// Visits the arcs that wrap the edge for a path that arrived at `angle`. Angles are in radians.
template <class Visit>
void forHeldArcs(std::span<const Arc> arcs, float angle, float tolerance, const Visit& visit) {
    const float turn = std::numbers::pi_v<float> - tolerance;
    const auto below = static_cast<int>(std::floor((angle - turn) / Arc::angleUnit));
    const auto above = static_cast<int>(std::ceil((angle + turn) / Arc::angleUnit));
    auto begin = arcs.begin();
    auto end = arcs.end();
    while (begin != end && begin->here <= below) {
        visit(*begin++);
    }
    while (begin != end && end[-1].here >= above) {
        visit(*--end);
    }
}

// Prefetches for forHeldArcs(), which visits about a quarter of a node's arcs.
inline void prefetchHeldArcs(std::span<const Arc> arcs, float angle) {
    const std::span<const Arc> held =
        angle > 0 ? arcs.first(arcs.size() / 4) : arcs.last(arcs.size() / 4);
    prefetch(held.data(), held.size_bytes());
}

} // namespace earshot::detail
