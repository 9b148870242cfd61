// A flood: a shortest-path search of the air's boxes from one point. Its paths are rough, but it
// finds a path wherever free voxels connect, on any mesh. The search treats unmapped air as open,
// and reports where a path relies on that.
#pragma once

#include "voxels/air_map.h"

namespace earshot::detail {

class Flood {
public:
    Flood(std::shared_ptr<const AirMap> air, const Level& level, const Vec3& origin);
    // Searches up to `reach` metres of path. With `goals`, the search is an A* that stops on
    // reaching them. Call this once, before the flood is shared.
    Steps run(const Level& level, double reach, std::span<const Vec3> goals);

    const AirMap& air() const { return *air_; }
    const Vec3& origin() const { return origin_; }
    const AirEntries& entries() const { return entries_; }
    // Works like AirMap::enter, but casts no ray for a point in a box that the flood reached.
    AirEntries enter(const Vec3& point, const Level& level) const;

    // Returns the metres of path from a point to the origin, or infinity if there is no such path.
    double length(const Vec3& point, const AirEntries& entries) const;
    // Appends the segments where the paths to `points` cross unmapped air.
    Steps findUnmapped(const Level& level, std::span<const Vec3> points,
                       Vector<Segment>& parts) const;
    // This function and trace() require a point that the flood reached.
    bool crossesUnmapped(const Vec3& point, const AirEntries& entries) const;
    // Appends the corners of the path from the point to the origin, without its two ends.
    void trace(const Vec3& point, const AirEntries& entries, Vector<Vec3>& corners) const;

private:
    static constexpr std::uint32_t none = ~0U;
    struct Step {
        Vec3f entry; // where the path enters the box, relative to the origin
        float length;
        std::uint32_t parent; // an index into steps_, or `none`
        std::uint32_t box : 30;
        std::uint32_t settled : 1;
        std::uint32_t unmapped : 1; // this box or an earlier box on the path is unmapped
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
