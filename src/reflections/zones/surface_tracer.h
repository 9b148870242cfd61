// Casts rays against the surfaces that reflect sound, in the coordinates of a map of zones.
#pragma once

#include "geometry/level.h"

namespace earshot::detail {

// Where a map lies in the world. The frame moves with the vehicle that its listener is aboard.
struct MapFrame {
    Mat3 turn{1};
    Vec3 shift{0};
    // Turns the fixed pattern of a probe's rays into the map's axes.
    Mat3 rayTurn{1};

    bool operator==(const MapFrame&) const = default;
    Vec3 toWorld(const Vec3& point) const { return turn * point + shift; }
    Vec3 toMap(const Vec3& point) const { return (point - shift) * turn; }
    Bounds toWorld(const Bounds& bounds) const;
};

struct SurfaceHit {
    const Body* body;
    std::uint16_t slot;
    float cosine; // between the ray and the face's front: below 0 where the ray meets the front
    Vec3f front;
    double distance;

    bool entering() const { return cosine < 0; }
    // The normal on the side that the ray came from.
    Vec3f facingBack() const { return entering() ? front : -front; }
    // Metres to back off along the ray, to be just clear of the face. A step along the normal
    // could pass another surface.
    double standOff() const;
    const Material& material() const { return body->materials[slot]; }
    // The share of energy that the face reflects.
    Bands reflectance() const;
};

class SurfaceTracer {
public:
    // Metres. A ray that hits nothing within this distance is lost to the sky.
    static constexpr double skyDistance = 250;

    SurfaceTracer(const Level& level, std::uint32_t layers, const MapFrame& frame)
        : level_(&level), obstacles_{.layers = layers, .slim = false, .doors = true},
          frame_(frame) {}
    SurfaceTracer ignoring(std::span<const ObjectId> ids) const;

    const Level& level() const { return *level_; }
    const MapFrame& frame() const { return frame_; }
    const Obstacles& obstacles() const { return obstacles_; }
    // People and other slim bodies do not reflect while they move, because they would keep tiles
    // rebuilding.
    bool reflects(const Body& body) const;

    bool sees(const Vec3& from, const Vec3& to) const {
        return !level_->blocked(frame_.toWorld(from), frame_.toWorld(to), obstacles_);
    }
    // Directions are unit vectors.
    std::optional<SurfaceHit> firstHit(const Vec3& from, const Vec3& direction) const;
    // Lists the hits in order along the ray. Of faces at one place, back faces come first.
    void allHits(const Vec3& from, const Vec3& direction, double length,
                 Vector<SurfaceHit>& hits) const;

    // Metres. Faces nearer to each other than this, along a ray, are at one place.
    static constexpr double coincident = 0.002;

private:
    const Level* level_;
    Obstacles obstacles_;
    MapFrame frame_;
};

} // namespace earshot::detail
