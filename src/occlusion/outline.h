// Finds the outline of an object that blocks the straight line, in one plane through that line.
//
// An octagon grows around the point where the line meets the object, until rays along all its sides
// hit nothing. That proves that the object stands free in this plane, however its mesh is built.
// Around a piece of a wall, the octagon would never close.
#pragma once

#include <glm/ext/vector_double2.hpp>

#include "geometry/crossings.h"
#include "geometry/transmission.h"

namespace earshot::detail {

// A point in the plane: x is metres along the line from the source, and y is metres to one side.
using PlanePoint = glm::dvec2;

class Outline {
public:
    struct Plane {
        Vec3 source;
        Vec3 along; // `along` and `aside` are perpendicular unit vectors
        Vec3 aside;
        double length; // metres from the source to the listener
    };
    // Whether a face may be left out of the outline.
    using Skip = FunctionRef<bool(const Body&, std::uint32_t)>;
    // The points where taut lines from the source and from the listener touch one side of the
    // object. Points on the side of negative y are mirrored, so y is never negative.
    using Tangents = std::array<PlanePoint, 2>;

    Outline(const Level& level, const RayFilter& filter, const Plane& plane, Skip skip)
        : level_(level), filter_(filter), plane_(plane), skip_(skip) {}

    // Grows the octagon until it is clear. Returns false if the object, together with anything that
    // nearly touches it, is at least `widest` metres across.
    bool close(const Crossing& crossing, double widest);
    // The object's width in metres. Before tighten(), this may be too small by twice margin().
    double width() const;
    double margin() const;
    void tighten();
    // Returns the tangents on side 0 or 1 of a closed outline, or nothing if the source or the
    // listener is enclosed on that side.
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
    std::array<double, sideCount> reaches_{}; // the object's extent along each normal
    std::array<double, sideCount> clear_{};   // the clear octagon's extent along each normal
    std::array<Tangents, 2> tangents_{};
};

} // namespace earshot::detail
