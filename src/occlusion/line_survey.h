// The crossings of one straight line, and the way round each of them that is small.
#pragma once

#include <bitset>

#include "occlusion/outline.h"

namespace earshot::detail {

// Metres. A thing counts as less and less small from the first size to the second.
struct SizeLimit {
    double whollySmall;
    double neverSmall;
};
// Across a thing. Paths go round anything wider, and for less work.
inline constexpr SizeLimit postWidth{1.2, 1.8};
// The same where the line also passes a wall, which no path does.
inline constexpr SizeLimit furnitureWidth{2.2, 3.2};
// Of its faces, by bulkOf().
inline constexpr SizeLimit furnitureBulk{2.0, 2.4};
// Metres. A thing that can be passed over may be this long and still be passed at its ends too.
inline constexpr double longestFurniture = 5;

// Metres: a face's breadth, and up to a third more if it is as tall as a room. So the stretch of
// wall between two doors is known at a glance, and a screen as broad is not taken for one.
double bulkOf(const Body& body, std::uint32_t face);

// Planes through the line: level, upright, and the two between, which cut the joints of a lattice.
inline constexpr std::size_t wayPlaneCount = 4;
Outline::Plane wayPlane(const Segment& line, std::size_t index);

// The detour of a string that is pulled taut over points on one side of a line `length` long.
double detourOver(std::span<const PlanePoint> points, double length);

struct WayRound {
    float smallness = 0; // the share of the energy that may take it; 0: the thing is a wall
    std::size_t plane = 0;
    double width = 0;
    std::array<std::optional<Outline::Tangents>, 2> sides;

    // By the better side; infinite with neither.
    double detour(double length) const;
};

// Each crossing is a wall until it is shown to be small.
class LineSurvey {
public:
    // Any crossing beyond this many is a wall.
    static constexpr std::size_t capacity = greatestHitLimit;

    // What passes a wall with a gain of no more than `faint` is not heard.
    LineSurvey(const Level& level, const Segment& line, const RayFilter& filter,
               const Bands& faint);

    // Nearest the source first.
    std::span<const Crossing> crossings() const { return {crossings_.data(), count_}; }
    // The gain through those that there was no room for.
    const Bands& pastTheRest() const { return pastTheRest_; }
    // The greatest gain that was taken for too faint to hear, where that may have mattered.
    const Bands& unheard() const { return unheard_; }

    // By a look at its own faces, with no ray.
    bool mayBeSmall(std::size_t index) const;
    WayRound wayRound(std::size_t index);
    // Metres across the widest outline that wayRound() has looked for.
    double widestSought() const { return widestSought_; }

private:
    bool mayBeFurniture(std::size_t index) const;
    WayRound wayInPlane(std::size_t index, std::size_t plane, double widest);
    bool isOfAnotherWall(std::size_t own, const Body& body, std::uint32_t face) const;
    bool isFloor(const Triangle& face) const;
    bool isUnderLintel(const Outline::Tangents& top, Outline::Skip skip) const;

    const Level& level_;
    const RayFilter& filter_;
    Segment line_;
    double length_;
    Bands pastTheRest_ = 1;
    Bands unheard_ = 0;
    std::size_t count_ = 0;
    double widestSought_ = 0;
    std::bitset<capacity> leaky_; // those that can be heard through
    std::bitset<capacity> small_;
    std::array<Crossing, capacity + 1> crossings_;
};

} // namespace earshot::detail
