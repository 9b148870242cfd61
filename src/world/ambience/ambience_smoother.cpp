#include "world/ambience/ambience_smoother.h"

#include "paths/track/arrivals.h"

namespace earshot::detail {
namespace {

// A stride is 2 cm of movement or a sixtieth of a second. Each allows a change of 0.9 dB, 2.6
// degrees and 0.03 of blockage, and lets a twelfth of the sound pass from one arrival to another.
constexpr float strideMetres = 0.02F;
constexpr float stridesPerSecond = 60;
constexpr float mostLogEnergy = 0.207F;
constexpr float mostTurn = 0.045F;
constexpr float mostBlockage = 0.03F;
constexpr float mostHandedOver = 0.08F;
// A change by this factor of energy, 3 dB, is too large to come from the listener's movement.
constexpr float steppedBy = 2;
// A rising energy starts from 30 dB under its goal. Below -100 dB, an energy snaps to its goal.
constexpr float risesFrom = 1e-3F;
constexpr float fallsTo = 1e-10F;
constexpr float anyFactor = 1e15F;

Bands approach(const Bands& value, const Bands& goal, float factor) {
    const Bands from = max(value, goal * risesFrom);
    const Bands next = min(max(goal, from * (1 / factor)), from * factor);
    return eachBand(next, goal, [](float x, float end) { return x < fallsTo ? end : x; });
}

float meanShare(const AmbienceMix::Way& way) { return sum(way.share) / bandCount; }

} // namespace

void AmbienceSmoother::followWays(const AmbienceMix& target, float pace) {
    for (AmbienceMix::Way& way : heard_.held()) {
        way.share = way.share * (1 - pace);
    }
    for (const AmbienceMix::Way& goal : target.held()) {
        const std::span<AmbienceMix::Way> held = heard_.held();
        const auto same = std::ranges::find(held, goal.id, &AmbienceMix::Way::id);
        if (same == held.end()) {
            AmbienceMix::Way& fresh = held.size() < heard_.ways.size()
                                          ? heard_.ways[heard_.wayCount++]
                                          : *std::ranges::min_element(held, {}, meanShare);
            fresh = goal;
            fresh.share = goal.share * pace;
            continue;
        }
        same->share = same->share + goal.share * pace;
        same->distance = std::lerp(same->distance, goal.distance, pace);
        same->direction = unitOr(glm::mix(same->direction, goal.direction, pace), goal.direction);
    }
}

void AmbienceSmoother::follow(const PathContext& context, const AmbienceMix& target, float moved,
                              bool mayStep) {
    const float now = heard_.dry[kilohertzBand];
    const float goal = target.dry[kilohertzBand];
    const bool smoothed = context.smoothedStep > 0;
    stepping_ = stepping_ || (mayStep && std::max(now, goal) > steppedBy * std::min(now, goal));
    if (std::exchange(settled_, false) || (stepping_ && !smoothed)) {
        heard_ = target;
        stepping_ = false;
        steady_ = true;
        return;
    }

    const float strides =
        std::max(moved / strideMetres, static_cast<float>(context.seconds) * stridesPerSecond);
    const float factor =
        stepping_ ? context.smoothedStep : std::min(anyFactor, std::exp(mostLogEnergy * strides));
    const bool wasSilent = heard_.dry == Bands(0);
    heard_.dry = approach(heard_.dry, target.dry, factor);
    heard_.wet = max(heard_.dry, approach(heard_.wet, target.wet, factor));

    const float quickly = stepping_ ? context.smoothing : 0;
    const float apart = std::max(std::abs(target.occlusion - heard_.occlusion),
                                 std::abs(target.obstruction - heard_.obstruction));
    const float blockagePace =
        std::min(1.F, std::max(quickly, mostBlockage * strides) / (apart + 1e-20F));
    heard_.occlusion = std::lerp(heard_.occlusion, target.occlusion, blockagePace);
    heard_.obstruction = std::lerp(heard_.obstruction, target.obstruction, blockagePace);

    // If the target is silent, the old arrivals stay as they are while the level falls.
    float pace = heard_.dry == Bands(0) || wasSilent ? 1 : 0;
    if (pace == 0 && target.dry != Bands(0)) {
        float handed = 0;
        for (const AmbienceMix::Way& way : heard_.held()) {
            const bool stays = std::ranges::find(target.held(), way.id, &AmbienceMix::Way::id) !=
                               target.held().end();
            handed += stays ? 0 : meanShare(way);
        }
        const float turn = glm::distance(heard_.heading, target.heading);
        pace = std::min({1.F, (2 * quickly + mostTurn * strides) / (turn + 1e-20F),
                         (quickly + mostHandedOver * strides) / (handed + 1e-20F)});
    }
    if (pace == 1) {
        heard_.heading = target.heading;
        heard_.wayCount = target.wayCount;
        std::ranges::copy(target.held(), heard_.ways.begin());
    } else if (pace > 0) {
        heard_.heading = glm::mix(heard_.heading, target.heading, pace);
        followWays(target, pace);
    }
    steady_ = pace == 1 && blockagePace == 1 && heard_.dry == target.dry &&
              heard_.wet == max(target.dry, target.wet);
    stepping_ = stepping_ && !steady_;
}

void AmbienceSmoother::describe(Hearing& hearing) const {
    hearing.dry = sqrt(heard_.dry);
    hearing.wet = sqrt(heard_.wet);
    hearing.occlusion = heard_.occlusion;
    hearing.obstruction = heard_.obstruction;
    hearing.heading = heard_.heading;

    // Keep only the strongest arrivals.
    std::array<const AmbienceMix::Way*, AmbienceMix::mostWays> kept{};
    std::size_t count = 0;
    float travelled = 0;
    float total = 0;
    for (const AmbienceMix::Way& way : heard_.held()) {
        kept[count++] = &way;
        travelled += way.distance * meanShare(way);
        total += meanShare(way);
    }
    for (; count > EARSHOT_MAX_ARRIVALS; --count) {
        *std::ranges::min_element(std::span(kept.data(), count), {}, [](const auto* way) {
            return meanShare(*way);
        }) = kept[count - 1];
    }
    const auto shareOf = normalisedShares(std::span(kept.data(), count),
                                          [](const AmbienceMix::Way* way) { return way->share; });
    hearing.arrivalCount = heard_.dry == Bands(0) ? 0 : static_cast<std::uint32_t>(count);
    for (std::size_t index = 0; index < hearing.arrivalCount; ++index) {
        const AmbienceMix::Way& way = *kept[index];
        hearing.arrivals[index] = {way.id, way.distance, way.direction,
                                   sqrt(heard_.dry * shareOf(&way))};
    }
    hearing.travelled = total > 0 ? travelled / total : hearing.travelled;
}

} // namespace earshot::detail
