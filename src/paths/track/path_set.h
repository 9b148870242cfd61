#pragma once

#include "paths/track/path_weights.h"

namespace earshot::detail {

// Whether each bend of a rough way is on one of a path's edges, or else near the path and in
// plain sight of it. If so, the way will tighten into the path.
bool runsBeside(const Chain& way, const Chain& path, const CollisionContext& collision);

// A source's paths, and what became of the ways that its searches have offered.
class PathSet {
public:
    struct Attempt {
        std::uint32_t signature = 0;
        std::uint32_t path = 0; // the id of the path that it became, if any
        float excess = 0;       // its true length over the graph's; infinite if it was blocked
        float passed = 1;
        float age = 0;           // metres that the ends have moved since
        Vec3f pivot{0};          // the bend nearest the ear, from the listener's place at the time
        Vec3f departure{0};      // as in PathSummary
        bool asSeparate = false; // it was tried as a separate way
    };

    Vector<Path> paths;

    void clear();
    // Gives the path that now stands for it.
    const Path& add(Path path);
    const Path* findLive(std::uint32_t id) const;
    // A live path that goes the way of a guess, if any.
    const Path* follows(const Chain& guess, const Vec3f& arrival, bool strictly) const;

    // These look only at live paths.
    float shortestLength() const; // infinite with none
    bool hasDirect() const { return doorsInSight().has_value(); }
    std::optional<std::uint64_t> doorsInSight() const; // of the direct path, if there is one
    bool isOpenInSight() const;
    bool hasOpenPath() const; // that is not an estimate
    bool hasHeardPath() const;
    // Whether one goes near a point on an edge, or bends a little way along that edge.
    bool passesBy(const Vec3& point, const Vec3& along) const;
    bool hasEstimate() const { return std::ranges::any_of(paths, &Path::estimated); }
    void loseEstimates();

    // Before a search from nothing: moves all but a direct path to `earlier`.
    void setAside(Vector<Path>& earlier);
    // After a search from nothing: each path goes on as the earlier one that it most resembles,
    // and the rest of those fade out, unless they are to be kept or there are no new paths.
    // An estimate is never kept.
    void inherit(Vector<Path>& earlier, bool keepRest);
    // Two paths that have slid into one another become one.
    void mergeTwins();
    // Works out which paths are separate ways, which the next two go by.
    void measureSeparations(const PathContext& context, OpeningFinder& openings);
    // Sets each path's weight and share, and gives the index of the main one, if any is live.
    std::optional<std::size_t> weigh(const PathEnds& ends) {
        return detail::weigh(paths, separations_, ends);
    }
    // Drops the paths that are silent and will stay so.
    void prune(const PathEnds& ends, bool sourceMoves);
    // Whether a way that is not yet a path would be one of those.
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
