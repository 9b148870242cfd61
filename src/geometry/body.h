// A body is an immutable copy of one object in the level: its mesh, transform and materials, with
// the values that ray casts derive from them. A slot is an index into its materials.
#pragma once

#include "acoustics/material.h"
#include "geometry/bounds_tree.h"
#include "geometry/mesh.h"

namespace earshot::detail {

using ObjectId = std::uint64_t;

// A triangle's front is the side that (b - a) x (c - a) points to, even on a mirrored object.
using Triangle = std::array<Vec3, 3>;

// How a face affects paths.
enum class Role : std::uint8_t {
    none,    // no obstruction, a fully open door, or a face of a rays-only object
    solid,   // paths go round it
    passable // a door, or a passable material: paths may go through it
};

// A segment in the frame of a body's ray tree. The ray starts near the body, so that floats are
// precise enough.
struct BodyRay {
    TreeRay ray;
    double skipped; // the share of the segment that comes before the ray

    double along(float t) const { return skipped + (1 - skipped) * t; }
};

// A gain below this, which is 100 dB down, counts as silence.
inline constexpr float inaudibleGain = 0.999e-5F;

// A product of energies below this is set to 0, so that it never becomes denormal.
inline constexpr float leastEnergy = 1e-24F;

inline Bands withoutInaudible(const Bands& gains, float least = inaudibleGain) {
    return eachBand(gains, gains, [least](float gain, float) { return gain < least ? 0.F : gain; });
}

Bands sheetGains(const Material& material);

// The gains through `depth` metres of a solid, by the mass law, given the gains `sheet` at
// `thickness`. If either length is 0, the result is `sheet`.
inline Bands gainsAtDepth(const Bands& sheet, float thickness, float depth) {
    return thickness > 0 && depth > 0 ? min(sheet * std::min(thickness / depth, 1e12F), 1) : sheet;
}

// An upper bound on the sound that is left after some crossings, however thin their solids are. It
// lets a ray stop early. Passable faces do not count.
struct Remainder {
    float gain = 1; // in the loudest band
    float value = 0;

    void add(const Remainder& other) {
        gain *= other.gain;
        value += other.value;
    }
    bool silent() const { return gain < inaudibleGain && value >= 1; }
};

// The values derived from an object's materials, by slot. Successive bodies of an object share them
// for as long as the object only moves.
struct Surfaces {
    Vector<Material> materials;
    Vector<Role> roles;
    Vector<Bands> gains;
    Vector<Remainder> remainders;
};

// The size of a face in metres, low for a sliver. For half of a square, it is the square's side.
double breadthOf(const Triangle& face);

// An enabled object. A change to the object makes a new Body.
struct Body {
    ObjectId id = 0;
    std::shared_ptr<const Mesh> mesh;
    Mat3 linear{1};
    Vec3 position{0};
    Bounds bounds;
    std::span<const Material>
        materials;               // by slot, with the object's own material and obstruction applied
    std::span<const Role> roles; // by slot
    std::uint32_t layerBit = 1;
    float openness = 0;
    bool door = false;
    // The body moved recently, so the level's maps leave it out. An object that is added, enabled
    // or moved just once does not count as moving. One that soon moves again does, until it has
    // rested.
    bool moving = false;
    // The body is too narrow to close an opening, like a person or a post. While it moves, searches
    // ignore it, and paths bend round it where they meet it.
    bool slim = false;

    Role role(std::uint32_t face) const { return roles[mesh->slot(face)]; }
    Triangle triangle(std::uint32_t face) const; // in world coordinates
    bool isBroad(std::uint32_t face, double side) const {
        return breadthOf(triangle(face)) >= side;
    }
    // Visits at least every face that touches a region of the world, until `visit` returns true.
    bool anyFaceNear(const Bounds& region, FunctionRef<bool(std::uint32_t)> visit) const;
    template <class Visit> void forFacesNear(const Bounds& region, const Visit& visit) const {
        anyFaceNear(region, [&](std::uint32_t face) {
            visit(face);
            return false;
        });
    }
    Vec3 toMesh(const Vec3& point) const { return inverse * (point - position); }
    Vec3 fromMesh(const Vec3& point) const { return position + linear * point; }
    bool liesAs(const Body& other) const {
        return linear == other.linear && position == other.position;
    }

    bool raysOnly = false;
    std::uint64_t version = 0;    // the level version that this body was made for
    double movedAt = -infinity;   // seconds, by LevelBuilder's clock
    double changedAt = -infinity; // likewise; being added is not a change

    // Computes the members below, and reuses what it can from the object's previous body.
    void derive(const Vector<Material>& bySlot, const Body* before);

    std::shared_ptr<const Surfaces> surfaces; // holds what the spans point to
    std::span<const Bands> gains; // by slot: the gains through one sheet, ignoring openness
    std::span<const Remainder> remainders; // by slot
    std::uint8_t roleSet{};                // a bit for each role that some face has
    Mat3 inverse{1};
    Mat3 intoTree{1};
    Vec3 treeOrigin{0};
    bool upright = true; // `linear` and `intoTree` are the identity
    bool mirrored = false;
    double stretch = 1;   // the largest factor by which `inverse` lengthens a vector
    double tolerance = 0; // metres within which the mesh's rounding may merge two points
    std::shared_ptr<const MeshPart> passablePart; // if only some faces are passable
    Bounds passableBounds;

    static unsigned bit(Role of) { return 1U << static_cast<unsigned>(of); }
    bool has(Role wanted) const { return (roleSet & bit(wanted)) != 0; }
    bool hasOnly(Role wanted) const { return roleSet == bit(wanted); }
    const Material& material(std::uint32_t face) const { return materials[mesh->slot(face)]; }
    // The smallest tree that holds every face of a role.
    const RayTree& tree(Role wanted) const {
        return wanted == Role::passable && passablePart ? passablePart->tree() : mesh->tree();
    }

    Vec3 toTree(const Vec3& point) const {
        return upright ? point - treeOrigin : intoTree * (point - treeOrigin);
    }
    // False if the segment misses the body's bounds, has no length, or is not finite.
    bool toTree(const Vec3& from, const Vec3& to, BodyRay& out) const {
        out.skipped = shareBefore(bounds, from, to);
        const Vec3 start = toTree(from + (to - from) * out.skipped);
        const Vec3 span = toTree(to) - start;
        out.ray = {Vec3f(start), Vec3f(span), 0, 1};
        const double squared = lengthSquared(span);
        return out.skipped < 1 && squared > 1e-24 && squared + lengthSquared(start) < 1e34;
    }
};

inline bool isAmong(ObjectId id, std::span<const ObjectId> ids) {
    return std::find(ids.begin(), ids.end(), id) != ids.end();
}

} // namespace earshot::detail
