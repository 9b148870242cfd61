#include "paths/track/arrivals.h"

namespace earshot::detail {
namespace {

// Paths are compared at 500 Hz.
constexpr std::size_t comparedBand = 3;

// A path fades out from 10 to 20 dB below the loudest.
float fadeOf(float energy, float loudest) {
    constexpr float fadesFrom = 0.1F;
    constexpr float silentAt = 0.01F;
    if (energy >= fadesFrom * loudest) {
        return 1;
    }
    const float x = energy > silentAt * loudest ? std::log10(energy / (silentAt * loudest)) : 0;
    return x * x * (3 - 2 * x);
}

float strengthOf(const Arrival& arrival) { return sum(arrival.gains * arrival.gains); }

// Adds an arrival. If the array is full, the weakest is merged into the nearest in direction.
void addArrival(Hearing& hearing, Arrival arrival) {
    if (hearing.arrivalCount < hearing.arrivals.size()) {
        hearing.arrivals[hearing.arrivalCount++] = arrival;
        return;
    }
    if (Arrival& weakest = *std::ranges::min_element(hearing.arrivals, {}, strengthOf);
        strengthOf(weakest) < strengthOf(arrival)) {
        std::swap(weakest, arrival);
    }
    Arrival& nearest = *std::ranges::max_element(hearing.arrivals, {}, [&](const Arrival& other) {
        return glm::dot(other.direction, arrival.direction);
    });
    nearest.gains = sqrt(nearest.gains * nearest.gains + arrival.gains * arrival.gains);
}

} // namespace

void describeArrivals(const HeardParts& parts, std::span<const Path> paths, const HeardEnds& ends,
                      Hearing& hearing) {
    const RoutedSource& source = ends.source;
    const auto coneEnergy = [&](const Vec3f& leaving) {
        const float gain = source.cone != nullptr && ends.distance > 0
                               ? source.cone->gain(source.forward, leaving)
                               : 1;
        return gain * gain;
    };
    const float straightCone = coneEnergy(-ends.direction);
    const auto coneOf = [&](const Path& path) {
        return path.direct() ? straightCone : coneEnergy(path.heard.departure);
    };
    const auto shareOf = normalisedShares(paths, [](const Path& path) { return path.heard.share; });
    float loudest = 0;
    for (const Path& path : paths) {
        loudest = std::max(loudest, shareOf(path)[comparedBand] * coneOf(path));
    }

    hearing.arrivalCount = 0;
    Bands dry = 0;
    Vec3f heading(0);
    float travelled = 0;
    float unshaped = 0; // the energy with no cone
    const auto add = [&](std::uint32_t id, float distance, const Vec3f& direction,
                         const Bands& energy, float cone) {
        unshaped += sum(energy);
        if (const float amount = sum(energy) * cone; amount > 0) {
            dry = dry + energy * cone;
            heading += direction * amount;
            travelled += distance * amount;
            addArrival(hearing, {id, distance, direction, sqrt(energy * cone)});
        }
    };
    add(straightArrivalId, ends.distance, parts.straightDirection, parts.straight, straightCone);
    for (const Path& path : paths) {
        const float cone = coneOf(path);
        const Bands share = shareOf(path);
        add(path.id, ends.distance + std::max(0.F, path.length() - ends.apart),
            path.heard.direction,
            parts.around * share * fadeOf(share[comparedBand] * cone, loudest), cone);
    }

    const float total = sum(dry);
    hearing.dry = sqrt(min(dry, 1));
    hearing.cone =
        std::sqrt(source.cone != nullptr && unshaped > 1e-30F ? total / unshaped : straightCone);
    hearing.heading = total > 1e-30F ? heading / total : ends.direction;
    hearing.travelled = total > 1e-30F ? travelled / total : ends.distance;
}

} // namespace earshot::detail
