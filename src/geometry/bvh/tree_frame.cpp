#include "geometry/bvh/tree_frame.h"

#include <complex>

namespace earshot::detail {
namespace {

using Faces = std::span<const RayTree::Face>;

Vec3 originFor(const Bounds& bounds) {
    constexpr double nearEnough = 128;
    const Vec3 centre(Vec3f((bounds.min + bounds.max) / 2.0));
    const double size = glm::distance(bounds.min, bounds.max);
    return glm::length(centre) > std::max(nearEnough, 2 * size) ? centre : Vec3(0);
}

// Two sides of a face, from its first corner.
using Sides = std::array<Vec3, 2>;

// Returns the faces that are larger than average. They are few, but rays meet them most.
Vector<Sides> largerFaces(std::span<const Vec3f> vertices, Faces faces) {
    const auto sidesOf = [&](const RayTree::Face& face) {
        const Vec3 first(vertices[face[0]]);
        return Sides{Vec3(vertices[face[1]]) - first, Vec3(vertices[face[2]]) - first};
    };
    const auto sizeOf = [](const Sides& s) { return lengthSquared(s[0]) + lengthSquared(s[1]); };
    double total = 0;
    for (const RayTree::Face& face : faces) {
        total += sizeOf(sidesOf(face));
    }
    Vector<Sides> larger;
    for (const RayTree::Face& face : faces) {
        if (sizeOf(sidesOf(face)) * static_cast<double>(faces.size()) > total) {
            larger.push_back(sidesOf(face));
        }
    }
    return larger;
}

// The rotation about one axis that best aligns the faces with the other two. It uses the mean
// bearing of the normals, modulo a quarter turn.
Mat3 squaringTurn(std::span<const Sides> faces, int axis) {
    const int x = (axis + 1) % 3;
    const int y = (axis + 2) % 3;
    std::complex<double> sum;
    for (const Sides& sides : faces) {
        const Vec3 normal = glm::cross(sides[0], sides[1]);
        const std::complex<double> bearing(normal[x], normal[y]);
        const double area = std::sqrt(std::norm(bearing)) + 1e-30;
        const std::complex<double> doubled = bearing / area * (bearing / area);
        sum += doubled * doubled * area;
    }
    const double angle = std::arg(sum) / 4;
    Mat3 turn(1);
    turn[x][x] = turn[y][y] = std::cos(angle);
    turn[y][x] = std::sin(angle);
    turn[x][y] = -turn[y][x];
    return turn;
}

// The surface area of the faces' boxes after `turn`, which measures how often rays meet them.
double boxArea(std::span<const Sides> faces, const Mat3& turn) {
    double area = 0;
    for (const Sides& sides : faces) {
        const Vec3 a = turn * sides[0];
        const Vec3 b = turn * sides[1];
        const Vec3 size = glm::max(glm::max(a, b), 0.0) - glm::min(glm::min(a, b), 0.0);
        area += size.x * size.y + size.y * size.z + size.z * size.x;
    }
    return area;
}

} // namespace

TreeFrame TreeFrame::fitting(std::span<const Vec3f> vertices, Faces faces, const Bounds& bounds) {
    constexpr std::size_t fewFaces = 256;
    // The area must shrink to this share to justify a copy of the vertices.
    constexpr double worthACopy = 0.75;
    TreeFrame frame{bounds.empty() ? Vec3(0) : originFor(bounds)};
    if (faces.size() <= fewFaces) {
        return frame;
    }
    const Vector<Sides> larger = largerFaces(vertices, faces);
    double least = worthACopy * boxArea(larger, frame.turn);
    for (int axis = 0; axis < 3; ++axis) {
        const Mat3 turn = squaringTurn(larger, axis);
        if (const double area = boxArea(larger, turn); area < least) {
            least = area;
            frame.turn = turn;
        }
    }
    return frame;
}

} // namespace earshot::detail
