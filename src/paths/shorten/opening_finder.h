// Measures the opening that a path passes at a bend: the gap between the bend's edge and the
// nearest surface on the other side of the path, which is called the far side.
//
// A slice perpendicular to the edge finds the far side. A second slice, through the middle of the
// gap, finds its ends, such as a lintel and a floor. The area is then summed from the width at a
// few heights, so a round hole is measured correctly and the gap beside a low chair is not an
// opening. Slices also find the rim of a wall with no thickness, which rays in its plane would
// miss.
#pragma once

#include "paths/shorten/edge_sample.h"

namespace earshot::detail {

// An opening of at least this many square metres causes no loss.
inline constexpr float wideOpening = 1.6F;

struct Opening {
    // A far side is looked for within this many metres of the edge.
    static constexpr float reach = 2.6F;

    Vec3f across{0};     // a unit vector from the edge
    float width = reach; // metres
    float low = -reach;  // the opening's ends, in metres along the edge from the bend
    float high = reach;
    float area = wideOpening; // square metres, capped at wideOpening
    bool bounded = false;     // whether a far side was found; if not, `across` points straight out
};

// Returns the length in metres of a gap beside a door, which is that of the door's parallel side.
double lengthOfDoorAlong(const Body& door, const Vec3& along);

// Many paths bend at the same few places, so measurements are cached. The cache changes no result.
class OpeningFinder {
public:
    // Measures the opening at chain[i], which must be held on an edge. The doors in
    // `obstacles.passed` do not narrow the opening.
    Opening at(const Level& level, const Obstacles& obstacles, const Chain& chain, std::size_t i);

    // Returns the narrowest opening at `t` metres along an edge, among resting solids. The result
    // applies to any path, and is not cached.
    Opening narrowestAt(const Level& level, std::uint32_t layers, const Edge& edge, double t);

    std::uint32_t calls = 0; // counts calls to at(), each of which costs about one ray

private:
    // The offsets from a point on an edge to the nearest points of the surfaces around it.
    struct FarSides {
        std::array<Vec3f, 4> offsets{};
        std::array<Vec3f, 2> faces{}; // the directions of the edge's own two outermost faces
        bool exposed = false;         // the edge juts into the air there
        std::uint8_t count = 0;
        std::uint8_t slim = 0; // a bit for each gap that has a bar or a post on either side

        // Whether a far side lies in line with one of the faces, as it does across a hole in a
        // wall.
        bool hasOpposite() const;
    };
    struct Extent {
        float low = 0, high = 0, area = 0; // as in Opening, but measured from the sample
    };
    class Turn;

    FarSides findFarSides(const EdgeSample& sample);
    FarSides farSidesInSlice(const EdgeSample& sample, const Slice::Disc& disc);
    void addEndOfSlot(const EdgeSample& sample, FarSides& sides);
    Extent measure(const EdgeSample& sample, const Vec3& offset);
    std::optional<Opening> sampledAt(const EdgeSample& sample, const Turn& turn, double bendAt);
    std::optional<Opening> sampledNear(const Level& level, std::uint32_t layers, const Bend& bend,
                                       const Turn& turn, double most);
    Opening betweenSolids(const Level& level, std::uint32_t layers, const Chain& chain,
                          std::size_t i, const Turn& turn);
    float areaInCorner(const Level& level, std::uint32_t layers, const Chain& chain, std::size_t i);
    void narrowByDoors(const Level& level, const Obstacles& obstacles, const Bend& bend,
                       const Turn& turn, Opening& opening);

    Slice slice_;
    NeighbourHashes neighbours_;
    Memo<FarSides, 4096> farSides_;
    Memo<Extent, 4096> extents_;
};

} // namespace earshot::detail
