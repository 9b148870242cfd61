#pragma once

#include <numbers>

#include "paths/shorten/opening_finder.h"

namespace earshot::detail {

// The narrow opening that a node is on the rim of, if any.
struct NodeGap {
    float decibels = 0; // that a way through it loses
    float angle = 0;    // of its far side, round the node's edge

    // For a way whose legs are at these angles.
    float lossBetween(float in, float out) const {
        return (in < angle) != (out < angle) ? decibels : 0;
    }
};

// A place on an edge that juts into the air, where a path could bend.
struct EdgeNode {
    // Sight is tested from this far out, so that one node can stand for the small edges near
    // it, and farther on a curve, so that it sees the next node round.
    static constexpr float leastStandOff = 0.08F;
    static constexpr float mostStandOff = 0.18F;

    Vec3 point{0};
    Vec3f outward{0};
    Vec3f across{0}; // edge.along x outward
    float standOff = leastStandOff;
    float tangentLimit = 1; // the most that a unit leg may point along `outward`
    float tolerance = 0;    // radians by which a path may fail to wrap it, and still count
    float range = 1e9F;     // of its arcs, unless it is a landmark

    NodeGap gap;            // among the solids that it was found in
    std::uint32_t line = 0; // the same for the nodes of one edge
    Edge edge;

    Vec3 position() const { return point + Vec3(outward * standOff); }

    // Turned about the origin, and then shifted.
    EdgeNode moved(const Mat3& turn, const Vec3& shift) const {
        EdgeNode node = *this;
        node.point = turn * point + shift;
        node.outward = Vec3f(turn * Vec3(outward));
        node.across = Vec3f(turn * Vec3(across));
        node.edge.origin = turn * edge.origin + shift;
        node.edge.along = turn * edge.along;
        return node;
    }
    // A shortest path only grazes an edge: its legs, if drawn on, would miss the wedge.
    bool tangent(const Vec3f& leg) const {
        const float x = glm::dot(leg, outward);
        const float y = glm::dot(leg, across);
        constexpr float roughness = 0.15F; // metres: a node stands for the small edges near it too
        const float excess = std::abs(x) - roughness;
        return excess <= 0 || excess * excess <= tangentLimit * tangentLimit * (x * x + y * y);
    }
    // Round the edge from `outward`, to a point that far from the node.
    float angle(const Vec3f& leg) const {
        return std::atan2(glm::dot(leg, across), glm::dot(leg, outward));
    }
    // Of an opening that lies in this direction from it. One that takes under a decibel changes no
    // choice of way, and is left out.
    NodeGap gapOf(const Vec3f& towardsFarSide, double area) const {
        const auto decibels = static_cast<float>(10 * std::log10(wideOpening / area));
        return decibels >= 1 ? NodeGap{decibels, angle(towardsFarSide)} : NodeGap();
    }
    // Whether a path between legs at these angles is held by the edge.
    static bool wraps(float in, float out, float leeway) {
        return std::abs(in - out) >= std::numbers::pi_v<float> - leeway;
    }
};

} // namespace earshot::detail
