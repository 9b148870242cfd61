// How the paths of one sound share it. A longer path counts for less the more it is longer, and
// the nearer its direction is to the shorter one's, so no path takes over with a jump.
#pragma once

#include "paths/search/shortest_path_tree.h"
#include "paths/track/path.h"

namespace earshot::detail {

// A path as its rivals see it.
struct PathSummary {
    float length;
    Vec3f arrival;
    float passed; // by its doors, at 1 kHz

    static PathSummary of(const Path& path) {
        return {path.length(), path.arrival(), path.passed()[kilohertzBand]};
    }
    bool sameAs(const PathSummary& other) const {
        return std::abs(length - other.length) < 0.003F &&
               glm::distance(arrival, other.arrival) < 0.03F;
    }
};

// How much longer than a path its rival may be, for each unit between their directions. It is 0
// in line of sight, so that rivals grow from nothing as sight is lost.
inline float lengthMarginOf(float detour) {
    return detour > 0 ? widestLengthMargin * std::sqrt(detour / (detour + 1)) : 0;
}

// Doors that pass this share of the energy, or more, are as good as open.
inline constexpr float nearlyOpen = 0.8F;

inline bool isAsOpen(const Path& path, float passed) {
    return path.live() && path.passed()[kilohertzBand] >= nearlyOpen * passed;
}

// Roughly a path's energy at 1 kHz, by the source's own distance model. Never 0.
float loudnessOf(float length, float passed, const PathEnds& ends);

// Sets each path's weight, and gives the index of the main one, or none if none is live.
std::optional<std::size_t> weigh(std::span<Path> paths, const PathEnds& ends);

// Whether some path leaves the summary nothing now, nor is likely to before the next search.
bool dominated(const PathSummary& summary, std::span<const Path> paths, const PathEnds& ends,
               bool sourceMoves);

} // namespace earshot::detail
