#include "reflections/field/probe.h"

#include <bit>
#include <numbers>

#include "base/sort.h"
#include "reflections/reflected.h"
#include "reflections/zones/sphere_directions.h"

namespace earshot::detail {
namespace {

constexpr std::uint32_t probeRaysPerStep = 2048;

// Square metres that one ray of a probe should stand for.
constexpr float rayFootprint = 0.4F;
constexpr float fewestProbeRays = 256;
constexpr float mostProbeRays = 2048;
// Metres. A ray to the sky counts as this long, because outdoors a house with an open window may
// stand about this far off, between the rays.
constexpr float skyReach = 16;

Vec3f offsetOf(const SurfaceHit& hit, const Vec3& direction) {
    return {direction * (hit.distance - std::min(hit.standOff(), hit.distance / 2))};
}

std::uint32_t zoneOf(const SurfaceTracer& tracer, const ZoneGraph& graph, const Vec3& point,
                     std::uint8_t facing) {
    const ZoneGraph::Part* part = graph.find(Tile::keyAt(point));
    const auto zone = part != nullptr ? part->tile->zoneAt(tracer, point, facing) : std::nullopt;
    return zone ? part->firstZone + *zone : ZoneGraph::none;
}

// A moving body such as a car has left its zones behind before they are built. So that its sound is
// not lost, a ray that hits it is reflected on as by a mirror.
void bounceOffMover(const SurfaceTracer& tracer, const ZoneGraph& graph, const Vec3& origin,
                    ProbeHit& hit) {
    const Vec3 direction = unitOr(Vec3(hit.offset), Vec3(0, 1, 0));
    const auto first = tracer.firstHit(origin, direction);
    if (!first || !first->body->moving) {
        return;
    }
    const Vec3 onward = glm::reflect(direction, Vec3(first->front));
    if (const auto second = tracer.firstHit(origin + Vec3(hit.offset), onward)) {
        hit.offset += offsetOf(*second, onward);
        hit.facing = Tile::facingOf(second->facingBack());
        hit.zone = zoneOf(tracer, graph, origin + Vec3(hit.offset), hit.facing);
    }
}

} // namespace

Survey::Survey(const SurfaceTracer& tracer, const Vec3& from, std::uint32_t rayCount)
    : origin(from), rays(rayCount) {
    hits.reserve(rays);
    SphereDirections directions(rays);
    for (std::uint32_t ray = 0; ray < rays; ++ray) {
        const Vec3 direction = tracer.frame().rayTurn * directions.next();
        if (const auto hit = tracer.firstHit(origin, direction)) {
            hits.push_back({offsetOf(*hit, direction), hit->facingBack(),
                            hit->material().scattering, hit->reflectance(), ray});
            meanDistance += static_cast<float>(hit->distance);
            squareDistance += static_cast<float>(hit->distance * hit->distance);
            reflectance = reflectance + hits.back().reflectance;
        }
    }
    if (!hits.empty()) {
        const auto count = static_cast<float>(hits.size());
        sky = 1 - count / static_cast<float>(rays);
        meanDistance /= count;
        squareDistance /= count;
        reflectance = reflectance / count;
    }
}

Bands Survey::decayTimes(const Bands& airLossPerMetre) const {
    constexpr float leastKept = 1e-3F;
    constexpr float shortestFlight = 0.1F; // metres
    const float flight = std::max(meanDistance, shortestFlight);
    return eachBand(reflectance * (1 - sky), airLossPerMetre, [&](float kept, float airLoss) {
        const float lossPerMetre = -10 * std::log10(std::max(kept, leastKept)) / flight + airLoss;
        return std::min(60 / (soundSpeed * lossPerMetre), longestDecayTime);
    });
}

std::uint32_t Survey::raysNeeded() const {
    const float square = (1 - sky) * squareDistance + sky * skyReach * skyReach;
    const float sphere = 4 * std::numbers::pi_v<float> * square;
    // Round down to a power of two, so that the same directions are cast as a point moves about.
    return std::bit_floor(static_cast<std::uint32_t>(
        std::clamp(sphere / rayFootprint, fewestProbeRays, mostProbeRays)));
}

Steps castProbe(const SurfaceTracer& tracer, Vec3 origin, std::uint32_t rays,
                Vector<ProbeHit>& hits) {
    hits.clear();
    SphereDirections directions(rays);
    for (std::uint32_t ray = 1; ray <= rays; ++ray) {
        const Vec3 direction = tracer.frame().rayTurn * directions.next();
        if (const auto hit = tracer.firstHit(origin, direction)) {
            hits.push_back({offsetOf(*hit, direction), Tile::facingOf(hit->facingBack())});
        }
        if (ray % probeRaysPerStep == 0) {
            co_yield Pause{};
        }
    }
}

Steps findZones(const SurfaceTracer& tracer, const ZoneGraph& graph, Vec3 origin,
                std::span<ProbeHit> hits) {
    StepCounter counter(probeRaysPerStep);
    for (ProbeHit& hit : hits) {
        hit.zone = zoneOf(tracer, graph, origin + Vec3(hit.offset), hit.facing);
        if (hit.zone == ZoneGraph::none && tracer.level().hasMovingSolids()) {
            bounceOffMover(tracer, graph, origin, hit);
        }
        if (counter.add()) {
            co_yield Pause{};
        }
    }
}

Probe::Probe(std::span<ProbeHit> hits, std::uint32_t rayCount, const Vec3& origin)
    : rays(rayCount) {
    const float each = 1 / static_cast<float>(rays);
    sortItems(hits, {}, &ProbeHit::zone);
    for (const ProbeHit& hit : hits) {
        if (hit.zone == ZoneGraph::none) {
            unmapped += each;
            const TileKey key = Tile::keyAt(origin + Vec3(hit.offset));
            const auto known =
                std::ranges::find(unmappedTiles, key, &std::pair<TileKey, float>::first);
            (known != unmappedTiles.end() ? *known : unmappedTiles.emplace_back(key, 0)).second +=
                each;
            continue;
        }
        if (shares.empty() || shares.back().zone != hit.zone) {
            shares.push_back({hit.zone, 0, 0});
        }
        Share& last = shares.back();
        last.share += each;
        last.distance += (glm::length(hit.offset) - last.distance) * (each / last.share);
    }
    shares.shrink_to_fit();
}

float Probe::renumber(const ZoneGraph& before, const ZoneGraph& after,
                      std::span<const std::uint32_t> matches) {
    float stale = 0;
    for (const auto& [key, share] : unmappedTiles) {
        const ZoneGraph::Part* was = before.find(key);
        const ZoneGraph::Part* is = after.find(key);
        stale += is != nullptr && (was == nullptr || was->tile != is->tile) ? share : 0;
    }
    for (Share& each : shares) {
        const ZoneGraph::Node& was = before[each.zone];
        each.zone = matches[each.zone];
        if (each.zone == ZoneGraph::none) {
            unmapped += each.share;
        }
        stale += each.zone == ZoneGraph::none || after[each.zone].zone != was.zone ? each.share : 0;
    }
    std::erase_if(shares, [](const Share& each) { return each.zone == ZoneGraph::none; });
    return stale;
}

} // namespace earshot::detail
