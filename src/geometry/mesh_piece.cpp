#include "geometry/mesh_piece.h"

#include <cassert>

namespace earshot::detail {

MeshPiece::MeshPiece(const Body& body, std::uint32_t first, std::size_t most) : body_(body) {
    assert(most >= 1 && most <= capacity);
    faces_[0] = first;
    for (std::size_t index = 0; index < count_; ++index) {
        for (std::size_t edge = 0; edge < 3; ++edge) {
            crossEdge(faces_[index], edge, most);
        }
    }
}

// Corners are matched by position, since many exports share no vertex.
void MeshPiece::crossEdge(std::uint32_t face, std::size_t edge, std::size_t most) {
    const Mesh& mesh = *body_.mesh;
    const auto corner = [&](std::uint32_t of, std::size_t index) {
        return mesh.treeVertices()[mesh.faces()[of][index % 3]];
    };
    const Vec3f from = corner(face, edge);
    const Vec3f to = corner(face, edge + 1);
    if (from == to) {
        return;
    }
    // Neighbours with the same winding run along their shared edge in opposite directions.
    bool agrees = false;
    bool disagrees = false;
    const auto consider = [&](std::uint32_t other) {
        for (std::size_t side = 0; side < 3 && other != face; ++side) {
            const bool opposite = corner(other, side) == to && corner(other, side + 1) == from;
            if (!opposite && (corner(other, side) != from || corner(other, side + 1) != to)) {
                continue;
            }
            (opposite ? agrees : disagrees) = true;
            if (has(body_, other)) {
                continue;
            }
            if (count_ < most) {
                faces_[count_++] = other;
            } else {
                closed_ = false;
            }
        }
    };
    mesh.tree().forFacesNear((Vec3(from) + Vec3(to)) / 2.0, body_.tolerance * body_.stretch,
                             consider);
    mixed_ = mixed_ || (disagrees && !agrees);
    closed_ = closed_ && (agrees || disagrees);
}

bool MeshPiece::has(const Body& body, std::uint32_t face) const {
    return &body == &body_ && std::ranges::count(faces(), face) > 0;
}

double MeshPiece::extentAlong(const Vec3& direction) const {
    double least = infinity;
    double most = -infinity;
    for (const std::uint32_t face : faces()) {
        for (const Vec3& corner : body_.triangle(face)) {
            least = std::min(least, glm::dot(corner, direction));
            most = std::max(most, glm::dot(corner, direction));
        }
    }
    return most - least;
}

// A ray from inside passes an odd number of faces.
bool MeshPiece::encloses(const Vec3& point) const {
    const Vec3 ray(0.5377, 0.7193, 0.4399); // skewed, so that it runs along no edge
    bool inside = false;
    for (const std::uint32_t face : faces()) {
        const Triangle corners = body_.triangle(face);
        const Vec3 a = corners[0] - point;
        const Vec3 b = corners[1] - point;
        const Vec3 c = corners[2] - point;
        const double volume = glm::dot(a, glm::cross(b, c));
        const auto within = [&](const Vec3& from, const Vec3& to) {
            return glm::dot(ray, glm::cross(from, to)) * volume > 0;
        };
        inside = inside != (within(a, b) && within(b, c) && within(c, a));
    }
    return inside;
}

} // namespace earshot::detail
