#include "reflections/zones/tile_builder.h"

#include "base/sort.h"

namespace earshot::detail {
namespace {

// Few lines pass through a small opening, so a tile uses as many sets of lines as fit in about this
// many samples. A tile with little surface therefore gets more sets.
constexpr std::size_t samplesPerTile = 32'000;
constexpr std::size_t fewestLineSets = 2;
constexpr std::size_t mostLineSets = 10;

constexpr std::size_t linksPerStep = 6000;
constexpr unsigned zoneBits = 16;

float areaPerSample(std::uint8_t lineSets) {
    return 1 / (LineSampler::samplesPerSquareMetre * static_cast<float>(lineSets));
}

} // namespace

// Chooses the number of sets of lines from what the first set found.
std::uint8_t TileBuilder::lineSetsWanted() const {
    const std::size_t count = sampler_.samples.size();
    const auto landed = static_cast<std::size_t>(std::ranges::count_if(
        sampler_.samples, [](const auto& sample) { return sample.other != SurfaceSample::sky; }));
    // On open ground almost every flight goes to the sky, so more lines would add nothing.
    constexpr std::size_t openGround = 20;
    if (landed * openGround <= count) {
        return 1;
    }
    // A line that hits nothing still costs a ray.
    const std::size_t cost = count + sampler_.rays() / 4;
    return static_cast<std::uint8_t>(
        std::clamp(samplesPerTile / cost, fewestLineSets, mostLineSets));
}

std::size_t TileBuilder::neighbourAt(const TileKey& key) {
    const auto [entry, added] = indices_.try_emplace(key, gathered_.size());
    if (added) {
        const Tile* other = key == tile_.key ? &tile_ : findTile_(key);
        Gathered& gathered = gathered_.emplace_back();
        gathered.tile = other;
        // Use only the sets that both tiles have, so that either would find the same links.
        gathered.lineSets = other != nullptr ? std::min(other->lineSets, tile_.lineSets) : 0;
        Tile::Neighbour& neighbour = tile_.neighbours.emplace_back();
        neighbour.key = key;
        neighbour.serial = other != nullptr ? other->serial : 0;
    }
    return entry->second;
}

// Notes one flight, or with `passing` one crossing of a wall.
void TileBuilder::link(const Zoning& zoning, std::uint32_t near, std::uint32_t far,
                       const Vec3f& farPoint, std::uint8_t farFacing, const Bands* passing) {
    const ZoneIndex nearZone = zoning.zoneOf(near);
    const std::uint8_t lineSet = sampler_.samples[near].lineSet;
    const Vec3 there = Tile::cornerOf(tile_.key) + Vec3(farPoint);
    const bool inside = far != SurfaceSample::elsewhere;
    const std::size_t index = inside ? 0 : neighbourAt(Tile::keyAt(there));
    Tile::Neighbour& neighbour = tile_.neighbours[index];
    Gathered& gathered = gathered_[index];
    neighbour.firstLines += passing == nullptr && lineSet == 0 ? 1 : 0;
    if (nearZone == Zoning::noZone) {
        return;
    }
    if (!inside && passing == nullptr) {
        gathered.leaving.push_back(std::uint32_t{nearZone} << zoneBits);
    }
    if (lineSet >= gathered.lineSets) {
        return;
    }
    rays_ += inside ? 0 : 1;
    const ZoneIndex farZone =
        inside ? zoning.zoneOf(far)
               : gathered.tile->zoneAt(tracer_, there, farFacing).value_or(Zoning::noZone);
    if (farZone == Zoning::noZone) {
        return;
    }
    const bool swapped = inside && farZone < nearZone;
    const std::uint32_t zones =
        std::uint32_t{swapped ? farZone : nearZone} << zoneBits | (swapped ? nearZone : farZone);
    if (passing != nullptr) {
        gathered.walls.emplace_back(zones, passing);
    } else {
        gathered.air.push_back(zones);
    }
}

void TileBuilder::mergeLinks(Gathered& gathered, Tile::Neighbour& neighbour) const {
    const auto linkOf = [](auto& links, std::uint32_t zones) -> auto& {
        const auto near = static_cast<ZoneIndex>(zones >> zoneBits);
        const auto far = static_cast<ZoneIndex>(zones);
        if (links.empty() || links.back().near != near || links.back().far != far) {
            links.push_back({near, far, 0});
        }
        return links.back();
    };
    sortItems(gathered.leaving);
    for (const std::uint32_t zones : gathered.leaving) {
        linkOf(neighbour.leaving, zones).area += areaPerSample(tile_.lineSets);
    }
    sortItems(gathered.air);
    for (const std::uint32_t zones : gathered.air) {
        linkOf(neighbour.air, zones).area += areaPerSample(gathered.lineSets);
    }
    sortItems(gathered.walls);
    for (const auto& [zones, passing] : gathered.walls) {
        Bands& area = linkOf(neighbour.walls, zones).area;
        area = area + *passing * areaPerSample(gathered.lineSets);
    }
    neighbour.leaving.shrink_to_fit();
    neighbour.air.shrink_to_fit();
    neighbour.walls.shrink_to_fit();
}

Steps TileBuilder::run() {
    tile_.contents = contentsOf(tracer_, tile_.key);
    if (tile_.contents.empty()) {
        tile_.coarse = false;
        co_return;
    }
    co_yield sampler_.addLineSet(0);
    const std::uint8_t wanted = lineSetsWanted();
    tile_.coarse = tile_.coarse && wanted > 1;
    tile_.lineSets = tile_.coarse ? 1 : wanted;
    for (std::uint8_t lineSet = 1; lineSet < tile_.lineSets; ++lineSet) {
        co_yield sampler_.addLineSet(lineSet);
    }
    const Vector<SurfaceSample>& samples = sampler_.samples;
    Zoning zoning(tracer_, samples, areaPerSample(tile_.lineSets), tile_);
    co_yield zoning.run();
    rays_ = sampler_.rays() + zoning.rays();

    neighbourAt(tile_.key);
    StepCounter counter(linksPerStep);
    for (std::uint32_t index = 0; index < samples.size(); ++index) {
        // A flight within the tile has two samples, so link it only at the first.
        if (const SurfaceSample& sample = samples[index];
            sample.other != SurfaceSample::sky && sample.other > index) {
            link(zoning, index, sample.other, sample.point + sample.away * sample.length,
                 sample.farFacing, nullptr);
        }
        if (counter.add()) {
            co_yield Pause{};
        }
    }
    for (const WallSample& wall : sampler_.walls) {
        link(zoning, wall.near, wall.far, wall.farPoint, wall.farFacing, &wall.passing);
    }
    for (std::size_t index = 0; index < gathered_.size(); ++index) {
        mergeLinks(gathered_[index], tile_.neighbours[index]);
        if (counter.add(gathered_[index].air.size())) {
            co_yield Pause{};
        }
    }
    std::erase_if(tile_.patches, [](const auto& patch) { return patch.zone == Zoning::noZone; });
    tile_.patches.shrink_to_fit();
    tile_.neighbours.shrink_to_fit();
}

} // namespace earshot::detail
