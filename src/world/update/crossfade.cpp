#include "world/update/crossfade.h"

namespace earshot::detail {
namespace {

constexpr double crossfadeSeconds = 1;

float energyOf(const Bands& gains) { return sum(gains * gains); }

// Keeps the strongest of both sides' arrivals, and scales them to add up to `now.dry`.
void mergeArrivals(Hearing& now, const Hearing& old, float oldShare) {
    std::array<Arrival, std::size_t{2} * EARSHOT_MAX_ARRIVALS> all;
    std::size_t count = 0;
    const auto gather = [&](const Hearing& side, float share) {
        for (std::uint32_t index = 0; index < side.arrivalCount; ++index) {
            all[count] = side.arrivals[index];
            all[count++].gains = side.arrivals[index].gains * std::sqrt(share);
        }
    };
    gather(now, 1 - oldShare);
    gather(old, oldShare);
    for (; count > EARSHOT_MAX_ARRIVALS; --count) {
        *std::ranges::min_element(std::span(all.data(), count), {}, [](const Arrival& arrival) {
            return energyOf(arrival.gains);
        }) = all[count - 1];
    }
    Bands kept = 1e-30F;
    for (std::size_t index = 0; index < count; ++index) {
        kept = kept + all[index].gains * all[index].gains;
    }
    now.arrivalCount = static_cast<std::uint32_t>(count);
    for (std::size_t index = 0; index < count; ++index) {
        now.arrivals[index] = all[index];
        now.arrivals[index].gains = all[index].gains / sqrt(kept) * now.dry;
    }
}

} // namespace

void Crossfade::start(const Hearing& heard) {
    old_ = heard;
    left_ = 1;
    idOffset_ += 1U << 24U;
}

void Crossfade::advance(double seconds) {
    left_ = static_cast<float>(std::max(0.0, left_ - seconds / crossfadeSeconds));
}

void Crossfade::blendInto(Hearing& now) const {
    for (std::uint32_t index = 0; index < now.arrivalCount; ++index) {
        now.arrivals[index].id += idOffset_;
    }
    if (!running()) {
        return;
    }
    const float share = left_ * left_ * (3 - 2 * left_);
    const auto byEnergy = [share](const Bands& fresh, const Bands& old) {
        return sqrt(fresh * fresh * (1 - share) + old * old * share);
    };
    const float oldEnergy = share * energyOf(old_.dry);
    const float energy = oldEnergy + (1 - share) * energyOf(now.dry);
    const float pull = energy > 1e-30F ? oldEnergy / energy : share;
    now.dry = byEnergy(now.dry, old_.dry);
    now.wet = byEnergy(now.wet, old_.wet);
    now.occlusion = std::lerp(now.occlusion, old_.occlusion, share);
    now.obstruction = std::lerp(now.obstruction, old_.obstruction, share);
    now.cone = std::lerp(now.cone, old_.cone, pull);
    now.heading = glm::mix(now.heading, old_.heading, pull);
    now.travelled = std::lerp(now.travelled, old_.travelled, pull);
    mergeArrivals(now, old_, share);
}

} // namespace earshot::detail
