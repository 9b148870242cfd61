// The geometry of a path. A path is a Chain of Bends joined by straight legs, and each bend is
// either held on a triangle's Edge, along which it can slide, or loose.
#pragma once

#include "geometry/level.h"

namespace earshot::detail {

// One side of a triangle, in world coordinates.
struct Edge {
    Vec3 origin{0};
    Vec3 along{0}; // a unit vector
    ObjectId body = 0;
    std::uint32_t face = 0;
    float length = 0;
    float gap = 0; // metres by which a path stands off the edge, so that rays miss it
    std::uint8_t corner = 0;

    static Edge of(const Body& body, std::uint32_t face, const Triangle& triangle,
                   std::uint8_t corner) {
        const Vec3 side = triangle[(corner + 1U) % 3] - triangle[corner];
        // Rays are cast in floats, so the gap grows with distance from the origin of the mesh's
        // tree.
        const Vec3 start = triangle[corner] - body.treeOrigin;
        const Vec3 local = glm::max(glm::abs(start), glm::abs(start + side));
        const double gap = std::max(5e-4, 1e-6 * std::max({local.x, local.y, local.z}));
        return {triangle[corner],
                unitOr(side, Vec3(1, 0, 0)),
                body.id,
                face,
                static_cast<float>(glm::length(side)),
                static_cast<float>(gap),
                corner};
    }

    // The role of this edge's face in its body, whose mesh may have been replaced since.
    Role roleIn(const Body& now) const {
        return face < now.mesh->faces().size() ? now.role(face) : Role::none;
    }

    // Returns this edge at the body's current pose, or nothing if the face no longer blocks paths.
    std::optional<Edge> on(const Body& now, std::uint32_t layers) const {
        if (roleIn(now) == Role::none || (now.layerBit & layers) == 0) {
            return std::nullopt;
        }
        return of(now, face, now.triangle(face), corner);
    }

    bool liesAs(const Edge& other) const { return origin == other.origin && along == other.along; }

    bool inLineWith(const Edge& other) const {
        return std::abs(glm::dot(along, other.along)) > 0.9999 &&
               lengthSquared(glm::cross(other.origin - origin, along)) < 4.0 * gap * gap;
    }
};

// A point of a path. A bend is either held on an edge, or loose like the path's two ends.
struct Bend {
    Vec3 at{0};
    Edge edge;
    double t = 0; // metres along the edge
    // The path passes on the side that side * cross(edge.along, path direction) points to. A loose
    // bend has side 0.
    float side = 0;
    // The limits on `t`, where other surfaces stop the bend from sliding.
    float low = -std::numeric_limits<float>::infinity();
    float high = std::numeric_limits<float>::infinity();

    bool stuck = false; // an attempt to remove this bend has failed

    static Bend loose(const Vec3& point) {
        Bend bend;
        bend.at = bend.edge.origin = point;
        return bend;
    }
    bool held() const { return side != 0; }
    Vec3 onEdge() const { return edge.origin + edge.along * t; }
    bool atLimit() const { return t <= low + 1e-4 || t >= high - 1e-4; }
    bool offEdge() const { return t < -2 * edge.gap || t > edge.length + 2 * edge.gap; }

    // Takes the unit vectors of the two legs. A result above 0 means the path pulls off the edge.
    double slack(const Vec3& in, const Vec3& out) const {
        return side * glm::dot(edge.along, glm::cross(in, out));
    }
    // Returns how much shorter the path gets for each metre that the bend slides along its edge.
    double pull(const Vec3& in, const Vec3& out) const { return glm::dot(edge.along, out - in); }
};

// The points of a path, from the source to the listener.
using Chain = Vector<Bend>;

inline Vec3 towards(const Vec3& from, const Vec3& to) { return unitOr(to - from, Vec3(0)); }

// The unit vectors of the two legs at an inner point.
struct Legs {
    Vec3 in, out;

    Legs(const Bend& before, const Bend& bend, const Bend& after)
        : in(towards(before.onEdge(), bend.onEdge())), out(towards(bend.onEdge(), after.onEdge())) {
    }
    Legs(const Chain& chain, std::size_t i) : Legs(chain[i - 1], chain[i], chain[i + 1]) {}
};

inline double distanceToChain(const Vec3& point, const Chain& chain) {
    double least = infinity;
    for (std::size_t i = 1; i < chain.size(); ++i) {
        least = std::min(
            least, lengthSquared(nearestOnSegment(chain[i - 1].at, chain[i].at, point) - point));
    }
    return std::sqrt(least);
}

inline double lengthOf(std::span<const Bend> chain) {
    double length = 0;
    for (std::size_t i = 1; i < chain.size(); ++i) {
        length += glm::distance(chain[i - 1].at, chain[i].at);
    }
    return length;
}

} // namespace earshot::detail
