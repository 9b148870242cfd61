// Where an area's loudest parts lie. A part in sight is nearest where the line to it grazes an
// edge, and a hidden one is loudest where its way runs on past its last edge. So each is found from
// an edge.
#pragma once

#include "paths/graph/edge_node.h"
#include "world/ambience/area_view.h"

namespace earshot::detail {

// A stretch of a line in the air, beside an edge.
struct EdgeSpan {
    Vec3 point{0};
    Vec3 along{0};  // a unit vector
    double low = 0; // metres along it
    double high = 0;

    // The stretch that a node stands for, and the whole of its edge.
    static EdgeSpan beside(const EdgeNode& node);
    static EdgeSpan allAlong(const EdgeNode& node);
    // An edge may run on past a small opening, and a bend must not slide along it into the wall.
    static EdgeSpan forBend(const EdgeNode& node);

    Vec3 at(double metres) const { return point + along * std::clamp(metres, low, high); }
    Vec3 nearest(const Vec3& to) const { return at(glm::dot(to - point, along)); }
    // The nearest point that is under or over it, and as high as the given one.
    Vec3 atHeightOf(const Vec3& to) const;
    // Where the way from one point to another by the span is shortest.
    Vec3 between(const Vec3& from, const Vec3& to) const;
};

// A point of the area that sounds.
struct AreaPart {
    Vec3 point{0};
    float loudness = 0; // roughly its energy at 1 kHz
    Vec3 arrival{0};    // the unit vector from the listener along its way
    Vec3 via{0};        // beside the edge that it was found from, if any
};

struct EdgeCandidate {
    enum class Kind : std::uint8_t {
        beyond,    // the part lies past the span, as through a door
        sameHeight // it lies under or over the span, level with the listener, as at a porch's edge
    };
    // The rest of the way, for a span that the listener does not see.
    struct Approach {
        Vec3 before;       // the bend next to the span
        Vec3 seenFrom;     // in the air beside that
        Vec3 last;         // the bend next to the listener
        double length;     // from `before` to the listener
        float passed;      // by its doors, as far as the span
        float keptAtBends; // by the narrowest opening that it bends at
    };

    Kind kind = Kind::beyond;
    EdgeSpan span;
    std::optional<Approach> approach;

    // About the most that its part's loudness can be, with no ray.
    float upperBound(const AreaView& view) const;
    // Its loudest part, unless that is no louder than `least`.
    std::optional<AreaPart> part(AreaView& view, float least) const;
};

} // namespace earshot::detail
