// The level at one moment. A Level is immutable, so any number of threads can search an old one
// while the game moves on. Segments go into each mesh's frame in doubles before Embree sees them,
// so precision does not depend on the distance from the origin.
#pragma once

#include <optional>

#include "geometry/body_set.h"

namespace earshot::detail {

// Which faces stop a path's ray.
struct Obstacles {
    std::uint32_t layers = ~0U;
    bool resting = true; // solid faces of bodies at rest
    bool moving = true;  // solid faces of moving bodies
    // Passable faces stop it too if their body's doorBit is set here.
    std::uint64_t doors = 0;
    std::span<const ObjectId> ignored;
};

inline std::uint64_t doorBit(ObjectId id) { return std::uint64_t{1} << (id & 63U); }

struct Hit {
    const Body* body = nullptr;
    std::uint32_t face = 0;
    double along = 0; // 0 at the segment's start, 1 at its end
};

// What the passable faces across a segment do to a path.
struct Passage {
    Bands energy = 1;        // the share that passes, openness and thickness included
    std::uint64_t doors = 0; // the doorBit of each body crossed
};

class Level {
public:
    // Rises with every change.
    std::uint64_t version() const { return version_; }
    // Rises with every change that paths can see.
    std::uint64_t obstaclesVersion() const { return obstaclesVersion_; }
    // Rises when solid faces at rest come, go or move: what the air is made from.
    std::uint64_t restingVersion() const { return restingVersion_; }
    // Where each body was and is that paths see and that differs from version() - 1.
    std::span<const Bounds> changes() const { return changes_; }
    // Roomy regions that hold all changes, now and for as long as dirtyVersion() stays the same.
    std::span<const Bounds> dirtyRegions() const { return dirtyRegions_; }
    std::uint64_t dirtyVersion() const { return dirtyVersion_; }

    void forEachBody(FunctionRef<void(const std::shared_ptr<const Body>&)> visit) const;
    void forBodiesNear(const Bounds& region, FunctionRef<void(const Body&)> visit) const;
    const Body* find(ObjectId id) const;
    bool hasPassableFaces() const { return passableBodies_ > 0; }
    bool hasMovingSolids() const { return recent_.holds(Group::moving); }

    // These test the whole segment, with no margin at its ends; faces stop it from either side.
    bool blocked(const Vec3& from, const Vec3& to, const Obstacles& obstacles) const;
    std::optional<Hit> firstHit(const Vec3& from, const Vec3& to, const Obstacles& obstacles) const;
    // Visits at least every obstacle within `radius` of a point, through the ray trees.
    void forFacesNear(const Vec3& point, double radius, const Obstacles& obstacles,
                      FunctionRef<void(const Body&, std::uint32_t)> visit) const;

    bool hasPassableNear(const Bounds& region) const;
    bool hasPassableNear(const Vec3& from, const Vec3& to, double margin) const;
    // Looks only at passable faces, so it is cheap where the segment meets none.
    Passage passage(const Vec3& from, const Vec3& to, std::uint32_t layers,
                    std::span<const ObjectId> ignored) const;

    // Visits at least every body that a segment touches, until `visit` returns true.
    bool anyBodyAlong(const Vec3& from, const Vec3& to, FunctionRef<bool(const Body&)> visit) const;
    // False only if nothing within `margin` of a segment has changed since an earlier version.
    bool changedNear(const Vec3& from, const Vec3& to, double margin, std::uint64_t since) const;

private:
    friend class LevelBuilder;

    // Where one body has changed in a run of versions that ends with `version`.
    struct Trace {
        Bounds bounds;
        ObjectId id = 0;
        std::uint64_t version = 0;
    };

    template <class Search, class Visit>
    bool anyBody(Group group, const Search& search, const Visit& visit) const;
    template <class Search, class Visit>
    bool anyObstacle(const Obstacles& obstacles, const Search& search, const Visit& visit) const;
    bool replaced(std::size_t index) const { return !replaced_.empty() && replaced_[index]; }

    // Most bodies are in a tier that many versions share. Those that changed since it was made are
    // marked as replaced, and are in a small tier that each version makes anew.
    std::shared_ptr<const BodySet> settled_ = makeShared<BodySet>();
    Vector<bool> replaced_;
    BodySet recent_;
    Vector<Bounds> changes_;
    Vector<Bounds> dirtyRegions_;
    Vector<Trace> traces_; // oldest first; they hold every change after version tracedSince_
    std::uint64_t tracedSince_ = 1;
    std::uint64_t version_ = 1;
    std::uint64_t obstaclesVersion_ = 1;
    std::uint64_t restingVersion_ = 1;
    std::uint64_t dirtyVersion_ = 1;
    std::size_t passableBodies_ = 0;
};

} // namespace earshot::detail
