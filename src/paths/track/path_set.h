// The set of one source's paths. The set also caches the outcome of each candidate that a search
// tried, so that later searches need not tighten the same candidate again.
#pragma once

#include "paths/track/path_weights.h"

namespace earshot::detail {

// Whether each bend of a rough chain is on one of a path's edges, or near the path with a line of
// sight to it. If so, the chain would tighten into that path.
bool runsBeside(const Chain& way, const Chain& path, const CollisionContext& collision);

class PathSet {
public:
    // The outcome of trying one candidate.
    struct Attempt {
        std::uint32_t signature = 0;
        std::uint32_t path = 0; // the id of the resulting path, if any
        float excess = 0; // metres of true length beyond the graph's; infinite if the try failed
        float passed = 1;
        float age = 0;           // metres that the ends have moved since the attempt
        Vec3f pivot{0};          // the bend nearest the hearing end, relative to the listener
        Vec3f departure{0};      // as in PathSummary
        bool asSeparate = false; // the candidate was tried as a separate path
    };

    Vector<Path> paths;

    void clear();
    // Adds a path and returns it. If the set already has an equal path, returns that instead.
    const Path& add(Path path);
    const Path* findLive(std::uint32_t id) const;
    // Returns a live path that passes the same edges as a guess, or null.
    const Path* follows(const Chain& guess, const Vec3f& arrival, bool strictly) const;

    // The queries from here to passesBy() consider only live paths.
    float shortestLength() const; // infinite with no path
    bool hasDirect() const { return doorsInSight().has_value(); }
    std::optional<std::uint64_t> doorsInSight() const; // the direct path's doors(), if there is one
    bool isOpenInSight() const;
    bool hasOpenPath() const; // estimates do not count
    bool hasHeardPath() const;
    // Whether any path passes near a point on an edge, or bends on that edge close to the point.
    bool passesBy(const Vec3& point, const Vec3& along) const;
    bool hasEstimate() const { return std::ranges::any_of(paths, &Path::estimated); }
    void loseEstimates();

    // Moves every path except a live direct path to `earlier`, before a search from scratch.
    void setAside(Vector<Path>& earlier);
    // After a search from scratch, each new path takes over the id and smoothed state of the most
    // similar earlier path. The other earlier paths fade out, unless `keepRest` is set or there are
    // no new paths. An estimate is never kept.
    void inherit(Vector<Path>& earlier, bool keepRest);
    // Merges paths that have slid into one another.
    void mergeTwins();
    // Measures which pairs of paths are separate, for use by weigh() and prune().
    void measureSeparations(const PathContext& context, OpeningFinder& openings);
    // Sets each path's weight and share, and returns the main path's index, if any path is live.
    std::optional<std::size_t> weigh(const PathEnds& ends) {
        return detail::weigh(paths, separations_, ends);
    }
    // Drops the paths that are silent and will stay so.
    void prune(const PathEnds& ends, bool sourceMoves);
    // Whether a candidate would be silent beside the existing paths, and stay so.
    bool dominates(const PathSummary& way, bool separate, const PathEnds& ends,
                   bool sourceMoves) const;
    void dropFaded();

    const Attempt* attempt(std::uint32_t signature) const;
    void remember(const Attempt& attempt);
    void age(const Vec3& listenerStep, double metres);
    void forgetAttempts() { attempts_.clear(); }

private:
    void rename(std::uint32_t from, std::uint32_t to);

    Separations separations_;
    Vector<Attempt> attempts_;
    std::uint32_t lastId_ = straightArrivalId;
};

} // namespace earshot::detail
