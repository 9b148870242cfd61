#include "api/render_sound.h"

#include "acoustics/material.h"
#include "api/boundary.h"

namespace earshot::detail {
namespace {

constexpr float greatestFloat = std::numeric_limits<float>::max();
// Gains stop here, so that no product of a gain and a sample can overflow.
constexpr float loudestVoiceGain = 1e6F;

Bands readVoiceGains(const float* gains, const char* name) {
    Bands bands;
    std::copy_n(gains, bandCount, bands.values.begin());
    const auto wrong = [](float gain, float most) { return gain >= 0 && gain <= most ? 0.F : 1.F; };
    if (sum(eachBand(bands, greatestFloat, wrong)) > 0) {
        for (const float gain : bands.values) {
            requireRange(gain, 0, greatestFloat, name);
        }
    }
    return min(bands, loudestVoiceGain);
}

Vec3f readHeardDirection(const EarshotDirection& local) {
    const Vec3 direction(local.x, local.y, local.z);
    require(std::isfinite(lengthSquared(direction)), "local is not finite");
    return unitOr(direction, Vec3(0));
}

float readSpread(float spread) {
    constexpr float rounding = 1e-3F;
    if (!(spread > -rounding && spread < 1 + rounding)) {
        requireRange(spread, 0, 1, "spread");
    }
    return std::clamp(spread, 0.F, 1.F);
}

float readTravelledMetres(float distance, float unitsPerMetre) {
    requireRange(distance, 0, greatestFloat, "distance");
    return std::min(distance / unitsPerMetre, 1e6F);
}

// Sends what the environments leave of a sound to a reverb with its own decay time. That is rounded
// to a power of the square root of 2, so that voices in like rooms share a reverb.
void sendToOwnDecay(const EarshotReverb& reverb, Sound& sound) {
    for (const float time : reverb.decay_times) {
        requireRange(time, 0, greatestFloat, "reverb.decay_times");
    }
    const float decayTime =
        reverb.decay_times[kilohertzBand - 1] / 2 + reverb.decay_times[kilohertzBand] / 2;
    float left = 1;
    for (std::uint32_t i = 0; i < sound.sendCount; ++i) {
        left -= sound.sends[i].amount;
    }
    if (left > 0 && decayTime > 0 && sound.sendCount < sound.sends.size()) {
        const float rounded = std::exp2(std::round(2 * std::log2(decayTime)) / 2);
        sound.sends[sound.sendCount++] = {0, left, std::clamp(rounded, 0.05F, 60.F)};
    }
}

} // namespace

Sound soundOfResult(const EarshotResult& result) {
    requireRange(result.arrival_count, 0, EARSHOT_MAX_ARRIVALS, "arrival_count");
    requireRange(result.send_count, 0, EARSHOT_MAX_SENDS, "send_count");
    requireRange(result.units_per_metre, 0, greatestFloat, "units_per_metre");
    const float units = result.units_per_metre > 0 ? result.units_per_metre : 1;

    Sound sound;
    sound.epoch = result.epoch;
    sound.spread = readSpread(result.spread);
    sound.dry = readVoiceGains(result.dry, "dry");
    sound.wet = readVoiceGains(result.wet, "wet");
    if (result.arrival_count == 0) {
        sound.parts[0] = {0, readTravelledMetres(result.distance, units),
                          readHeardDirection(result.local), 1};
    }
    sound.partCount = std::max(result.arrival_count, 1U);
    for (std::uint32_t i = 0; i < result.arrival_count; ++i) {
        const EarshotArrival& arrival = result.arrivals[i];
        sound.parts[i] = {arrival.id, readTravelledMetres(arrival.distance, units),
                          readHeardDirection(arrival.local),
                          readVoiceGains(arrival.gains, "an arrival's gain")};
    }
    sound.sendCount = result.send_count;
    for (std::uint32_t i = 0; i < result.send_count; ++i) {
        const EarshotSend& send = result.sends[i];
        requireRange(send.amount, 0, 1, "a send's amount");
        requireRange(send.decay_time, 0.05F, 60, "a send's decay_time");
        sound.sends[i] = {send.environment.id, send.amount, send.decay_time};
    }
    if (readFlag(result.reflections, "reflections")) {
        sendToOwnDecay(result.reverb, sound);
    }
    return sound;
}

Sound soundOfPlain(const EarshotPlainSound& plain) {
    requireRange(plain.dry, 0, loudestVoiceGain, "dry");
    requireRange(plain.wet, 0, loudestVoiceGain, "wet");
    requireRange(plain.occlusion, 0, 1, "occlusion");
    requireRange(plain.obstruction, 0, 1, "obstruction");
    requireRange(plain.metres, 0, greatestFloat, "metres");
    // As if through one material with that obstruction.
    const auto passed = [](float blocked) {
        return blocked < 1 ? gainsFromLoss(lossFromObstruction(blocked)) : Bands(0);
    };

    Sound sound;
    sound.epoch = plain.epoch;
    sound.spread = readSpread(plain.spread);
    sound.dry = passed(plain.occlusion + plain.obstruction) * plain.dry;
    sound.wet = passed(plain.occlusion) * plain.wet;
    sound.parts[0] = {0, readTravelledMetres(plain.metres, 1), readHeardDirection(plain.local), 1};
    if (plain.decay_time != 0) {
        requireRange(plain.decay_time, 0.05F, 60, "decay_time");
        sound.sends[sound.sendCount++] = {0, 1, plain.decay_time};
    }
    return sound;
}

} // namespace earshot::detail
