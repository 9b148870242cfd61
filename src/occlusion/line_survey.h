// The crossings of one straight line, and the way round each of them that is small.
#pragma once

#include <bitset>

#include "occlusion/outline.h"

namespace earshot::detail {

// Metres across. A thing counts as less and less small from the first width to the second.
inline constexpr double whollySmall = 1.2;
inline constexpr double neverSmall = 1.8;

// Planes through the line: level, upright, and the two between, which cut the joints of a lattice.
inline constexpr std::size_t wayPlaneCount = 4;
Outline::Plane wayPlane(const Segment& line, std::size_t index);

// The detour of a string that is pulled taut over points on one side of a line `length` long.
double detourOver(std::span<const PlanePoint> points, double length);

struct WayRound {
    float smallness = 0; // 0: the thing is a wall, and there is no way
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

    LineSurvey(const Level& level, const Segment& line, const RayFilter& filter);

    // Nearest the source first.
    std::span<const Crossing> crossings() const { return {crossings_.data(), count_}; }
    // The gain through those that there was no room for.
    const Bands& pastTheRest() const { return pastTheRest_; }

    // By a look at its own faces, with no ray.
    static bool mayBeSmall(const Crossing& crossing);
    WayRound wayRound(std::size_t index);

private:
    bool isOfAnotherWall(std::size_t own, const Body& body, std::uint32_t face) const;

    const Level& level_;
    const RayFilter& filter_;
    Segment line_;
    double length_;
    Bands pastTheRest_ = 1;
    std::size_t count_ = 0;
    std::bitset<capacity> small_;
    std::array<Crossing, capacity + 1> crossings_;
};

} // namespace earshot::detail
