// A connected set of a mesh's faces, found by a flood fill across shared edges from one face. It
// tells whether their winding can be trusted, and needs no adjacency table for the whole mesh.
#pragma once

#include "geometry/body.h"

namespace earshot::detail {

class MeshPiece {
public:
    // This many faces are enough for a box, or for a slab with a few more corners.
    static constexpr std::size_t capacity = 48;

    // Gathers up to `most` faces, breadth first from `first`.
    MeshPiece(const Body& body, std::uint32_t first, std::size_t most = capacity);

    // Whether two neighbouring faces disagree about which side is the front.
    bool mixed() const { return mixed_; }
    // Whether the whole piece was found, and has no open edge.
    bool closed() const { return closed_; }
    bool has(const Body& body, std::uint32_t face) const;
    // The piece's extent along a unit vector, in metres.
    double extentAlong(const Vec3& direction) const;
    // Whether a closed piece contains the point, however its faces are wound.
    bool encloses(const Vec3& point) const;

private:
    std::span<const std::uint32_t> faces() const { return std::span(faces_).first(count_); }
    void crossEdge(std::uint32_t face, std::size_t edge, std::size_t most);

    const Body& body_;
    std::array<std::uint32_t, capacity> faces_{};
    std::size_t count_ = 1;
    bool mixed_ = false;
    bool closed_ = true;
};

} // namespace earshot::detail
