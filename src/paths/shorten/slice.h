// The lines in which a rectangle cuts the level's faces.
#pragma once

#include <glm/ext/vector_double2.hpp>

#include "geometry/level.h"

namespace earshot::detail {

using Vec2 = glm::dvec2;

class Slice {
public:
    struct Rectangle {
        Vec3 centre;
        Vec3 x, y; // unit vectors at right angles
        Vec2 half; // metres along each

        // A square at right angles to a line.
        static Rectangle across(const Vec3& point, const Vec3& along, double reach) {
            const Vec3 first = perpendicular(along);
            return {point, first, glm::cross(along, first), Vec2(reach)};
        }
        Vec3 offsetOf(const Vec2& point) const { return x * point.x + y * point.y; }
    };
    // In the rectangle's axes. It may reach beyond the rectangle.
    struct Line {
        Vec2 from, to;
        Vec2 nearest; // to the centre
        double distance;

        Vec2 nearestTo(const Vec2& point) const;
    };

    void cut(const Level& level, const Obstacles& obstacles, const Rectangle& rectangle);
    // One body's faces of one role.
    void cut(const Body& body, Role role, const Rectangle& rectangle);

    // Nearest first.
    std::span<const Line> lines() const { return lines_; }
    // Whether a line, with all that it is joined to, is under `size` metres across, as a bar is.
    bool isSlim(std::size_t line, double size);
    // Metres that a bar along y, centred and `half` long each way, can move towards -x and +x.
    // Infinite where it meets nothing in the rectangle.
    std::array<double, 2> roomAlongX(double half) const;

private:
    void add(const Body& body, Role role);
    void sort();

    Rectangle rectangle_{};
    Bounds bounds_;
    Vector<Line> lines_;
    Vector<std::size_t> joined_;
};

} // namespace earshot::detail
