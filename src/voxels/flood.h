// A search of the air's boxes from one point. Its ways are rough, but it finds one wherever
// voxels join, on any mesh.
#pragma once

#include "voxels/air_map.h"

namespace earshot::detail {

class Flood {
public:
    // Goes no farther than `reach`. With `goals`, it is an A* that ends once it has reached them.
    Flood(std::shared_ptr<const AirMap> air, const Level& level, const Vec3& origin, double reach,
          std::span<const Vec3> goals);

    const AirMap& air() const { return *air_; }
    const Vec3& origin() const { return origin_; }
    const AirEntries& entries() const { return entries_; }
    // The longest way to a goal that air joins to the origin.
    double farthestGoal() const { return farthestGoal_; }

    // The length of the way from a point to the origin: infinite if the search did not get there.
    double length(const Vec3& point, const AirEntries& entries) const;
    // Appends that way's corners, without its two ends.
    void trace(const Vec3& point, const AirEntries& entries, Vector<Vec3>& corners) const;

private:
    static constexpr std::uint32_t none = ~0U;
    struct Step {
        Vec3f entry; // where the way enters the box, from the origin
        float length;
        std::uint32_t box;
        std::uint32_t parent; // a step
        bool settled;
    };

    double lengthVia(const Vec3& point, const AirEntry& entry) const;

    std::shared_ptr<const AirMap> air_;
    Vec3 origin_;
    AirEntries entries_;
    Vector<std::uint32_t> stepOfBox_;
    Vector<Step> steps_;
    double farthestGoal_ = 0;
};

} // namespace earshot::detail
