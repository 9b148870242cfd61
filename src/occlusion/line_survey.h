// Lists the objects that one straight line crosses, and finds the detour around each small object
// by tracing its Outline in a few planes through the line.
#pragma once

#include <bitset>

#include "occlusion/outline.h"

namespace earshot::detail {

// A size range in metres, over which an object fades from fully small to a wall.
struct SizeLimit {
    double whollySmall;
    double neverSmall;
};
// The limit on an object's width. The path search goes around wider objects more cheaply.
inline constexpr SizeLimit postWidth{1.2, 1.8};
// The limit on width when the line also passes through a wall, since no path goes through walls.
inline constexpr SizeLimit furnitureWidth{2.2, 3.2};
// The limit on the bulkOf() an object's faces.
inline constexpr SizeLimit furnitureBulk{2.0, 2.4};
// An object that sound can pass over may be this many metres long and still be passed at its ends.
inline constexpr double longestFurniture = 5;

// Returns a face's breadth in metres, increased by up to a third if the face is as tall as a room.
// This cheaply tells the wall between two doors from a free-standing screen of the same breadth.
double bulkOf(const Body& body, std::uint32_t face);

// Detours are sought in four planes through the line: horizontal, vertical and two diagonals. The
// diagonal planes are for the joints of a lattice.
inline constexpr std::size_t wayPlaneCount = 4;
Outline::Plane wayPlane(const Segment& line, std::size_t index);

// Returns the extra metres of a string pulled taut over points on one side of a line of `length`.
double detourOver(std::span<const PlanePoint> points, double length);

// The detours around one object, in one plane.
struct WayRound {
    float smallness = 0; // the share of the energy that may go around; 0 for a wall
    std::size_t plane = 0;
    double width = 0;
    std::array<std::optional<Outline::Tangents>, 2> sides;

    // Returns the shorter side's detour in metres, or infinity if neither side is open.
    double detour(double length) const;
};

// Each crossing counts as a wall until wayRound() shows that the object is small.
class LineSurvey {
public:
    // Any crossing beyond this many is a wall.
    static constexpr std::size_t capacity = greatestHitLimit;

    LineSurvey(const Level& level, const Segment& line, const RayFilter& filter);

    // The crossings are ordered from the source to the listener.
    std::span<const Crossing> crossings() const { return {crossings_.data(), count_}; }
    // The combined gain through the crossings that exceeded the capacity.
    const Bands& pastTheRest() const { return pastTheRest_; }

    // A quick test that looks only at the sizes of the crossed faces, and casts no ray.
    bool mayBeSmall(std::size_t index) const;
    WayRound wayRound(std::size_t index);
    // The greatest outline width that wayRound() has searched for, in metres.
    double widestSought() const { return widestSought_; }

private:
    bool mayBeFurniture(std::size_t index) const;
    WayRound wayInPlane(std::size_t index, std::size_t plane, double widest);
    bool isOfAnotherWall(std::size_t own, const Body& body, std::uint32_t face) const;
    bool isFloor(const Triangle& face) const;
    bool dipsToFloor(const Outline::Tangents& top) const;
    bool isUnderLintel(const Outline::Tangents& top, Outline::Skip skip) const;

    const Level& level_;
    const RayFilter& filter_;
    Segment line_;
    double length_;
    Bands pastTheRest_ = 1;
    std::size_t count_ = 0;
    double widestSought_ = 0;
    std::bitset<capacity> leaky_; // the crossings that some sound passes through
    std::bitset<capacity> small_;
    std::array<Crossing, capacity + 1> crossings_;
};

} // namespace earshot::detail
