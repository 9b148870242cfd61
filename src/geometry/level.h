// An immutable snapshot of the level's geometry, and the ray casts against it. Any number of
// threads can search an old Level while the game moves on. Segments go into each mesh's frame in
// doubles before they become floats, so precision does not depend on the distance from the origin.
#pragma once

#include <optional>

#include "geometry/body_set.h"
#include "geometry/change_log.h"

namespace earshot::detail {

// Which faces stop a path's ray.
struct Obstacles {
    std::uint32_t layers = ~0U;
    bool resting = true; // solid faces of bodies at rest
    bool moving = true;  // solid faces of moving bodies that are not slim
    bool slim = true;    // solid faces of moving bodies that are slim
    bool doors = false;  // passable faces, except on the bodies in `passed`
    std::span<const ObjectId> passed{};
    std::span<const ObjectId> ignored{};

    // The faces that the level's maps are made from.
    static Obstacles mapped(std::uint32_t layers) {
        return {.layers = layers, .moving = false, .slim = false};
    }
    // The faces that a search must go round.
    static Obstacles searched(std::uint32_t layers) { return {.layers = layers, .slim = false}; }
};

struct Hit {
    const Body* body = nullptr;
    std::uint32_t face = 0;
    double along = 0; // 0 at the segment's start, 1 at its end
};

// Where a segment crosses a door or a passable sheet.
struct DoorCrossing {
    ObjectId body = 0;
    Vec3 point{0};
    Bands energy = 1; // the share that passes, openness and thickness included
};

class Level {
public:
    // The version rises with every change.
    std::uint64_t version() const { return version_; }
    // This version rises only when solid faces at rest, which the maps are made from, appear, go or
    // move.
    std::uint64_t restingVersion() const { return restingVersion_; }
    // Says where the latest versions differ.
    const ChangeLog& changes() const { return changes_; }

    void forEachBody(FunctionRef<void(const std::shared_ptr<const Body>&)> visit) const;
    void forBodiesNear(const Bounds& region, FunctionRef<void(const Body&)> visit) const;
    const Body* find(ObjectId id) const;
    bool hasPassableFaces() const { return passableBodies_ > 0; }
    bool hasMovingSolids() const { return recent_.holds(Group::moving); } // slim ones excluded
    bool hasSlimMovers() const { return recent_.holds(Group::slim); }
    // Visits at least every body with obstacles in a region, until `visit` returns true. The role
    // says which of the body's faces are the obstacles.
    bool anyObstacleNear(const Bounds& region, const Obstacles& obstacles,
                         FunctionRef<bool(const Body&, Role)> visit) const;

    // These two test the whole segment, with no margin at its ends. A face blocks from either side.
    bool blocked(const Vec3& from, const Vec3& to, const Obstacles& obstacles) const;
    std::optional<Hit> firstHit(const Vec3& from, const Vec3& to, const Obstacles& obstacles) const;
    // Visits at least every obstacle within `radius` of a point, through the ray trees.
    void forFacesNear(const Vec3& point, double radius, const Obstacles& obstacles,
                      FunctionRef<void(const Body&, std::uint32_t)> visit) const;

    bool hasPassableNear(const Bounds& region) const;
    // These two test only passable faces, so they are cheap where the segment meets none.
    void forDoorCrossings(const Vec3& from, const Vec3& to, std::uint32_t layers,
                          std::span<const ObjectId> ignored,
                          FunctionRef<void(const DoorCrossing&)> visit) const;
    Bands energyThroughDoors(const Vec3& from, const Vec3& to, std::uint32_t layers) const;

    // Visits at least every body that a segment touches, until `visit` returns true.
    bool anyBodyAlong(const Vec3& from, const Vec3& to, FunctionRef<bool(const Body&)> visit) const;

private:
    friend class LevelBuilder;

    template <class Search, class Visit>
    bool anyBody(Group group, const Search& search, const Visit& visit) const;
    template <class Search, class Visit>
    bool anyObstacle(const Obstacles& obstacles, const Search& search, const Visit& visit) const;
    bool replaced(std::size_t index) const { return !replaced_.empty() && replaced_[index]; }

    // Most bodies are in `settled_`, which many versions share. A body that has changed since that
    // set was made is marked in `replaced_`, and its new state is in `recent_`, a small set that
    // each version rebuilds.
    std::shared_ptr<const BodySet> settled_ = makeShared<BodySet>();
    Vector<bool> replaced_;
    BodySet recent_;
    ChangeLog changes_;
    std::uint64_t version_ = 1;
    std::uint64_t restingVersion_ = 1;
    std::size_t passableBodies_ = 0;
};

} // namespace earshot::detail
