// A search of the air's boxes from one point. Its ways are rough, but it finds one wherever
// voxels join, on any mesh. It takes unmapped air to be open, and says where a way relies on that.
#pragma once

#include "voxels/air_map.h"

namespace earshot::detail {

class Flood {
public:
    Flood(std::shared_ptr<const AirMap> air, const Level& level, const Vec3& origin);
    // Once, before it is shared. Goes no farther than `reach`. With `goals`, it is an A* that ends
    // once it has reached them.
    Steps run(const Level& level, double reach, std::span<const Vec3> goals);

    const AirMap& air() const { return *air_; }
    const Vec3& origin() const { return origin_; }
    const AirEntries& entries() const { return entries_; }
    // As AirMap::enter, but quick for a point in a box that the flood has reached.
    AirEntries enter(const Vec3& point, const Level& level) const;

    // The length of the way from a point to the origin: infinite if the search did not get there.
    double length(const Vec3& point, const AirEntries& entries) const;
    // Appends the parts of the ways to some points that are not mapped.
    Steps findUnmapped(const Level& level, std::span<const Vec3> points,
                       Vector<Segment>& parts) const;
    // These two are for a point that it has reached.
    bool crossesUnmapped(const Vec3& point, const AirEntries& entries) const;
    // Appends that way's corners, without its two ends.
    void trace(const Vec3& point, const AirEntries& entries, Vector<Vec3>& corners) const;

private:
    static constexpr std::uint32_t none = ~0U;
    struct Step {
        Vec3f entry; // where the way enters the box, from the origin
        float length;
        std::uint32_t parent; // a step
        std::uint32_t box : 30;
        std::uint32_t settled : 1;
        std::uint32_t unmapped : 1; // this box or one before it
    };
    struct Search;

    void offer(Search& search, std::uint32_t box, const Vec3& entry, double length,
               std::uint32_t parent);
    void settle(Search& search, std::uint32_t index);
    const AirEntry& bestOf(const Vec3& point, const AirEntries& entries) const;

    double lengthVia(const Vec3& point, const AirEntry& entry) const;

    std::shared_ptr<const AirMap> air_;
    Vec3 origin_;
    AirEntries entries_;
    Vector<std::uint32_t> stepOfBox_;
    Vector<Step> steps_;
};

} // namespace earshot::detail
