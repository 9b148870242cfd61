// Weighs the paths of one source against each other. Separate paths, which share no opening, add
// their energies. Paths through the same opening are rivals, and count once. The longer rival's
// weight falls as its extra length grows and as its direction nears the shorter path's, so the
// sound never jumps from one path to another.
#pragma once

#include "paths/search/shortest_path_tree.h"
#include "paths/track/path.h"

namespace earshot::detail {

// The properties by which paths are compared.
struct PathSummary {
    float length;
    Vec3f arrival;
    Vec3f departure; // 0 unless the source has a cone
    float passed;    // the share of energy that the doors and openings pass at 1 kHz

    static PathSummary of(const Path& path) {
        return {path.length(), path.arrival(), path.departure(), path.passedAtKilohertz()};
    }
    // Returns roughly the angle in radians between two paths, at the end where they differ more.
    float apartFrom(const PathSummary& other) const {
        const Vec3f a = arrival - other.arrival;
        const Vec3f d = departure - other.departure;
        return std::sqrt(std::max(glm::dot(a, a), glm::dot(d, d)));
    }
    bool sameAs(const PathSummary& other) const {
        return std::abs(length - other.length) < 0.003F && apartFrom(other) < 0.03F;
    }
};

// Stores the separationOf() each pair of paths for which it is above 0.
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

// Returns how many metres longer a rival may be, per unit of distance between the two directions.
// The margin is 0 with a line of sight, so rivals fade in as the line of sight is lost.
inline float lengthMarginOf(float detour) {
    return detour > 0 ? widestLengthMargin * std::sqrt(detour / (detour + 1)) : 0;
}

// Returns how many metres longer than `length` a separate path may be and still be heard.
float separateMarginOf(float length);

// Doors that pass this share of the energy, or more, are as good as open.
inline constexpr float nearlyOpen = 0.8F;

inline bool isAsOpen(const Path& path, float passed) {
    return path.live() && path.passed()[kilohertzBand] >= nearlyOpen * passed;
}

// Returns a path's rough energy at 1 kHz under the source's distance model. The result is never 0.
float loudnessOf(float length, float passed, const PathEnds& ends);

// Sets each path's weight and share, and returns the main path's index, if any path is live.
std::optional<std::size_t> weigh(std::span<Path> paths, const Separations& separations,
                                 const PathEnds& ends);

// Whether a live path silences the summarised path, and is likely to until the next search.
bool dominates(const Path& path, const PathSummary& summary, bool separate, const PathEnds& ends,
               bool sourceMoves);

} // namespace earshot::detail
