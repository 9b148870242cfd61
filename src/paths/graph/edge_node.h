// A node of the edge graph, with the tests of whether a path can graze and wrap the node's edge.
#pragma once

#include <numbers>

#include "paths/shorten/opening_finder.h"

namespace earshot::detail {

// The narrow opening whose rim a node lies on, if any.
struct NodeGap {
    float decibels = 0; // the loss of a path through the opening
    float angle = 0;    // the direction of the far side, in radians around the node's edge

    // Returns the loss in decibels for a path whose two legs are at these angles.
    float lossBetween(float in, float out) const {
        return (in < angle) != (out < angle) ? decibels : 0;
    }
};

// A place on an edge that juts into the air, where a path could bend.
struct EdgeNode {
    // Line of sight is tested from this many metres off the edge, so that one node can represent
    // the small edges near it. A node on a curve stands farther off, so that it sees the next node.
    static constexpr float leastStandOff = 0.08F;
    static constexpr float mostStandOff = 0.18F;

    Vec3 point{0};
    Vec3f outward{0};
    Vec3f across{0}; // edge.along x outward
    float standOff = leastStandOff;
    float tangentLimit = 1; // the greatest component along `outward` that a unit leg may have
    float tolerance = 0;    // radians by which a path may fall short of wrapping the edge
    float range = 1e9F;     // the longest arc in metres; unlimited for a landmark

    NodeGap gap;            // measured only against the solids that the graph was built from
    std::uint32_t line = 0; // the same for the nodes of one edge
    Edge edge;

    Vec3 position() const { return point + Vec3(outward * standOff); }

    // Returns the node rotated about the origin and then translated.
    EdgeNode moved(const Mat3& turn, const Vec3& shift) const {
        EdgeNode node = *this;
        node.point = turn * point + shift;
        node.outward = Vec3f(turn * Vec3(outward));
        node.across = Vec3f(turn * Vec3(across));
        node.edge.origin = turn * edge.origin + shift;
        node.edge.along = turn * edge.along;
        return node;
    }
    // Whether a leg grazes the edge, as a shortest path must: extended, it would miss the wedge.
    bool tangent(const Vec3f& leg) const {
        const float x = glm::dot(leg, outward);
        const float y = glm::dot(leg, across);
        constexpr float roughness = 0.15F; // metres of allowance for the small edges nearby
        const float excess = std::abs(x) - roughness;
        return excess <= 0 || excess * excess <= tangentLimit * tangentLimit * (x * x + y * y);
    }
    // Returns the angle in radians around the edge, from `outward` to a leg that leaves the node.
    float angle(const Vec3f& leg) const {
        return std::atan2(glm::dot(leg, across), glm::dot(leg, outward));
    }
    // Describes an opening of `area` square metres in the given direction. A loss under one decibel
    // would not change the choice of path, so it is ignored.
    NodeGap gapOf(const Vec3f& towardsFarSide, double area) const {
        const auto decibels = static_cast<float>(10 * std::log10(wideOpening / area));
        return decibels >= 1 ? NodeGap{decibels, angle(towardsFarSide)} : NodeGap();
    }
    // Whether a path whose legs are at these angles is pulled taut against the edge.
    static bool wraps(float in, float out, float leeway) {
        return std::abs(in - out) >= std::numbers::pi_v<float> - leeway;
    }
};

} // namespace earshot::detail
