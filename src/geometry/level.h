// The level at one moment. A Level is immutable, so any number of threads can search an old one
// while the game moves on. Segments go into each mesh's frame in doubles before Embree sees them,
// so precision does not depend on the distance from the origin.
#pragma once

#include <optional>

#include "acoustics/material.h"
#include "geometry/mesh.h"

namespace earshot::detail {

using ObjectId = std::uint64_t;

// Its front is the side that (b - a) x (c - a) points to, mirrored objects included.
using Triangle = std::array<Vec3, 3>;

// What a face is to a route.
enum class Role : std::uint8_t {
    none,    // no obstacle, a door at openness 1, or on an object for rays only
    solid,   // routes go round it
    passable // a door, or a passable material: routes may go through it
};

// An enabled object. A change to the object makes a new Body.
struct Body {
    ObjectId id = 0;
    std::shared_ptr<const Mesh> mesh;
    Mat3 linear{1};
    Vec3 position{0};
    Bounds bounds;
    Vector<Material> materials; // by slot, with the object's own material and obstruction applied
    Vector<Role> roles;         // by slot
    std::uint32_t layerBit = 1;
    float openness = 0;
    bool door = false;
    // It moved lately, so it is left out of the air and met only by rays and searches. An object
    // that is added, enabled or moved just once is not moving; one that moves again within
    // half a second is, until it has rested for a quarter of a second.
    bool moving = false;

    Role role(std::uint32_t face) const { return roles[mesh->slot(face)]; }
    Triangle triangle(std::uint32_t face) const; // in the world
    // Visits at least every face that touches a region of the world.
    void forFacesNear(const Bounds& region, FunctionRef<void(std::uint32_t)> visit) const;
};

// Which faces stop a route's ray.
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

// What the passable faces across a segment do to a route.
struct Passage {
    Bands energy = 1;        // the share that passes, openness and thickness included
    std::uint64_t doors = 0; // the doorBit of each body crossed
};

class Level {
public:
    // Rises with every change.
    std::uint64_t version() const;
    // Rises when solid faces at rest come, go or move: what the air is made from.
    std::uint64_t restingVersion() const;
    // The old and new bounds of each body that routes see and that differs from version() - 1.
    std::span<const Bounds> changes() const;

    void forEachBody(FunctionRef<void(const std::shared_ptr<const Body>&)> visit) const;
    void forBodiesNear(const Bounds& region, FunctionRef<void(const Body&)> visit) const;
    const Body* find(ObjectId id) const;
    bool hasPassableFaces() const;
    bool hasMovingSolids() const;

    // These test the whole segment, with no margin at its ends; faces stop it from either side.
    bool blocked(const Vec3& from, const Vec3& to, const Obstacles& obstacles) const;
    std::optional<Hit> firstHit(const Vec3& from, const Vec3& to, const Obstacles& obstacles) const;
    // Visits at least every obstacle within `radius` of a point, through the ray trees.
    void forFacesNear(const Vec3& point, double radius, const Obstacles& obstacles,
                      FunctionRef<void(const Body&, std::uint32_t)> visit) const;

    // Looks only at passable faces, so it is cheap where the segment meets none.
    Passage passage(const Vec3& from, const Vec3& to, std::uint32_t layers,
                    std::span<const ObjectId> ignored) const;
};

} // namespace earshot::detail
