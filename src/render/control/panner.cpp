#include "render/control/panner.h"

#include <bit>

#include "render/layouts/ear_response.h"
#include "render/reverb/decay_classes.h"

namespace earshot::detail {
namespace {

// This tiny energy prevents division by 0. Its square is still a normal float.
constexpr float noEnergy = 1e-18F;
// settle() handles all the arrivals in one call, and all the echoes in another.
constexpr std::size_t mostPartsTogether = std::max(EARSHOT_MAX_ARRIVALS, EARSHOT_MAX_ECHOES);
// Metres. A source nearer than this spreads out, until it comes from all round at the head's
// centre.
constexpr float nearHead = 0.4F;

// Gives each of a pinna's detail rows the value of the band that it lies in.
Bands asDetails(const Bands& bands) {
    Bands details;
    for (std::size_t row = 0; row < bandCount; ++row) {
        details[row] = bands[earRowBand[bandCount + row]];
    }
    return details;
}

Bands hertzOfRows(bool details) {
    Bands hertz;
    std::copy_n(&earRowHertz[details ? bandCount : 0], bandCount, hertz.values.begin());
    return hertz;
}

float focusAt(float metres) {
    const float along = std::min(metres / nearHead, 1.F);
    return along * along * (3 - 2 * along);
}

} // namespace

Panner::Draft& Panner::draftFor(const Delay& delay, float lag, std::uint32_t output,
                                std::uint32_t firstChannel) {
    // A delay has a feed with no lag, and one for each ear that may lag.
    constexpr std::uint64_t feedsPerDelay = 3;
    const std::uint64_t key = lag > 0        ? delay.key * feedsPerDelay + 1 + output
                              : delay.common ? 0
                                             : delay.key * feedsPerDelay;
    for (std::size_t index = 0; index < drafted_; ++index) {
        if (drafts_[index].feed.key == key) {
            return drafts_[index];
        }
    }
    Draft& draft = drafts_[drafted_++];
    draft.feed = {key, delay.frames, delay.slope, lag * rate_, 0};
    draft.used = 0;
    draft.firstChannel = firstChannel;
    return draft;
}

void Panner::add(const Bands& energy, Vec3f direction, float diffuse, const Delay& delay,
                 std::uint32_t firstChannel) {
    if (direction == Vec3f(0)) {
        direction.z = -1;
        diffuse = 1;
    }
    panning_.entries.clear();
    panning_.side = 0;
    layout_.pan(direction, diffuse, panning_);
    side_ = side_ + energy * panning_.side;
    const Bands details = layout_.hasPinnae ? asDetails(energy) : energy;
    Draft* unlagged = nullptr;
    for (const Panning::Entry& entry : panning_.entries) {
        const bool detail = entry.channel >= layout_.size();
        const std::uint32_t output = detail ? entry.channel - layout_.size() : entry.channel;
        Draft& draft = entry.lag == 0 && unlagged != nullptr
                           ? *unlagged
                           : draftFor(delay, entry.lag, output, firstChannel);
        unlagged = entry.lag == 0 ? &draft : unlagged;
        const Bands share = (detail ? details : energy) * entry.weight;
        const std::uint32_t bit = 1U << entry.channel;
        Bands& value = draft.values[entry.channel];
        value = (draft.used & bit) != 0 ? value + share : share;
        draft.used |= bit;
    }
}

void Panner::addArrivals(const Sound& sound, const Delays& delays) {
    Bands total;
    Vec3f mean(0);
    for (const Sound::Part& part : sound.arrivals) {
        const Bands energy = part.gains * part.gains + noEnergy;
        total = total + energy;
        mean += sum(energy) * part.direction;
    }
    // `diffuse` is the spread that the arrivals' directions do not account for, such as an area's.
    const float diffuse = std::clamp(sound.spread - 1 + glm::length(mean / sum(total)), 0.F, 1.F);
    const Bands dry = sound.dry * sound.dry;
    for (std::size_t index = 0; index < sound.arrivals.size(); ++index) {
        const Sound::Part& part = sound.arrivals[index];
        const float focus = sound.measured && part.metres > 0 ? focusAt(part.metres) : 1;
        add((part.gains * part.gains + noEnergy) / total * dry, part.direction,
            1 - (1 - diffuse) * focus, delays.arrivals[index], firstDryChannel);
    }
}

Bands Panner::energyIn(std::uint32_t channel) const {
    Bands energy;
    for (std::size_t index = settled_; index < drafted_; ++index) {
        if ((drafts_[index].used >> channel & 1U) != 0) {
            energy = energy + drafts_[index].values[channel];
        }
    }
    return energy;
}

// Turns a channel's energies into gains. Copies of one signal add by amplitude in the bands where
// their delays are alike, so there they are turned down until the energy is right.
void Panner::settleChannel(std::uint32_t channel, const Bands& kept) {
    const Bands hertz = hertzOfRows(channel >= layout_.size());
    InlineVector<Draft*, mostPartsTogether> own;
    Bands wanted;
    Bands extra;
    for (std::size_t index = settled_; index < drafted_; ++index) {
        Draft& draft = drafts_[index];
        if ((draft.used >> channel & 1U) == 0) {
            continue;
        }
        Bands& value = draft.values[channel];
        wanted = wanted + value;
        value = sqrt(value * kept);
        for (const Draft* other : own) {
            const float apart =
                draft.feed.travel + draft.feed.lag - other->feed.travel - other->feed.lag;
            const float quarterCyclesPerHertz = 4 * std::abs(apart) / rate_;
            if (quarterCyclesPerHertz * hertz[0] < 1) {
                const Bands quarterCycles = hertz * quarterCyclesPerHertz;
                extra = extra + max(2 - 2 * quarterCycles * quarterCycles, 0) * value *
                                    other->values[channel];
            }
        }
        own.add(&draft);
    }
    if (sum(extra) > 0) {
        wanted = wanted * kept + noEnergy;
        const Bands scale = sqrt(wanted / (wanted + extra));
        for (Draft* draft : own) {
            draft->values[channel] = draft->values[channel] * scale;
        }
    }
}

// Turns the energies that were added since the last call into gains.
void Panner::settle(float commonToSide) {
    const std::span fresh = std::span(drafts_).subspan(settled_, drafted_ - settled_);
    if (layout_.ambisonic) {
        std::array<Bands, mostPartsTogether> energies;
        std::ranges::transform(fresh, energies.begin(), [](Draft& each) { return each.values[0]; });
        settleChannel(0, 1);
        for (std::size_t index = 0; index < fresh.size(); ++index) {
            auto& values = fresh[index].values;
            const Bands scale = values[0] / max(energies[index], std::numeric_limits<float>::min());
            for (std::uint32_t channel = 1; channel < layout_.size(); ++channel) {
                values[channel] = values[channel] * scale;
            }
        }
    } else if (commonToSide > 0) {
        Bands common = energyIn(0);
        for (std::uint32_t output = 1; output < layout_.size(); ++output) {
            common = min(common, energyIn(output));
        }
        const Bands moved = common * commonToSide;
        side_ = side_ + moved;
        for (std::uint32_t output = 0; output < layout_.size(); ++output) {
            const Bands kept = 1 - moved / (energyIn(output) + noEnergy);
            settleChannel(output, kept);
            if (layout_.hasPinnae) {
                settleChannel(output + layout_.size(), asDetails(kept));
            }
        }
    } else {
        std::uint32_t used = 0;
        for (const Draft& draft : fresh) {
            used |= draft.used;
        }
        for (; used != 0; used &= used - 1) {
            settleChannel(static_cast<std::uint32_t>(std::countr_zero(used)), 1);
        }
    }
    settled_ = drafted_;
}

void Panner::write(PannedSound& panned, const Draft* withSide) const {
    panned.feeds.clear();
    panned.channels.clear();
    for (const Draft& draft : std::span(drafts_).first(drafted_)) {
        const std::size_t before = panned.channels.size();
        for (std::uint32_t used = draft.used; used != 0; used &= used - 1) {
            const auto channel = static_cast<std::uint32_t>(std::countr_zero(used));
            panned.channels.push_back({draft.values[channel], draft.firstChannel + channel});
        }
        if (&draft == withSide && sum(side_) > 0) {
            panned.channels.push_back({sqrt(side_), sideChannel});
        }
        panned.feeds.add(draft.feed).channelCount =
            static_cast<std::uint32_t>(panned.channels.size() - before);
    }
}

void Panner::pan(const Sound& sound, const Delays& delays, const glm::mat3& axes,
                 PannedSound& panned) {
    settled_ = drafted_ = 0;
    side_ = 0;
    if (sum(sound.dry) > 0) {
        addArrivals(sound, delays);
        settle(layout_.commonToSide(sound.spread));
    }
    const Draft& loudest = draftFor(delays.arrivals[delays.loudest], 0, 0, firstDryChannel);
    settled_ = drafted_;
    for (std::size_t index = 0; index < sound.echoes.size(); ++index) {
        const Sound::Part& echo = sound.echoes[index];
        add(echo.gains * echo.gains, echo.direction, 0, delays.echoes[index], firstWetChannel);
    }
    if (!sound.echoes.empty()) {
        settle(0);
    }
    const bool rings = sound.tail && sum(sound.tail->gains) > 0;
    const Draft& wet = rings ? draftFor(delays.tail, 0, 0, firstDecayChannel) : loudest;
    write(panned, &loudest);

    panned.epoch = sound.epoch;
    panned.wetFeed = static_cast<std::uint32_t>(&wet - drafts_.data());
    panned.wet = sound.tail ? 0 : sound.wet;
    panned.sends = sound.sends;
    panned.tailLean.reset();
    if (rings) {
        // The tail's feed is the last, so its channels can be appended to the list.
        panned.feeds[panned.wetFeed].channelCount =
            shareAmongDecayClasses(*sound.tail, sound.sends, panned.channels);
        panned.tailLean = axes * sound.tail->lean;
    }
}

void Panner::panReverb(const Vec3f& direction, float diffuse, float energy, PannedSound& panned) {
    settled_ = drafted_ = 0;
    add(energy, direction, diffuse, {1, leastDelay(), 0, true}, firstWetChannel);
    settle(0);
    write(panned, nullptr);
}

} // namespace earshot::detail
