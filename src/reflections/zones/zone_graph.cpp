#include "reflections/zones/zone_graph.h"

#include <cassert>

#include "base/sort.h"

namespace earshot::detail {
namespace {

constexpr std::size_t tilesPerStep = 64;

} // namespace

const ZoneGraph::Part* ZoneGraph::find(const TileKey& key) const {
    const auto entry = indices_.find(key);
    return entry != indices_.end() ? &parts_[entry->second] : nullptr;
}

// Calls visit(zone, from, link) in both directions, for each link that a tile holds.
template <class Visit> void ZoneGraph::forLinksOf(const Part& part, const Visit& visit) const {
    for (const Tile::Neighbour& neighbour : part.tile->neighbours) {
        const Part* other = neighbour.serial != 0 ? find(neighbour.key) : nullptr;
        if (other == nullptr || other->tile->serial != neighbour.serial) {
            continue;
        }
        const auto bothWays = [&](const auto& link) {
            assert(link.near < part.tile->zones.size() && link.far < other->tile->zones.size());
            visit(part.firstZone + link.near, other->firstZone + link.far, link);
            visit(other->firstZone + link.far, part.firstZone + link.near, link);
        };
        std::ranges::for_each(neighbour.air, bothWays);
        std::ranges::for_each(neighbour.walls, bothWays);
    }
}

Steps ZoneGraph::assemble(Vector<std::shared_ptr<const Tile>> tiles) {
    sortItems(tiles, comesBefore, [](const auto& tile) { return tile->key; });
    nodes_.clear();
    for (std::shared_ptr<const Tile>& tile : tiles) {
        const auto firstZone = static_cast<std::uint32_t>(nodes_.size());
        for (const Zone& zone : tile->zones) {
            nodes_.push_back(
                {&zone, Tile::cornerOf(tile->key) + Vec3(zone.leader), zone.skyArea, 0, 0});
        }
        indices_.emplace(tile->key, static_cast<std::uint32_t>(parts_.size()));
        parts_.push_back({std::move(tile), firstZone});
    }
    nodes_.emplace_back();

    // The first pass finds where each zone's links end. The second fills them in backwards, which
    // leaves each index at the start.
    StepCounter counter(tilesPerStep);
    for (const Part& part : parts_) {
        forLinksOf(part, [&](std::uint32_t zone, std::uint32_t, const auto& link) {
            if constexpr (std::is_same_v<decltype(link), const AirLink&>) {
                ++nodes_[zone].firstAir;
                nodes_[zone].area += link.area;
            } else {
                ++nodes_[zone].firstWall;
            }
        });
        for (const Tile::Neighbour& neighbour : part.tile->neighbours) {
            if (find(neighbour.key) == nullptr) {
                for (const AirLink& link : neighbour.leaving) {
                    nodes_[part.firstZone + link.near].area += link.area;
                }
            }
        }
        if (counter.add()) {
            co_yield Pause{};
        }
    }
    std::uint32_t airCount = 0;
    std::uint32_t wallCount = 0;
    for (Node& node : nodes_) {
        node.firstAir = airCount += node.firstAir;
        node.firstWall = wallCount += node.firstWall;
        // A change in the next tile may have removed all of a zone's links, so keep at least half
        // of its measured area.
        node.area = node.zone != nullptr ? std::max(node.area, node.zone->area / 2) : 0;
    }
    air_.resize(airCount);
    walls_.resize(wallCount);
    for (const Part& part : parts_) {
        forLinksOf(part, [&](std::uint32_t zone, std::uint32_t from, const auto& link) {
            Node& node = nodes_[zone];
            if constexpr (std::is_same_v<decltype(link), const AirLink&>) {
                air_[--node.firstAir] = {from, link.area / node.area};
            } else {
                walls_[--node.firstWall] = {from, link.area / node.area};
            }
        });
        if (counter.add()) {
            co_yield Pause{};
        }
    }
}

Vector<std::uint32_t> ZoneGraph::matchIn(const ZoneGraph& other,
                                         const SurfaceTracer& tracer) const {
    Vector<std::uint32_t> matches(size(), none);
    for (const Part& part : parts_) {
        const Part* there = other.find(part.tile->key);
        for (std::uint32_t index = 0; there != nullptr && index < part.tile->zones.size();
             ++index) {
            const auto match = there->tile == part.tile
                                   ? std::optional(static_cast<ZoneIndex>(index))
                                   : there->tile->zoneLike(tracer, part.tile->zones[index]);
            matches[part.firstZone + index] = match ? there->firstZone + *match : none;
        }
    }
    return matches;
}

std::size_t ZoneGraph::bytesFor(const Tile& tile) {
    constexpr std::size_t solverBytesPerZone = 700;
    std::size_t graph = tile.zones.size() * sizeof(Node);
    for (const Tile::Neighbour& neighbour : tile.neighbours) {
        graph += 2 * (neighbour.air.size() * sizeof(Air) + neighbour.walls.size() * sizeof(Wall));
    }
    return tile.bytes() + 2 * graph + tile.zones.size() * solverBytesPerZone;
}

} // namespace earshot::detail
