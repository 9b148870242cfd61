// Finds the edges that meet at a corner, so that a bend stopped there can move onto another edge.
#pragma once

#include "base/memo.h"
#include "paths/shorten/bend.h"

namespace earshot::detail {

// The directions of the other edges that meet a bend's edge at the bend.
struct Corner {
    std::array<Vec3f, 9> lines{}; // unit vectors, no two alike or opposite
    std::uint32_t count = 0;
    std::uint32_t sharp = 0; // a bit for each line that is a real edge, not a seam in a flat face

    std::span<const Vec3f> all() const { return {lines.data(), count}; }
};

// Many paths bend in the same few corners, so the corners are cached. The cache changes no result.
class CornerFinder {
public:
    Corner at(const Level& level, const Obstacles& obstacles, const Bend& bend);

private:
    Memo<Corner, 2048> resting_;
};

} // namespace earshot::detail
