#include "api/render_sound.h"

#include <span>

#include "acoustics/material.h"
#include "api/boundary.h"

namespace earshot::detail {
namespace {

constexpr float greatestFloat = std::numeric_limits<float>::max();
// Gains are clamped to this, so that no product of a gain and a sample can overflow.
constexpr float loudestVoiceGain = 1e6F;

constexpr float longestMetres = 1e6F;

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

float readSpread(float spread, const char* name = "spread") {
    constexpr float rounding = 1e-3F;
    if (!(spread > -rounding && spread < 1 + rounding)) {
        requireRange(spread, 0, 1, name);
    }
    return std::clamp(spread, 0.F, 1.F);
}

float readTravelledMetres(float distance, float unitsPerMetre) {
    requireRange(distance, 0, greatestFloat, "distance");
    return std::min(distance / unitsPerMetre, longestMetres);
}

Vec3 readMetres(const EarshotVec3& position, float unitsPerMetre, const char* message) {
    const Vec3 metres = Vec3(position.x, position.y, position.z) * (1.0 / unitsPerMetre);
    require(std::isfinite(lengthSquared(metres)), message);
    return metres;
}

// A result of release 1.0's size has no axes.
ListenerPose readListenerPose(const EarshotResult& result, float unitsPerMetre) {
    ListenerPose pose;
    float squares = 0;
    for (int axis = 0; axis < 3; ++axis) {
        const EarshotDirection& given = result.listener_axes[axis];
        pose.axes[axis] = {given.x, given.y, given.z};
        squares += glm::dot(pose.axes[axis], pose.axes[axis]);
    }
    if (squares == 0) {
        return {};
    }
    require(std::abs(squares - 3) < 0.1F, "listener_axes are neither three unit vectors nor all 0");
    pose.position =
        readMetres(result.listener_position, unitsPerMetre, "listener_position is not finite");
    pose.known = true;
    return pose;
}

void readReflections(const EarshotResult& result, float unitsPerMetre, Sound& sound) {
    const EarshotReverb& reverb = result.reverb;
    requireRange(reverb.delay, 0, greatestFloat, "reverb.delay");
    sound.tail = {readVoiceGains(reverb.gains, "reverb.gains"),
                  readVoiceGains(reverb.decay_times, "reverb.decay_times"),
                  std::min(reverb.delay * soundSpeed, longestMetres),
                  readHeardDirection(reverb.local) *
                      (1 - readSpread(reverb.spread, "reverb.spread"))};
    requireRange(result.echo_count, 0, EARSHOT_MAX_ECHOES, "echo_count");
    for (const EarshotEcho& echo : std::span(result.echoes, result.echo_count)) {
        require(std::ranges::count(sound.echoes, echo.id, &Sound::Part::id) == 0,
                "two echoes have one id");
        const Vec3f direction = readHeardDirection(echo.local);
        sound.echoes.add({echo.id, readTravelledMetres(echo.distance, unitsPerMetre),
                          direction != Vec3f(0) ? direction : Vec3f(0, 0, -1),
                          readVoiceGains(echo.gains, "an echo's gain")});
    }
}

} // namespace

void readResult(const EarshotResult& result, GivenSound& given) {
    requireRange(result.arrival_count, 0, EARSHOT_MAX_ARRIVALS, "arrival_count");
    requireRange(result.send_count, 0, EARSHOT_MAX_SENDS, "send_count");
    requireRange(result.units_per_metre, 0, greatestFloat, "units_per_metre");
    const float units = result.units_per_metre > 0 ? result.units_per_metre : 1;

    Sound& sound = given.sound;
    sound.epoch = result.epoch;
    sound.spread = readSpread(result.spread);
    sound.measured = true;
    sound.dry = readVoiceGains(result.dry, "dry");
    sound.wet = readVoiceGains(result.wet, "wet");
    // Release 1.0 did not read these fields, so nonsense in them is not refused.
    const Vec3 position =
        Vec3(result.position.x, result.position.y, result.position.z) * (1.0 / units);
    const float gain = result.open_dry / result.distance_gain;
    sound.emitter = {std::isfinite(lengthSquared(position)) ? position : Vec3(0),
                     gain >= 0 && gain < greatestFloat ? gain : 0};
    sound.listener = readListenerPose(result, units);
    require(std::isfinite(result.time), "time is not finite");
    given.time = sound.listener.known ? std::optional(result.time) : std::nullopt;

    sound.arrivals.clear();
    if (result.arrival_count == 0) {
        sound.arrivals.add(
            {0, readTravelledMetres(result.distance, units), readHeardDirection(result.local), 1});
    }
    for (const EarshotArrival& arrival : std::span(result.arrivals, result.arrival_count)) {
        // Make the ids unique, because a result that the host filled in itself may leave them all
        // 0.
        std::uint32_t id = arrival.id;
        while (std::ranges::count(sound.arrivals, id, &Sound::Part::id) > 0) {
            --id;
        }
        sound.arrivals.add({id, readTravelledMetres(arrival.distance, units),
                            readHeardDirection(arrival.local),
                            readVoiceGains(arrival.gains, "an arrival's gain")});
    }
    sound.sends.clear();
    for (const EarshotSend& send : std::span(result.sends, result.send_count)) {
        requireRange(send.amount, 0, 1, "a send's amount");
        requireRange(send.decay_time, 0.05F, 60, "a send's decay_time");
        sound.sends.add({send.environment.id, send.amount, send.decay_time});
    }
    sound.tail.reset();
    sound.echoes.clear();
    if (readFlag(result.reflections, "reflections")) {
        readReflections(result, units, sound);
    }
}

Sound soundOfPlain(const EarshotPlainSound& plain) {
    requireRange(plain.dry, 0, loudestVoiceGain, "dry");
    requireRange(plain.wet, 0, loudestVoiceGain, "wet");
    requireRange(plain.occlusion, 0, 1, "occlusion");
    requireRange(plain.obstruction, 0, 1, "obstruction");
    requireRange(plain.metres, 0, greatestFloat, "metres");
    // The gains are those of one material with the given obstruction.
    const auto passed = [](float blocked) {
        return blocked < 1 ? gainsFromLoss(lossFromObstruction(blocked)) : Bands(0);
    };

    Sound sound;
    sound.epoch = plain.epoch;
    sound.spread = readSpread(plain.spread);
    sound.dry = passed(plain.occlusion + plain.obstruction) * plain.dry;
    sound.wet = passed(plain.occlusion) * plain.wet;
    sound.arrivals.add(
        {0, readTravelledMetres(plain.metres, 1), readHeardDirection(plain.local), 1});
    if (plain.decay_time != 0) {
        requireRange(plain.decay_time, 0.05F, 60, "decay_time");
        sound.sends.add({0, 1, plain.decay_time});
    }
    return sound;
}

} // namespace earshot::detail
