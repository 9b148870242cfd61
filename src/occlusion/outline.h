// The outline of a thing on the straight line, in one plane through that line.
//
// An octagon is grown round the place where the line meets the thing, until rays along its sides
// meet nothing. That proves that the thing stands free in this plane, whatever its mesh is like:
// round a piece of a wall, the octagon would never close.
#pragma once

#include <glm/ext/vector_double2.hpp>

#include "geometry/crossings.h"
#include "geometry/transmission.h"

namespace earshot::detail {

// Metres along the line from the source, and to one side of it.
using PlanePoint = glm::dvec2;

class Outline {
public:
    struct Plane {
        Vec3 source;
        Vec3 along; // these two are unit vectors at right angles
        Vec3 aside;
        double length; // to the listener
    };
    // Whether a face may be left out of the outline.
    using Skip = FunctionRef<bool(const Body&, std::uint32_t)>;
    // Where taut lines from the source and from the listener touch one side. Both are given as if
    // on the side of positive y.
    using Tangents = std::array<PlanePoint, 2>;

    Outline(const Level& level, const RayFilter& filter, const Plane& plane, Skip skip)
        : level_(level), filter_(filter), plane_(plane), skip_(skip) {}

    // False if the thing, with all that nearly touches it, is `widest` metres across or more.
    bool close(const Crossing& crossing, double widest);
    // Metres across. Until it is tightened, it may be short by up to twice margin().
    double width() const;
    double margin() const;
    void tighten();
    // Of a closed outline, on side 0 or 1. None if an end is shut in on that side.
    std::optional<Tangents> tangents(std::size_t side);

private:
    static constexpr std::size_t sideCount = 8;

    PlanePoint corner(std::size_t side, double gap) const;
    void add(const PlanePoint& point);
    void addCut(const Body& body, std::uint32_t face);
    bool addAlong(const PlanePoint& from, const PlanePoint& to);
    bool grazeFrom(std::size_t end, std::size_t side);
    std::size_t cut(const Triangle& triangle, std::array<PlanePoint, 2>& ends) const;

    const Level& level_;
    const RayFilter& filter_;
    Plane plane_;
    Skip skip_;
    double widest_ = 0;
    std::array<PlanePoint, sideCount> normals_{};
    std::array<double, sideCount> reaches_{}; // of the thing, along each normal
    std::array<double, sideCount> clear_{};   // of the octagon that was found clear
    std::array<Tangents, 2> tangents_{};
};

} // namespace earshot::detail
