#pragma once

#include "geometry/level.h"

namespace earshot::detail {

// One side of a triangle, in the world.
struct Edge {
    Vec3 origin{0};
    Vec3 along{0}; // a unit vector
    ObjectId body = 0;
    std::uint32_t face = 0;
    float length = 0;
    float gap = 0; // how far off it a path passes: enough for a ray to miss it
    std::uint8_t corner = 0;

    static Edge of(const Body& body, std::uint32_t face, const Triangle& triangle,
                   std::uint8_t corner) {
        const Vec3 side = triangle[(corner + 1U) % 3] - triangle[corner];
        // Rays are cast in floats, from the origin of the mesh's tree.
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

    // The same side of the same triangle as it now stands, unless paths no longer see that.
    std::optional<Edge> on(const Body& now, std::uint32_t layers) const {
        if (face >= now.mesh->faces().size() || now.role(face) == Role::none ||
            (now.layerBit & layers) == 0) {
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

// A point of a path: held on an edge, or else loose, as the two ends are.
struct Bend {
    Vec3 at{0};
    Edge edge;
    double t = 0; // along the edge
    // The path passes on the side that `side` * (edge.along x its direction) points to.
    float side = 0;
    // Where other surfaces stop it sliding.
    float low = -std::numeric_limits<float>::infinity();
    float high = std::numeric_limits<float>::infinity();

    bool stuck = false; // taking it out has been tried

    static Bend loose(const Vec3& point) {
        Bend bend;
        bend.at = bend.edge.origin = point;
        return bend;
    }
    bool held() const { return side != 0; }
    Vec3 onEdge() const { return edge.origin + edge.along * t; }
    bool atLimit() const { return t <= low + 1e-4 || t >= high - 1e-4; }
    bool offEdge() const { return t < -2 * edge.gap || t > edge.length + 2 * edge.gap; }

    // Given the unit vectors of its two legs: above 0, the edge no longer holds the path.
    double slack(const Vec3& in, const Vec3& out) const {
        return side * glm::dot(edge.along, glm::cross(in, out));
    }
    // How much shorter the path gets for each metre that this slides along its edge.
    double pull(const Vec3& in, const Vec3& out) const { return glm::dot(edge.along, out - in); }
};

// Source first, listener last.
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
