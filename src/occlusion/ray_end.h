// Keeps the ends of the outer occlusion rays from poking through nearby surfaces. A few planes
// bound a convex pocket of air around the source or listener, and the ends are clamped to it.
#pragma once

#include "geometry/transmission.h"

namespace earshot::detail {

// Metres from the centre ray to each outer ray. The bundle is just narrow enough for a doorway.
inline constexpr double outerRadius = 0.35;

// One end of a bundle of rays, with its pocket of air. All of a listener's sources share its end.
class RayEnd {
public:
    // This is nearly free while the end stands still and nothing near it changes.
    void moveTo(const Level& level, const Vec3& place, const RayFilter& filter = {});
    // Call when the filter changes.
    void invalidate() { version_ = 0; }

    const Vec3& position() const { return position_; }
    // Returns false only if no face is within this many metres.
    bool mayBeWithin(double distance) const {
        return wallCount_ > 0 ? walls_[0].distance <= distance : distance > outerRadius;
    }
    // Whether an object that `filter` skips may be one of the pocket's walls.
    bool crampedDespite(const RayFilter& filter) const;
    // Returns position() + offset, moved into the pocket if necessary.
    Vec3 spread(const Vec3& offset, const Vec3& otherEnd) const;

private:
    struct Wall {
        Vec3f outwards;
        float distance; // 0 if the end lies on the surface
    };

    bool addWall(const Level& level, const RayFilter& filter);

    Vec3 position_{0};
    std::uint64_t version_ = 0; // the level version that the pocket was last checked in; 0: never
    std::uint64_t wallBits_ = 0;
    std::uint32_t wallLayers_ = 0;
    std::uint32_t wallCount_ = 0;
    double clearance_ = 0;       // metres that the end can move before it may need a wall
    double reach_ = outerRadius; // metres; reduced if walls_ is too small to exclude every face
    std::array<Wall, 6> walls_{};
};

} // namespace earshot::detail
