#pragma once

#include "acoustics/material.h"
#include "geometry/bounds_tree.h"
#include "geometry/mesh.h"

namespace earshot::detail {

using ObjectId = std::uint64_t;

// Its front is the side that (b - a) x (c - a) points to, mirrored objects included.
using Triangle = std::array<Vec3, 3>;

// What a face is to a path.
enum class Role : std::uint8_t {
    none,    // no obstacle, a door at openness 1, or on an object for rays only
    solid,   // paths go round it
    passable // a door, or a passable material: paths may go through it
};

// A segment in the frame of a body's tree. It starts near the body, where floats are fine enough.
struct BodyRay {
    TreeRay ray;
    double skipped; // the share of the segment that comes before the ray

    double along(float t) const { return skipped + (1 - skipped) * t; }
};

// Below this, 100 dB down, a gain is silence.
inline constexpr float inaudibleGain = 0.999e-5F;

// Below this, a product of energies is 0, before it can become denormal.
inline constexpr float leastEnergy = 1e-24F;

inline Bands withoutInaudible(const Bands& gains, float least = inaudibleGain) {
    return eachBand(gains, gains, [least](float gain, float) { return gain < least ? 0.F : gain; });
}

Bands sheetGains(const Material& material);

// Through a solid, by the mass law. A thickness or a depth of 0 leaves the sheet's gains.
inline Bands gainsAtDepth(const Bands& sheet, float thickness, float depth) {
    return thickness > 0 && depth > 0 ? min(sheet * std::min(thickness / depth, 1e12F), 1) : sheet;
}

// The most that can be left of a sound after some crossings, however thin their solids. Passable
// faces are left out.
struct Remainder {
    float gain = 1; // of the loudest band
    float value = 0;

    void add(const Remainder& other) {
        gain *= other.gain;
        value += other.value;
    }
    bool silent() const { return gain < inaudibleGain && value >= 1; }
};

// What an object's materials give, by slot. Its bodies share this for as long as it only moves.
struct Surfaces {
    Vector<Material> materials;
    Vector<Role> roles;
    Vector<Bands> gains;
    Vector<Remainder> remainders;
};

// Metres: the side of the largest square that a face is as large as half of.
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
    // It moved lately, so it is left out of the level's maps. An object that is added, enabled or
    // moved just once is not moving; one that soon moves again is, until it has rested.
    bool moving = false;
    // Too narrow to close an opening, as a person or a post is. While it moves, searches leave it
    // out, and paths wrap it where they meet it.
    bool slim = false;

    Role role(std::uint32_t face) const { return roles[mesh->slot(face)]; }
    Triangle triangle(std::uint32_t face) const; // in the world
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
    std::uint64_t version = 0;    // of the level that it was made for
    double movedAt = -infinity;   // these two by the builder's clock
    double changedAt = -infinity; // being added does not count

    // The rest is worked out by derive(), which borrows what it can from the body's last state.
    void derive(const Vector<Material>& bySlot, const Body* before);

    std::shared_ptr<const Surfaces> surfaces; // holds what the spans point to
    std::span<const Bands> gains;             // by slot: through one sheet, shut
    std::span<const Remainder> remainders;    // by slot
    std::uint8_t roleSet{};                   // a bit for each role that some face has
    Mat3 inverse{1};
    Mat3 intoTree{1};
    Vec3 treeOrigin{0};
    bool upright = true; // `linear` and `intoTree` are the identity
    bool mirrored = false;
    double stretch = 1;   // the most that `inverse` lengthens anything
    double tolerance = 0; // points nearer than this may be one, given the mesh's rounding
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
