#include "reflections/zones/zone_map.h"

#include "base/sort.h"
#include "reflections/zones/tile_builder.h"

namespace earshot::detail {
namespace {

// Metres. Tiles further away than this are coarse: they get one set of lines.
constexpr double fineWithin = 32;
constexpr double keptBeyondRange = 24;

// Seconds. A tile whose surfaces have kept changing for `restlessAfter` is built coarse, which
// allows more rebuilds, until they have been still for `restedAfter`.
constexpr double restlessAfter = 0.5;
constexpr double restedAfter = 0.3;
// Square metres. A change of this size or more has the highest urgency.
constexpr float largeChange = 4;
// Metres that are added to each distance, so that the listener's own tile does not take every turn.
constexpr double rankMargin = 4;
// Seconds that are added to each change's waiting time, so that a new change has some urgency.
constexpr double headStart = 0.5;

double distanceToTile(const TileKey& key, const Vec3& point) {
    return Tile::boundsOf(key).distanceTo(point);
}

std::uint32_t linesBetween(const Tile& tile, const TileKey& other) {
    const auto neighbour = std::ranges::find(tile.neighbours, other, &Tile::Neighbour::key);
    return neighbour != tile.neighbours.end() ? neighbour->firstLines : 0;
}

// Whether so few lines end on a tile that each of them carries a large share of its sound.
bool isSparse(const Tile& tile) {
    constexpr std::uint32_t enoughLines = 150;
    std::uint32_t lines = 0;
    for (const Tile::Neighbour& neighbour : tile.neighbours) {
        lines += neighbour.firstLines;
    }
    return lines < enoughLines;
}

} // namespace

bool ZoneMap::noteChanges(const SurfaceTracer& tracer, double time) {
    const Level& level = tracer.level();
    const bool allMoved = frame_ != tracer.frame() || layers_ != tracer.obstacles().layers;
    if (!allMoved && level.version() == levelVersion_) {
        return false;
    }
    bool found = false;
    frame_ = tracer.frame();
    layers_ = tracer.obstacles().layers;
    for (auto& [key, entry] : entries_) {
        if (!allMoved && !level.changes().touch(frame_.toWorld(Tile::boundsOf(key)), levelVersion_,
                                                ChangeKind::obstacle)) {
            continue;
        }
        if (entry.changedArea + entry.linkedArea == 0) {
            entry.staleSince = time;
        }
        const TileDifference difference =
            differenceBetween(entry.tile->contents, contentsOf(tracer, key));
        entry.changedArea = difference.area;
        entry.minorChange = difference.minor;
        if (entry.changedArea > 0) {
            entry.changingSince = time - entry.changedAt > restedAfter ? time : entry.changingSince;
            entry.changedAt = time;
            found = true;
        }
    }
    levelVersion_ = level.version();
    return found;
}

// A surface that appears or goes also breaks or makes links between other tiles. Such a tile is
// found by counting the lines that it shares with the rebuilt one: its own count no longer matches.
void ZoneMap::noteNewLinks(const Tile& tile, const Tile* before, bool minor, double time) {
    const auto compare = [&](const Tile::Neighbour& neighbour) {
        const auto entry = entries_.find(neighbour.key);
        if (entry == entries_.end() || neighbour.key == tile.key) {
            return;
        }
        Entry& other = entry->second;
        const std::uint32_t lines = linesBetween(tile, neighbour.key);
        const auto [fewer, more] = std::minmax({lines, linesBetween(*other.tile, tile.key)});
        // Rounding lets the two tiles disagree about a few lines. In a sparse tile even those can
        // be heard, so none is allowed if this build's count has changed, which rounding cannot do.
        constexpr std::uint32_t fewLines = 3;
        constexpr std::uint32_t oneIn = 50;
        const bool changed =
            lines != (before != nullptr ? linesBetween(*before, neighbour.key) : 0);
        if (more - fewer > (changed && isSparse(*other.tile) ? 0 : fewLines + more / oneIn)) {
            other.staleSince = other.changedArea + other.linkedArea > 0 ? other.staleSince : time;
            other.minorLinks = other.minorLinks && minor;
            other.linkedArea = std::max(other.linkedArea, static_cast<float>(more - fewer) /
                                                              LineSampler::samplesPerSquareMetre);
        }
    };
    std::ranges::for_each(tile.neighbours, compare);
    if (before != nullptr) {
        std::ranges::for_each(before->neighbours, compare);
    }
}

std::optional<ZoneMap::Job> ZoneMap::renewalOf(const Entry& entry, const Focus& focus) {
    const TileKey& key = entry.tile->key;
    const double distance = distanceToTile(key, focus.position);
    const bool restless = focus.time - entry.changedAt <= restedAfter &&
                          entry.changedAt - entry.changingSince > restlessAfter;
    const bool coarse = distance > fineWithin || restless || focus.hurried;
    // A neighbour's change leaves most of this tile valid, so it counts for less.
    const float stale = entry.changedArea + entry.linkedArea / largeChange;
    if (stale > 0) {
        const double urgency = std::sqrt(std::min(stale / largeChange, 1.F)) *
                               (focus.time - entry.staleSince + headStart);
        return Job{key,      coarse,
                   distance, (distance + rankMargin) / urgency,
                   true,     entry.minorChange && entry.minorLinks};
    }
    if (entry.tile->coarse && distance <= fineWithin) {
        // Refining the tile may have to wait, but the job stays listed so that the map does not
        // seem finished.
        return Job{key, false, distance,
                   restless || focus.hurried ? infinity : 2 * (distance + rankMargin), true};
    }
    return std::nullopt;
}

// Drops the furthest tiles and their jobs when the map is over its memory budget.
void ZoneMap::fitMemory(const Focus& focus, Vector<Job>& jobs) {
    Vector<std::pair<double, const Entry*>> built;
    std::size_t bytes = 0;
    for (const auto& [key, entry] : entries_) {
        built.emplace_back(distanceToTile(key, focus.position), &entry);
        bytes += entry.bytes;
    }
    omitted_ = 0;
    if (bytes <= focus.memory) {
        return;
    }
    sortItems(built, {},
              [](const auto& each) { return std::pair(each.first, each.second->tile->serial); });
    // The map stays just over its budget, so that what is dropped is not asked for again.
    while (bytes - built.back().second->bytes > focus.memory) {
        bytes -= built.back().second->bytes;
        entries_.erase(TileKey(built.back().second->tile->key));
        built.pop_back();
        changed_ = true;
    }
    const double furthest = built.back().first - Tile::side;
    omitted_ = static_cast<std::uint32_t>(std::erase_if(jobs, [&](const Job& job) {
        return job.distance > std::max(furthest, 0.0) && !entries_.contains(job.key);
    }));
}

Vector<ZoneMap::Job> ZoneMap::plan(const Focus& focus) {
    changed_ |=
        std::erase_if(entries_, [&](const auto& each) {
            return distanceToTile(each.first, focus.position) > focus.range + keptBeyondRange;
        }) > 0;

    Vector<Job> jobs;
    Vector<TileKey> missing;
    const auto want = [&](const TileKey& key) {
        if (!entries_.contains(key) && distanceToTile(key, focus.position) <= focus.range) {
            missing.push_back(key);
        }
    };
    std::ranges::for_each(focus.seen, want);
    for (const auto& [key, entry] : entries_) {
        for (const Tile::Neighbour& neighbour : entry.tile->neighbours) {
            want(neighbour.key);
        }
        if (const auto job = renewalOf(entry, focus)) {
            jobs.push_back(*job);
        }
    }
    sortItems(missing, comesBefore);
    missing.erase(std::unique(missing.begin(), missing.end()), missing.end());
    for (const TileKey& key : missing) {
        const double distance = distanceToTile(key, focus.position);
        jobs.push_back(
            {key, distance > fineWithin || focus.hurried, distance, distance + rankMargin, false});
    }
    fitMemory(focus, jobs);
    sortItems(jobs, [](const Job& a, const Job& b) {
        return a.rank != b.rank ? a.rank < b.rank : comesBefore(a.key, b.key);
    });
    return jobs;
}

Steps ZoneMap::build(const SurfaceTracer& tracer, Job job, double time) {
    const auto tile = makeShared<Tile>();
    tile->key = job.key;
    tile->serial = ++serial_;
    tile->coarse = job.coarse;
    const auto findTile = [this](const TileKey& key) {
        const auto entry = entries_.find(key);
        return entry != entries_.end() ? entry->second.tile.get() : nullptr;
    };
    TileBuilder builder(tracer, findTile, *tile);
    co_yield builder.run();
    rays_ += builder.rays();

    Entry& entry = entries_[job.key];
    const std::shared_ptr<const Tile> before = std::exchange(entry.tile, tile);
    entry.bytes = ZoneGraph::bytesFor(*tile);
    entry.changedArea = entry.linkedArea = 0;
    entry.minorChange = entry.minorLinks = true;
    noteNewLinks(*tile, before.get(), job.minor, time);
    changed_ = true;
}

Vector<std::shared_ptr<const Tile>> ZoneMap::tiles() const {
    Vector<std::shared_ptr<const Tile>> all;
    all.reserve(entries_.size());
    for (const auto& [key, entry] : entries_) {
        all.push_back(entry.tile);
    }
    return all;
}

} // namespace earshot::detail
