// A straight leg between two nodes.
#pragma once

#include <numbers>

#include "base/prefetch.h"
#include "paths/graph/edge_node.h"

namespace earshot::detail {

struct Arc {
    std::uint32_t to = 0;
    float length = 0;
    std::int16_t here = 0; // its angle at each end, in units of angleUnit
    std::int16_t there = 0;

    static constexpr float angleUnit = 1e-4F;
};

// Whether two nodes are tangent to the line between them. Sight is tested apart.
inline bool mayJoin(const EdgeNode& a, const EdgeNode& b) {
    const Vec3f leg(b.point - a.point);
    const float range = std::min(a.range, b.range);
    return glm::dot(leg, leg) < range * range && a.tangent(leg) && b.tangent(leg);
}
// The arc from a to b, then the one from b to a.
std::array<Arc, 2> arcsBetween(const EdgeNode& a, std::uint32_t indexA, const EdgeNode& b,
                               std::uint32_t indexB);

// A node's arcs are kept in this order, so that those which a path could go on by are at the ends.
void sortByAngle(std::span<Arc> arcs);

// Visits the arcs by which a way that came in at `angle` wraps the edge. They are at one end.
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

// About a quarter of a node's arcs hold any one way.
inline void prefetchHeldArcs(std::span<const Arc> arcs, float angle) {
    const std::span<const Arc> held =
        angle > 0 ? arcs.first(arcs.size() / 4) : arcs.last(arcs.size() / 4);
    prefetch(held.data(), held.size_bytes());
}

} // namespace earshot::detail
