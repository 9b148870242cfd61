#pragma once

#include "paths/track/path_weights.h"

namespace earshot::detail {

// Whether each bend of a rough way is on one of a path's edges, or else near the path and in
// plain sight of it. If so, the way will tighten into the path.
bool runsBeside(const Chain& way, const Chain& path, const CollisionContext& collision);

// A link's paths, and what became of the ways that its searches have offered.
class PathSet {
public:
    struct Attempt {
        std::uint32_t signature = 0;
        std::uint32_t path = 0; // the id of the path that it became, if any
        float excess = 0;       // its true length over the graph's; infinite if it was blocked
        float passed = 1;
        float age = 0;  // metres that the ends have moved since
        Vec3f pivot{0}; // the bend nearest the ear, from the listener's place at the time
    };

    Vector<Path> paths;

    void clear();
    // Gives the id of the path that now stands for it.
    std::uint32_t add(const Chain& chain, const PathContext& frame, const PathEnds& ends);
    const Path* findLive(std::uint32_t id) const;
    // The id of a live path that goes the way of a guess, or 0.
    std::uint32_t follows(const Chain& guess, const Vec3f& arrival, bool strictly) const;
    bool hasDirect() const;

    // After a search from nothing: each path goes on as the earlier one that it most resembles,
    // and the rest of those fade out, unless they are to be kept or there are no new paths.
    void inherit(Vector<Path>& earlier, bool keepRest);
    // Two paths that have slid into one another become one.
    void mergeTwins();
    // Drops the paths that are silent and will stay so.
    void prune(double distance, bool sourceMoves);
    void dropFaded();

    const Attempt* attempt(std::uint32_t signature) const;
    void remember(const Attempt& attempt);
    void age(const Vec3& listenerStep, double metres);
    void forgetAttempts() { attempts_.clear(); }

private:
    void rename(std::uint32_t from, std::uint32_t to);

    Vector<Attempt> attempts_;
    std::uint32_t lastId_ = straightArrivalId;
};

} // namespace earshot::detail
