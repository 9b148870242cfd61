// Finds mirrors: the flat surfaces that fill most of a listener's view. Rays are cast in all
// directions, and their hits are grouped by plane. Only mirrors give echoes.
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
    // Moves the plane with its body, so that a vehicle's walls stay put for a listener aboard.
    void follow(const Level& level);

private:
    std::uint16_t id_;
    ObjectId body_;
    MirrorPlane inMesh_;
    MirrorPlane plane_;
    std::uint64_t version_ = 0; // the level version that `plane_` is for
};

// Whether a face counts as part of a mirror. The further away the listener is, the further the face
// may be from the plane, so that a rough cliff is one mirror from across the valley.
bool liesOn(const MirrorPlane& mirror, const MirrorPlane& face, const Vec3& listener);
// The metres by which such a face may be off the mirror's plane.
double reliefOf(const MirrorPlane& mirror, const Vec3& listener);

class MirrorSet {
public:
    static constexpr std::size_t most = 12;

    // Finds the mirrors again. While the listener moves, the current mirrors are favoured, so that
    // echoes do not come and go. At rest, the set depends only on the listener's position.
    void look(const SurfaceTracer& tracer, const Vec3& listener, bool moving);
    void follow(const Level& level);

    // The mirrors, largest first.
    std::span<const std::shared_ptr<Mirror>> all() const { return mirrors_; }
    // The largest mirror that a face lies on, or null. This keeps a face from echoing in two
    // mirrors.
    const Mirror* owning(const MirrorPlane& face, const Vec3& listener) const;

private:
    // The probe's hits on one plane.
    struct Facet {
        MirrorPlane plane;
        const Body* body;
        std::shared_ptr<Mirror> known;
        float weight = 0;  // the hits, each weighted by its specular reflectance
        float support = 0; // the total weight of the facets that lie on this one
    };

    void probe(const SurfaceTracer& tracer, const Vec3& listener);
    std::uint16_t unusedId();

    Vector<std::shared_ptr<Mirror>> mirrors_;
    Vector<Facet> facets_;
    std::uint16_t lastId_ = 0;
};

} // namespace earshot::detail
