#include "reflections/zones/zoning.h"

#include <cassert>
#include <numeric>

#include "base/sort.h"

namespace earshot::detail {
namespace {

constexpr int leadersPerCell = 6;
constexpr float leaderLift = 0.3F; // metres off its surface

// Metres. A flight counts as no longer than this in a patch's view, or the few flights through a
// doorway would outweigh the room.
constexpr float longestView = 10;
constexpr float skyView = 4;
constexpr float shortestFreePath = 1.5F;
// How far apart the features of a zone's patches may be. The first two are in mean free paths.
constexpr float viewRadius = 0.4F;
constexpr float positionRadius = 1.3F;
constexpr float reflectanceRadius = 0.25F;
// Square metres. A smaller zone is dissolved, and its patches join other zones whose feature
// distance is under `dissolvedWithin`.
constexpr float smallestZone = 2;
constexpr float dissolvedWithin = 6;
// A patch that finds no other zone is dropped, if more than this share of its flights end behind a
// face.
constexpr float buriedShare = 0.25F;
// A patch tests its line of sight to at most this many of the nearest clusters.
constexpr std::size_t clustersTried = 4;

constexpr std::size_t zoningRaysPerStep = 4000;
constexpr std::size_t patchesPerStep = 1000;

} // namespace

void Zoning::Features::add(const Features& other) {
    count += other.count;
    const float share = other.count / count;
    position += (other.position - position) * share;
    view += (other.view - view) * share;
    freePath += (other.freePath - freePath) * share;
    reflectance += (other.reflectance - reflectance) * share;
    behindFaces += (other.behindFaces - behindFaces) * share;
}

float Zoning::Features::distanceTo(const Features& other) const {
    const Vec3f views = (view - other.view) / viewRadius;
    const Vec3f positions = (position - other.position) / positionRadius;
    const float reflectances = (reflectance - other.reflectance) / reflectanceRadius;
    return (glm::dot(views, views) + glm::dot(positions, positions)) / (freePath * other.freePath) +
           reflectances * reflectances;
}

bool Zoning::sees(const Vec3f& from, const Vec3f& to) {
    ++rays_;
    return tracer_.sees(corner_ + Vec3(from), corner_ + Vec3(to));
}

// Divides the samples of one cell into patches.
void Zoning::makePatches(std::span<std::uint32_t> members) {
    for (int made = 0; made < leadersPerCell && !members.empty(); ++made) {
        Vec3f middle(0);
        for (const std::uint32_t member : members) {
            middle += samples_[member].point;
        }
        middle /= static_cast<float>(members.size());
        // A leader lies on a sample's own flight, which is known to be in the air. A flight near
        // the surface's normal gives it the best view.
        const auto lifted = [&](std::uint32_t member) {
            const SurfaceSample& sample = samples_[member];
            const float room = sample.other == SurfaceSample::sky ? leaderLift : sample.length / 2;
            return sample.point + sample.away * std::min(leaderLift, room);
        };
        const std::uint32_t chosen = *std::ranges::min_element(members, {}, [&](auto member) {
            const SurfaceSample& sample = samples_[member];
            return glm::distance(sample.point, middle) + (1 - sample.cosine) / 2;
        });
        const Vec3f leader = lifted(chosen);
        const auto patch = static_cast<std::uint32_t>(tile_.patches.size());
        tile_.patches.push_back({leader, samples_[chosen].cell, noZone});
        std::size_t left = 0;
        for (const std::uint32_t member : members) {
            if (member == chosen || sees(samples_[member].point, leader)) {
                patchOf_[member] = patch;
            } else {
                members[left++] = member;
            }
        }
        members = members.first(left);
    }
}

void Zoning::findFeatures() {
    const auto reachOf = [](const SurfaceSample& sample) {
        return sample.other == SurfaceSample::sky ? skyView : std::min(sample.length, longestView);
    };
    Vector<Features> once(tile_.patches.size());
    for (std::uint32_t index = 0; index < samples_.size(); ++index) {
        if (const SurfaceSample& sample = samples_[index]; patchOf_[index] != noPatch) {
            const float reach = reachOf(sample);
            once[patchOf_[index]].add({sample.point, sample.point + sample.away * reach, reach,
                                       sum(sample.reflectance) / bandCount,
                                       sample.behindFace ? 1.F : 0.F, 1});
        }
    }
    features_.resize(once.size());
    for (std::uint32_t index = 0; index < samples_.size(); ++index) {
        if (patchOf_[index] == noPatch) {
            continue;
        }
        const SurfaceSample& sample = samples_[index];
        Features twice = once[patchOf_[index]];
        twice.count = 1;
        if (sample.other < samples_.size() && patchOf_[sample.other] != noPatch) {
            twice.view = once[patchOf_[sample.other]].view;
            twice.freePath = once[patchOf_[sample.other]].freePath;
        } else if (sample.other == SurfaceSample::elsewhere) {
            // The far patch is in another tile, so assume that its view is the middle of this
            // flight.
            twice.view = (twice.view + sample.point + sample.away * (reachOf(sample) / 2)) / 2.F;
        }
        features_[patchOf_[index]].add(twice);
    }
    for (Features& features : features_) {
        features.freePath = std::max(features.freePath, shortestFreePath);
    }
}

// A patch must see a cluster's leader to join it, or the zone would carry sound through a wall.
std::optional<ZoneIndex> Zoning::nearestCluster(std::uint32_t patch, float within) {
    candidates_.clear();
    for (std::size_t index = 0; index < clusters_.size(); ++index) {
        const Features& mean = clusters_[index].mean;
        if (const float distance = mean.distanceTo(features_[patch]);
            distance < within && mean.count > 0) {
            candidates_.emplace_back(distance, static_cast<ZoneIndex>(index));
        }
    }
    sortItems(candidates_);
    candidates_.resize(std::min(candidates_.size(), clustersTried));
    for (const auto& [distance, index] : candidates_) {
        if (sees(tile_.patches[patch].leader, tile_.patches[clusters_[index].largest].leader)) {
            return index;
        }
    }
    return std::nullopt;
}

Steps Zoning::makeClusters() {
    Vector<std::uint32_t> order(tile_.patches.size());
    std::iota(order.begin(), order.end(), 0U);
    sortItems(order, {},
              [&](std::uint32_t patch) { return std::pair(-features_[patch].count, patch); });
    StepCounter counter(patchesPerStep);
    for (const std::uint32_t patch : order) {
        const ZoneIndex joined =
            nearestCluster(patch, 1).value_or(static_cast<ZoneIndex>(clusters_.size()));
        if (joined == clusters_.size()) {
            clusters_.push_back({{}, patch});
        }
        clusters_[joined].mean.add(features_[patch]);
        tile_.patches[patch].zone = joined;
        if (counter.add()) {
            co_yield Pause{};
        }
    }

    // Each patch then goes to the nearest of the large clusters, now that their means are known.
    for (Cluster& cluster : clusters_) {
        cluster.mean.count =
            cluster.mean.count * sampleArea_ < smallestZone ? 0 : cluster.mean.count;
    }
    for (std::uint32_t patch = 0; patch < tile_.patches.size(); ++patch) {
        ZoneIndex& zone = tile_.patches[patch].zone;
        const Features& own = clusters_[zone].mean;
        const float within = own.count > 0 ? own.distanceTo(features_[patch]) : dissolvedWithin;
        // Where walls and floors meet, some flights inside them are mistaken for air.
        const bool buried = own.count == 0 && features_[patch].behindFaces > buriedShare;
        zone = nearestCluster(patch, within).value_or(buried ? noZone : zone);
        if (counter.add()) {
            co_yield Pause{};
        }
    }

    Vector<ZoneIndex> zoneOfCluster(clusters_.size(), noZone);
    for (const std::uint32_t index : order) {
        Tile::Patch& patch = tile_.patches[index];
        if (patch.zone == noZone) {
            continue;
        }
        ZoneIndex& zone = zoneOfCluster[patch.zone];
        if (zone == noZone) {
            zone = static_cast<ZoneIndex>(tile_.zones.size());
            tile_.zones.push_back({.leader = patch.leader, .cell = patch.cell});
        }
        patch.zone = zone;
    }
}

void Zoning::describeZones() {
    Vector<float> landed(tile_.zones.size());
    for (std::uint32_t index = 0; index < samples_.size(); ++index) {
        if (zoneOf(index) == noZone) {
            continue;
        }
        const SurfaceSample& sample = samples_[index];
        Zone& zone = tile_.zones[zoneOf(index)];
        zone.area += 1;
        zone.reflectance = zone.reflectance + sample.reflectance;
        zone.scattering += sample.scattering;
        if (sample.other != SurfaceSample::sky) {
            landed[zoneOf(index)] += 1;
            float power = 1;
            for (float& moment : zone.flight) {
                moment += power *= sample.length;
            }
        }
    }
    for (std::size_t index = 0; index < tile_.zones.size(); ++index) {
        Zone& zone = tile_.zones[index];
        assert(zone.area > 0);
        zone.reflectance = zone.reflectance / zone.area;
        zone.scattering /= zone.area;
        zone.skyArea = (zone.area - landed[index]) * sampleArea_;
        zone.area *= sampleArea_;
        for (float& moment : zone.flight) {
            moment /= std::max(landed[index], 1.F);
        }
    }
}

Steps Zoning::run() {
    static_assert(Tile::cellCount * leadersPerCell < noZone);
    // A counting sort by cell.
    Vector<std::uint32_t> ends(Tile::cellCount + 1);
    for (const SurfaceSample& sample : samples_) {
        ++ends[sample.cell + 1U];
    }
    std::partial_sum(ends.begin(), ends.end(), ends.begin());
    Vector<std::uint32_t> sorted(samples_.size());
    for (std::uint32_t index = 0; index < samples_.size(); ++index) {
        sorted[ends[samples_[index].cell]++] = index;
    }

    patchOf_.assign(samples_.size(), noPatch);
    StepCounter counter(zoningRaysPerStep);
    for (std::uint32_t cell = 0, begin = 0; cell < Tile::cellCount; begin = ends[cell++]) {
        makePatches(std::span(sorted).subspan(begin, ends[cell] - begin));
        if (counter.add(ends[cell] - begin)) {
            co_yield Pause{};
        }
    }
    findFeatures();
    co_yield Pause{};
    co_yield makeClusters();
    describeZones();
    tile_.zones.shrink_to_fit();
}

} // namespace earshot::detail
