// The lines in which a disc cuts the level's faces.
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

        // At right angles to a line.
        static Disc across(const Vec3& point, const Vec3& along, double reach) {
            const Vec3 first = perpendicular(along);
            return {point, first, glm::cross(along, first), reach};
        }
        Vec3 offsetOf(const Vec2& point) const { return x * point.x + y * point.y; }
    };
    // Of a line with all that it is joined to: metres across, or unless it is whole, at least that.
    struct Extent {
        double across = 0;
        bool isWhole = false;
    };
    // In the disc's axes. It may reach beyond the disc.
    struct Line {
        Vec2 from, to;
        Vec2 nearest; // to the centre
        double distance;
        Extent extent; // as far as it has been measured

        Vec2 nearestTo(const Vec2& point) const;
    };

    // These give up, with no lines, if more than `mostFaces` are near.
    bool cut(const Level& level, const Obstacles& obstacles, const Disc& disc,
             std::size_t mostFaces = anyNumber);
    // One body's faces of one role.
    bool cut(const Body& body, Role role, const Disc& disc, std::size_t mostFaces = anyNumber);

    // Nearest first.
    std::span<const Line> lines() const { return lines_; }
    // Whether a line, with all that it is joined to, is under `size` metres across, as a bar is.
    bool isSlim(std::size_t line, double size);
    // The least x, from `start` on, at which a line comes within `half` of the x axis; or infinity.
    double firstAlongX(double start, double half) const;

private:
    static constexpr std::size_t anyNumber = ~std::size_t{0};

    bool gather(const Body& body, Role role, const Disc& disc, std::size_t mostFaces);
    void cutFaces(const Disc& disc);
    // Sets the extent of each line that is joined to this one. It stops once that reaches `limit`.
    void measureJoined(std::size_t line, double limit);

    Vector<std::pair<const Body*, std::uint32_t>> faces_;
    Vector<Line> lines_;
    Vector<std::size_t> joined_;
};

} // namespace earshot::detail
