// Holds the tiles round one listener, and decides which to build, rebuild and drop. The map spreads
// from the tiles in sight along their links, and the nearest tiles go first.
#pragma once

#include "reflections/zones/zone_graph.h"

namespace earshot::detail {

class ZoneMap {
public:
    struct Focus {
        Vec3 position{0};
        double range = 0;              // metres
        std::span<const TileKey> seen; // tiles in sight, from which the map spreads along links
        std::size_t memory = 0;        // bytes
        double time = 0;               // seconds
        bool hurried = false; // the listener is moving fast, so tiles are built coarse for now
    };

    struct Job {
        TileKey key;
        bool coarse;
        double distance;
        double rank;        // the least goes first
        bool renews;        // the tile is built already
        bool minor = false; // only slim bodies have changed
    };

    // Marks the tiles that the level no longer matches, and says whether it found any.
    bool noteChanges(const SurfaceTracer& tracer, double time);
    // Drops the tiles that are too far away, and lists those to build, the most urgent first.
    // Building a tile may add more to the next plan.
    Vector<Job> plan(const Focus& focus);
    Steps build(const SurfaceTracer& tracer, Job job, double time);

    // Whether tiles have come or gone since the last call.
    bool takeChanged() { return std::exchange(changed_, false); }
    Vector<std::shared_ptr<const Tile>> tiles() const;
    std::size_t tileCount() const { return entries_.size(); }
    std::size_t raysCast() const { return rays_; }
    // The number of tiles in range that the last plan left out for lack of memory.
    std::uint32_t omitted() const { return omitted_; }

private:
    struct Entry {
        std::shared_ptr<const Tile> tile;
        std::size_t bytes = 0;
        float changedArea = 0; // square metres of the tile's own surfaces that have changed
        float linkedArea = 0; // square metres of links that a neighbour's change has made or broken
        bool minorChange = true, minorLinks = true; // those areas are due to slim bodies alone
        double staleSince = 0;
        double changedAt = -infinity;
        double changingSince = 0;
    };

    void noteNewLinks(const Tile& tile, const Tile* before, bool minor, double time);
    static std::optional<Job> renewalOf(const Entry& entry, const Focus& focus);
    void fitMemory(const Focus& focus, Vector<Job>& jobs);

    HashMap<TileKey, Entry, TileKeyHash> entries_;
    std::uint64_t serial_ = 0;
    std::uint64_t levelVersion_ = 0;
    std::uint32_t layers_ = 0;
    MapFrame frame_;
    std::size_t rays_ = 0;
    std::uint32_t omitted_ = 0;
    bool changed_ = false;
};

} // namespace earshot::detail
