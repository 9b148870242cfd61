// Finds the loudest part of an area that is heard past one edge. A part in sight is nearest where
// the line to it grazes an edge, and a hidden part is loudest where its path runs straight on past
// its last edge. So both kinds are found from edges.
#pragma once

#include "paths/graph/edge_node.h"
#include "world/ambience/area_view.h"

namespace earshot::detail {

// A stretch of a line in the air, beside an edge.
struct EdgeSpan {
    Vec3 point{0};
    Vec3 along{0};  // a unit vector
    double low = 0; // the ends, in metres from `point`
    double high = 0;

    // beside() gives the stretch that a node stands for, and allAlong() the whole of its edge.
    static EdgeSpan beside(const EdgeNode& node);
    static EdgeSpan allAlong(const EdgeNode& node);
    // Like beside(), but no longer than the node's opening. An edge may run on past a small
    // opening, and a bend must not slide along it into the wall.
    static EdgeSpan forBend(const EdgeNode& node);

    Vec3 at(double metres) const { return point + along * std::clamp(metres, low, high); }
    Vec3 nearest(const Vec3& to) const { return at(glm::dot(to - point, along)); }
    // The point of the span that is horizontally nearest to `to`, moved to the height of `to`.
    Vec3 atHeightOf(const Vec3& to) const;
    // The point of the span that makes the path between `from` and `to` shortest.
    Vec3 between(const Vec3& from, const Vec3& to) const;
};

// A point of the area that sounds.
struct AreaPart {
    Vec3 point{0};
    float loudness = 0; // roughly its energy at 1 kHz
    Vec3 arrival{0};    // the unit vector from the listener along the part's path
    Vec3 via{0};        // beside the edge that it was found from, if any
};

struct EdgeCandidate {
    enum class Kind : std::uint8_t {
        beyond,    // the part lies past the span, as through a doorway
        sameHeight // the part is under or over the span at ear height, as at a porch's edge
    };
    // The path from the span to the listener, if the listener does not see the span.
    struct Approach {
        Vec3 before;       // the bend next to the span
        Vec3 seenFrom;     // a point in the air beside that bend
        Vec3 last;         // the bend next to the listener
        double length;     // metres from `before` to the listener
        float passed;      // the share of energy that the doors up to the span pass
        float keptAtBends; // the share that the narrowest opening at a bend leaves
    };

    Kind kind = Kind::beyond;
    EdgeSpan span;
    std::optional<Approach> approach;

    // An approximate upper bound on the loudness of this edge's part, found without rays.
    float upperBound(const AreaView& view) const;
    // Returns the loudest part past this edge, if it is louder than `least`.
    std::optional<AreaPart> part(AreaView& view, float least) const;
};

} // namespace earshot::detail
