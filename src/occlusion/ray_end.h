#pragma once

#include "geometry/transmission.h"

namespace earshot::detail {

// How far the outer rays run from the centre ray: just narrow enough to clear a doorway together.
inline constexpr double outerRadius = 0.35;

// One end of some rays, and a convex pocket of air round it, within which outer rays may end.
// A listener keeps one, which its sources share.
class RayEnd {
public:
    // Costs next to nothing while it stands still and nothing near it changes.
    void moveTo(const Level& level, const Vec3& place, const RayFilter& filter = {});
    // Call when the filter changes.
    void invalidate() { version_ = 0; }

    const Vec3& position() const { return position_; }
    // False only if no face is within this many metres.
    bool mayBeWithin(double distance) const {
        return wallCount_ > 0 ? walls_[0].distance <= distance : distance > outerRadius;
    }
    // Whether the pocket may be cramped by something that a filter skips.
    bool crampedDespite(const RayFilter& filter) const;
    // The point near position() + offset that is in the pocket.
    Vec3 spread(const Vec3& offset, const Vec3& otherEnd) const;

private:
    struct Wall {
        Vec3f outwards;
        float distance; // 0 if the end lies on the surface
    };

    bool addWall(const Level& level, const RayFilter& filter);

    Vec3 position_{0};
    std::uint64_t version_ = 0; // of the level that it was last checked in; 0: never
    std::uint64_t wallBits_ = 0;
    std::uint32_t wallLayers_ = 0;
    std::uint32_t wallCount_ = 0;
    double clearance_ = 0;       // how far it can go before it may have a wall
    double reach_ = outerRadius; // less where the walls are too few to shut everything out
    std::array<Wall, 6> walls_{};
};

} // namespace earshot::detail
