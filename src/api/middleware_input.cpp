#include "api/middleware_input.h"

#include <cfloat>
#include <cmath>
#include <span>

namespace earshot::detail {
namespace {

void requireBandValues(const float (&values)[EARSHOT_BAND_COUNT], const char* name) {
    for (const float value : values) {
        requireRange(value, 0, FLT_MAX, name);
    }
}

void requireDirection(const EarshotDirection& direction, const char* name) {
    requireRange(std::hypot(direction.x, direction.y, direction.z), 0, 1.01, name);
}

void checkReflections(const EarshotResult& result) {
    requireRange(result.units_per_metre, FLT_MIN, FLT_MAX, "result.units_per_metre");
    const EarshotReverb& reverb = result.reverb;
    requireBandValues(reverb.gains, "result.reverb.gains");
    requireBandValues(reverb.decay_times, "result.reverb.decay_times");
    requireRange(reverb.delay, 0, FLT_MAX, "result.reverb.delay");
    requireRange(reverb.spread, 0, 1, "result.reverb.spread");
    requireDirection(reverb.direction, "the length of result.reverb.direction");
    requireDirection(reverb.local, "the length of result.reverb.local");
    requireRange(result.echo_count, 0, EARSHOT_MAX_ECHOES, "result.echo_count");
    for (const EarshotEcho& echo : std::span(result.echoes, result.echo_count)) {
        requireBandValues(echo.gains, "an echo's gain");
        requireRange(echo.distance, 0, FLT_MAX, "an echo's distance");
        requireDirection(echo.direction, "the length of an echo's direction");
    }
    for (const EarshotArrival& arrival : std::span(result.arrivals, result.arrival_count)) {
        requireRange(arrival.distance, 0, FLT_MAX, "an arrival's distance");
    }
    requireRange(result.send_count, 0, EARSHOT_MAX_SENDS, "result.send_count");
    for (const EarshotSend& send : std::span(result.sends, result.send_count)) {
        requireRange(send.amount, 0, 1, "a send's amount");
        requireRange(send.decay_time, 0, FLT_MAX, "a send's decay_time");
    }
}

} // namespace

EarshotMiddlewareDef readMiddlewareDef(const EarshotMiddlewareDef* given) {
    if (given == nullptr) {
        return middlewareDefaults;
    }
    const EarshotMiddlewareDef def = readStruct(given, middlewareDefaults, "def");
    readFlag(def.leave_distance, "leave_distance");
    requireRange(def.curves, EARSHOT_CURVES_ANY, EARSHOT_CURVES_LINEAR, "curves");
    requireRange(def.occlusion_range, 0.1, 200, "occlusion_range");
    requireRange(def.obstruction_range, 0.1, 200, "obstruction_range");
    require(def.reserved == 0, "reserved must be 0");
    readFlag(def.distance_only, "distance_only");
    require(def.reverb_count > 0, "reverb_count is 0, but must be 1 or more");
    requireRange(def.shortest_decay, 0.01F, 1000, "shortest_decay");
    requireRange(def.longest_decay, 0.01F, 1000, "longest_decay");
    require(def.longest_decay > def.shortest_decay, "longest_decay must be above shortest_decay");
    requireRange(def.reverb_kind, EARSHOT_REVERB_ANY, EARSHOT_REVERB_WWISE, "reverb_kind");
    requireRange(def.reverb_gain, 0.001F, 1000, "reverb_gain");
    readFlag(def.separate_echoes, "separate_echoes");
    return def;
}

void checkResult(const EarshotResult& result) {
    requireRange(result.distance, 0, FLT_MAX, "result.distance");
    requireRange(result.distance_gain, 0, FLT_MAX, "result.distance_gain");
    requireRange(result.wet_rolloff, 0, 4, "result.wet_rolloff");
    requireRange(result.open_dry, 0, FLT_MAX, "result.open_dry");
    requireRange(result.open_wet, 0, FLT_MAX, "result.open_wet");
    requireRange(result.occlusion, 0, 1, "result.occlusion");
    requireRange(result.obstruction, 0, 1, "result.obstruction");
    requireBandValues(result.dry, "result.dry");
    requireBandValues(result.wet, "result.wet");
    requireBandValues(result.air, "result.air");
    requireDirection(result.direction, "the length of result.direction");
    requireRange(result.arrival_count, 0, EARSHOT_MAX_ARRIVALS, "result.arrival_count");
    for (const EarshotArrival& arrival : std::span(result.arrivals, result.arrival_count)) {
        requireBandValues(arrival.gains, "an arrival's gain");
        requireDirection(arrival.direction, "the length of an arrival's direction");
    }
    if (readFlag(result.reflections, "result.reflections")) {
        checkReflections(result);
    }
}

} // namespace earshot::detail
