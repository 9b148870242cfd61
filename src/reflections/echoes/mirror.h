// The flat surfaces that fill most of a listener's view. Echoes are looked for in these alone.
#pragma once

#include "reflections/zones/surface_tracer.h"

namespace earshot::detail {

struct MirrorPlane {
    Vec3 point{0};
    Vec3 normal{0, 1, 0}; // towards the listener

    double height(const Vec3& place) const { return glm::dot(place - point, normal); }
    Vec3 image(const Vec3& place) const { return place - normal * (2 * height(place)); }
    Vec3 turned(const Vec3& direction) const { return glm::reflect(direction, normal); }
};

// The plane of one triangle, which stands for all faces that lie near it.
class Mirror {
public:
    Mirror(std::uint16_t id, const Body& body, const MirrorPlane& plane);

    std::uint16_t id() const { return id_; } // never 0
    const MirrorPlane& plane() const { return plane_; }
    // Goes along with its body, so that the walls of a vehicle stay put for those aboard.
    void follow(const Level& level);

private:
    std::uint16_t id_;
    ObjectId body_;
    MirrorPlane inMesh_;
    MirrorPlane plane_;
    std::uint64_t version_ = 0; // of the level that `plane_` is for
};

// Whether a face counts as part of a mirror. The further the listener is, the more relief is
// allowed, so that a rough cliff is one mirror from across the valley.
bool liesOn(const MirrorPlane& mirror, const MirrorPlane& face, const Vec3& listener);
// Metres that such a face may be from the plane.
double reliefOf(const MirrorPlane& mirror, const Vec3& listener);

class MirrorSet {
public:
    static constexpr std::size_t most = 12;

    // While the listener moves, the mirrors that it has are favoured, so that echoes do not come
    // and go. At rest the set depends on the place alone.
    void look(const SurfaceTracer& tracer, const Vec3& listener, bool moving);
    void follow(const Level& level);

    // Largest first.
    std::span<const std::shared_ptr<Mirror>> all() const { return mirrors_; }
    // The largest that a face lies on, or null. No face is heard through two mirrors.
    const Mirror* owning(const MirrorPlane& face, const Vec3& listener) const;

private:
    // The probe's hits on one plane.
    struct Facet {
        MirrorPlane plane;
        const Body* body;
        std::shared_ptr<Mirror> known;
        float weight = 0;  // hits, each times the share that it reflects as a mirror does
        float support = 0; // with that of the facets that lie on it
    };

    void probe(const SurfaceTracer& tracer, const Vec3& listener);
    std::uint16_t unusedId();

    Vector<std::shared_ptr<Mirror>> mirrors_;
    Vector<Facet> facets_;
    std::uint16_t lastId_ = 0;
};

} // namespace earshot::detail
