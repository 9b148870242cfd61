// How the paths of one sound share it. Separate ways add their energies. Paths through one opening
// count once: the longer counts for less the more it is longer, and the nearer its direction is to
// the shorter one's, so no path takes over with a jump.
#pragma once

#include "paths/search/shortest_path_tree.h"
#include "paths/track/path.h"

namespace earshot::detail {

// A path as its rivals see it.
struct PathSummary {
    float length;
    Vec3f arrival;
    Vec3f departure; // 0 unless the source has a cone
    float passed;    // by its doors and openings, at 1 kHz

    static PathSummary of(const Path& path) {
        return {path.length(), path.arrival(), path.departure(), path.passedAtKilohertz()};
    }
    // About the radians between their directions, at the end where they differ more.
    float apartFrom(const PathSummary& other) const {
        const Vec3f a = arrival - other.arrival;
        const Vec3f d = departure - other.departure;
        return std::sqrt(std::max(glm::dot(a, a), glm::dot(d, d)));
    }
    bool sameAs(const PathSummary& other) const {
        return std::abs(length - other.length) < 0.003F && apartFrom(other) < 0.03F;
    }
};

// The pairs of paths that are separate ways, and how far each is: see separationOf().
class Separations {
public:
    void clear() { pairs_.clear(); }
    void add(const Path& a, const Path& b, float separation) {
        pairs_.push_back({std::min(a.id, b.id), std::max(a.id, b.id), separation});
    }
    float between(const Path& a, const Path& b) const;

private:
    struct Entry {
        std::uint32_t first, second; // ids
        float separation;
    };
    Vector<Entry> pairs_;
};

// How much longer than a path its rival may be, for each unit between their directions. It is 0
// in line of sight, so that rivals grow from nothing as sight is lost.
inline float lengthMarginOf(float detour) {
    return detour > 0 ? widestLengthMargin * std::sqrt(detour / (detour + 1)) : 0;
}

// Metres by which a separate way may be longer than a path of this length, and still be heard.
float separateMarginOf(float length);

// Doors that pass this share of the energy, or more, are as good as open.
inline constexpr float nearlyOpen = 0.8F;

inline bool isAsOpen(const Path& path, float passed) {
    return path.live() && path.passed()[kilohertzBand] >= nearlyOpen * passed;
}

// Roughly a path's energy at 1 kHz, by the source's own distance model. Never 0.
float loudnessOf(float length, float passed, const PathEnds& ends);

// Sets each path's weight and share, and gives the index of the main one, or none if none is live.
std::optional<std::size_t> weigh(std::span<Path> paths, const Separations& separations,
                                 const PathEnds& ends);

// Whether a live path leaves the summary nothing now, nor is likely to before the next search.
bool dominates(const Path& path, const PathSummary& summary, bool separate, const PathEnds& ends,
               bool sourceMoves);

} // namespace earshot::detail
