// The opening that a path passes where it bends: the gap between that edge and the nearest thing
// across the path from it.
//
// A slice at right angles to the edge shows the far side. A second, through the middle of the gap,
// shows its ends, such as a lintel and a floor. The area is then summed from its width at a few
// heights, so a round hole is right, and the gap beside a low chair is no opening. Slices find the
// rim of a wall with no thickness, which rays in that wall's plane would miss.
#pragma once

#include "paths/shorten/edge_sample.h"

namespace earshot::detail {

// Square metres. An opening of this size or more takes nothing from a path.
inline constexpr float wideOpening = 1.6F;

struct Opening {
    // Metres. A far side is looked for within this distance of the edge.
    static constexpr float reach = 2.6F;

    Vec3f across{0};     // a unit vector from the edge
    float width = reach; // metres
    float low = -reach;  // its ends along the edge, from the bend
    float high = reach;
    float area = wideOpening; // never more
    bool bounded = false;     // it has a far side. If not, it lies straight out from the bend
};

// Metres. A gap beside a door is as long as the side of the door that it runs along.
double lengthOfDoorAlong(const Body& door, const Vec3& along);

// Many paths bend at the same few places, so it remembers them; its answers do not depend on that.
class OpeningFinder {
public:
    // At an inner point that an edge holds. The doors in `obstacles.passed` are no part of it.
    Opening at(const Level& level, const Obstacles& obstacles, const Chain& chain, std::size_t i);

    // For any path that bends `t` metres along an edge, among solids at rest. It is not remembered.
    Opening narrowestAt(const Level& level, std::uint32_t layers, const Edge& edge, double t);

    std::uint32_t calls = 0; // of at(), each about a ray's work

private:
    // From a point on an edge to the nearest points of the things round it.
    struct FarSides {
        std::array<Vec3f, 4> offsets{};
        std::array<Vec3f, 2> faces{}; // from the point along the edge's own outermost faces
        bool exposed = false;         // the edge juts into the air there
        std::uint8_t count = 0;
        std::uint8_t slim = 0; // a bit for each gap that has a bar or a post on either side

        // Whether one lies straight on from a face, as across a hole in a wall.
        bool hasOpposite() const;
    };
    struct Extent {
        float low = 0, high = 0, area = 0; // as in Opening, from that point
    };
    class Turn;

    FarSides findFarSides(const EdgeSample& sample);
    FarSides farSidesInSlice(const EdgeSample& sample, const Slice::Disc& disc);
    void addEndOfSlot(const EdgeSample& sample, FarSides& sides);
    Extent measure(const EdgeSample& sample, const Vec3& offset);
    std::optional<Opening> sampledAt(const EdgeSample& sample, const Turn& turn, double bendAt);
    Opening betweenSolids(const Level& level, std::uint32_t layers, const Bend& bend,
                          const Turn& turn);
    void narrowByDoors(const Level& level, const Obstacles& obstacles, const Bend& bend,
                       const Turn& turn, Opening& opening);

    Slice slice_;
    NeighbourHashes neighbours_;
    Memo<FarSides, 4096> farSides_;
    Memo<Extent, 4096> extents_;
};

} // namespace earshot::detail
