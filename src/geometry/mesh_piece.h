// Some faces of a mesh that share edges, found by spreading from one of them. It tells whether
// their winding can be trusted, and needs no table of how the whole mesh joins.
#pragma once

#include "geometry/body.h"

namespace earshot::detail {

class MeshPiece {
public:
    // Enough for a box, or a slab with a few corners.
    static constexpr std::size_t capacity = 48;

    // Takes up to `most` faces, nearest the first.
    MeshPiece(const Body& body, std::uint32_t first, std::size_t most = capacity);

    // Two neighbours disagree about which side is the front.
    bool mixed() const { return mixed_; }
    // All of it was found, and it has no open edge.
    bool closed() const { return closed_; }
    bool has(const Body& body, std::uint32_t face) const;
    // Metres from its nearest corner to its farthest, along a unit vector.
    double extentAlong(const Vec3& direction) const;
    // For a closed piece, however it is wound.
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
