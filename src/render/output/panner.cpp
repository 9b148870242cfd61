#include "render/output/panner.h"

namespace earshot::detail {
namespace {

constexpr float metresPerSecond = 343;
// Keeps 0 out of divisions. Its square is still a normal float.
constexpr float noEnergy = 1e-18F;

EarGains perRow(const Bands& bands) {
    EarGains rows;
    for (std::size_t row = 0; row < earRowCount; ++row) {
        rows[row] = bands[earRowBand[row]];
    }
    return rows;
}

// The sound's arrivals, with `dry` shared out among them.
struct Shares {
    std::array<Bands, EARSHOT_MAX_ARRIVALS> energy;
    std::size_t lead = 0;
    float diffuse = 0; // the spread that their directions do not account for: an area's

    Shares(const Sound& sound, std::uint32_t formerLead) {
        Bands total;
        for (std::size_t i = 0; i < sound.partCount; ++i) {
            energy[i] = sound.parts[i].gains * sound.parts[i].gains + noEnergy;
            total = total + energy[i];
        }
        const Bands dry = sound.dry * sound.dry;
        Vec3f mean(0);
        float weights = 0;
        float loudest = 0;
        for (std::size_t i = 0; i < sound.partCount; ++i) {
            const float weight = sum(energy[i]);
            energy[i] = energy[i] / total * dry;
            mean += weight * sound.parts[i].direction;
            weights += weight;
            // The lead changes hands only to an arrival that is clearly louder.
            const float claim = sound.parts[i].id == formerLead ? 4 * weight : weight;
            if (claim > loudest) {
                loudest = claim;
                lead = i;
            }
        }
        diffuse = std::clamp(sound.spread - 1 + glm::length(mean / weights), 0.F, 1.F);
    }
};

} // namespace

Panner::Panner(Output output, float rate, std::optional<Head> head)
    : output_(output), rate_(rate), head_(std::move(head)) {}

EarResponse Panner::responseTo(const Vec3f& direction, float diffuse) const {
    if (head_ && direction != Vec3f(0)) {
        EarResponse response = head_->from(direction);
        for (EarGains& ear : response.energy) {
            for (float& energy : ear) {
                energy += diffuse * (0.5F - energy);
            }
        }
        response.leftLag *= 1 - diffuse;
        return response;
    }
    // The sine law, at constant power.
    const float right = std::clamp(0.5F + 0.5F * (1 - diffuse) * direction.x, 0.F, 1.F);
    EarResponse response;
    response.energy[leftChannel].fill(output_ == Output::Mono ? 1 : 1 - right);
    response.energy[rightChannel].fill(right);
    return response;
}

// Turns an ear's energies into gains. Copies of one signal add by amplitude in the bands where
// their delays are alike, so there they are turned down until the energy is right.
void Panner::settleEar(std::uint32_t ear, const Bands& kept, DryFeeds& feeds) const {
    std::array<Feed*, EARSHOT_MAX_ARRIVALS> own{};
    std::size_t count = 0;
    EarGains wanted{};
    EarGains extra{};
    for (Feed& feed : feeds) {
        if (feed.channel != ear) {
            continue;
        }
        for (std::size_t row = 0; row < earRowCount; ++row) {
            wanted[row] += feed.gains[row];
            feed.gains[row] = std::sqrt(feed.gains[row]);
        }
        for (std::size_t i = 0; i < count; ++i) {
            const float apart = (feed.travel + feed.lag - own[i]->travel - own[i]->lag) / rate_;
            for (std::size_t row = 0; row < earRowCount; ++row) {
                const float quarterCycles = 4 * apart * earRowHertz[row];
                const float coherence = std::max(1 - quarterCycles * quarterCycles, 0.F);
                extra[row] += 2 * coherence * feed.gains[row] * own[i]->gains[row];
            }
        }
        own[count++] = &feed;
    }
    EarGains scale = perRow(kept);
    for (std::size_t row = 0; row < earRowCount; ++row) {
        scale[row] = std::sqrt(scale[row] * wanted[row] / (wanted[row] + extra[row] + noEnergy));
    }
    for (std::size_t i = 0; i < count; ++i) {
        for (std::size_t row = 0; row < earRowCount; ++row) {
            own[i]->gains[row] *= scale[row];
        }
    }
}

void Panner::pan(const Sound& sound, Travel& travel, PannedSound& panned) const {
    DryFeeds& feeds = panned.dry;
    feeds.count = 0;
    const bool delayed = travel.longest > 0;
    // Whole frames: a source at rest then needs no interpolation, and loses no treble to it.
    const auto travelOf = [&](const Sound::Part& part) {
        return delayed ? std::min(std::floor(part.metres * rate_ / metresPerSecond), travel.longest)
                       : 0;
    };
    const Shares shares(sound, travel.lead);
    const std::uint32_t ears = output_ == Output::Mono ? 1 : 2;
    std::array<Bands, 2> earEnergy;
    for (std::size_t i = 0; i < sound.partCount && sum(sound.dry) > 0; ++i) {
        const Sound::Part& part = sound.parts[i];
        const EarResponse response = responseTo(part.direction, shares.diffuse);
        const EarGains energy = perRow(shares.energy[i]);
        for (std::uint32_t ear = 0; ear < ears; ++ear) {
            const float lag =
                std::max(rate_ * (ear == leftChannel ? response.leftLag : -response.leftLag), 0.F);
            const std::uint64_t arrival = delayed || lag > 0 ? part.id : Feed::undelayed;
            Feed& feed = feeds.findOrAdd(arrival, ear, travelOf(part), lag);
            for (std::size_t row = 0; row < earRowCount; ++row) {
                feed.gains[row] += energy[row] * response.energy[ear][row];
            }
            for (std::size_t band = 0; band < bandCount; ++band) {
                earEnergy[ear][band] += energy[band] * response.energy[ear][band];
            }
        }
    }

    // At full spread, half of what the ears share goes to the side, which leaves them uncorrelated.
    const float wide = sound.spread * sound.spread * (3 - 2 * sound.spread);
    const Bands side = min(earEnergy[0], earEnergy[1]) * (wide > 1e-3F ? wide / 2 : 0);
    for (std::uint32_t ear = 0; ear < ears; ++ear) {
        settleEar(ear, 1 - side / (earEnergy[ear] + noEnergy), feeds);
    }

    const Sound::Part& lead = sound.parts[shares.lead];
    travel.lead = lead.id;
    panned.epoch = sound.epoch;
    panned.wetArrival = delayed ? lead.id : Feed::undelayed;
    panned.wetTravel = travelOf(lead);
    panned.wet = sound.wet;
    panned.sendCount = sound.sendCount;
    panned.sends = sound.sends;
    if (sum(side) > 0) {
        Feed& feed = feeds.findOrAdd(panned.wetArrival, sideChannel, panned.wetTravel, 0);
        std::ranges::copy(sqrt(side).values, feed.gains.begin());
    }
}

} // namespace earshot::detail
