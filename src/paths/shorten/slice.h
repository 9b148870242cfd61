// A 2D cross-section of the level: the line segments where a disc cuts the level's faces.
#pragma once

#include <glm/ext/vector_double2.hpp>

#include "geometry/level.h"

namespace earshot::detail {

using Vec2 = glm::dvec2;

class Slice {
public:
    struct Disc {
        Vec3 centre;
        Vec3 x, y; // unit vectors at right angles
        double radius;

        // Makes a disc perpendicular to `along`.
        static Disc across(const Vec3& point, const Vec3& along, double reach) {
            const Vec3 first = perpendicular(along);
            return {point, first, glm::cross(along, first), reach};
        }
        Vec3 offsetOf(const Vec2& point) const { return x * point.x + y * point.y; }
    };
    // The width in metres of a group of connected lines. Unless `isWhole`, this is a lower bound.
    struct Extent {
        double across = 0;
        bool isWhole = false;
    };
    // A segment in the disc's coordinates. The segment may extend beyond the disc.
    struct Line {
        Vec2 from, to;
        Vec2 nearest; // the point nearest the disc's centre
        double distance;
        Extent extent; // as far as it has been measured

        Vec2 nearestTo(const Vec2& point) const;
    };

    // Both overloads return false, with no lines, if more than `mostFaces` faces are near the disc.
    bool cut(const Level& level, const Obstacles& obstacles, const Disc& disc,
             std::size_t mostFaces = anyNumber);
    // Cuts only one body's faces of one role.
    bool cut(const Body& body, Role role, const Disc& disc, std::size_t mostFaces = anyNumber);

    // The lines are sorted by distance from the centre, nearest first.
    std::span<const Line> lines() const { return lines_; }
    // Whether a line and all the lines connected to it are under `size` metres across, like a bar.
    bool isSlim(std::size_t line, double size);
    // Returns the least x from `start` on where a line is within `half` of the x axis, or infinity.
    double firstAlongX(double start, double half) const;

private:
    static constexpr std::size_t anyNumber = ~std::size_t{0};

    bool gather(const Body& body, Role role, const Disc& disc, std::size_t mostFaces);
    void cutFaces(const Disc& disc);
    // Sets the extent of every line connected to `line`, stopping once the extent reaches `limit`.
    void measureJoined(std::size_t line, double limit);

    Vector<std::pair<const Body*, std::uint32_t>> faces_;
    Vector<Line> lines_;
    Vector<std::size_t> joined_;
};

} // namespace earshot::detail
