#include <earshot/middleware.h>

#include <algorithm>
#include <cfloat>
#include <cmath>

#include "acoustics/attenuation.h"
#include "api/middleware_input.h"
#include "api/middleware_reverb.h"
#include "base/bands.h"

namespace earshot::detail {

template <> constexpr std::size_t firstSize<EarshotWwise> = offsetof(EarshotWwise, reverb_index);
template <> constexpr std::size_t firstSize<EarshotFmod> = offsetof(EarshotFmod, reverb_index);
template <> constexpr std::size_t firstSize<EarshotEfx> = offsetof(EarshotEfx, reverb_index);

namespace {

// A gain below this is too small to divide by.
constexpr float leastDivisor = 1e-12f;

float withinUnit(float value) { return std::clamp(value, 0.0f, 1.0f); }

// Converts one result to the parameters of a middleware that is set up as `def` says.
class Handover {
public:
    Handover(const EarshotResult* result, EarshotVec3 listener, const EarshotMiddlewareDef* def)
        : result_(readStruct(result, EarshotResult{}, "result")), listener_(listener),
          def_(readMiddlewareDef(def)) {
        require(std::isfinite(listener_.x + listener_.y + listener_.z), "listener is not finite");
        checkResult(result_);
        wetDistanceGain_ = wetGain(result_.distance_gain, result_.wet_rolloff);
    }

    EarshotWwise wwise() const {
        auto values = withReverbChoice<EarshotWwise>();
        const float excess = wwiseExcess();
        const EarshotWwiseArrival whole =
            wwiseArrival(result_.direction, dryShare(kilohertzBand) / excess);
        values.position = whole.position;
        values.obstruction = whole.obstruction;
        values.occlusion = whole.occlusion;
        values.dry_volume = dryVolume(kilohertzBand) * excess;
        values.wet_volume = wetVolume(kilohertzBand);
        values.arrival_count = std::max(result_.arrival_count, 1u);
        values.arrivals[0] = whole;

        float loudest = 0;
        for (std::uint32_t i = 0; i < result_.arrival_count; ++i) {
            loudest = std::max(loudest, result_.arrivals[i].gains[kilohertzBand]);
        }
        for (std::uint32_t i = 0; i < result_.arrival_count; ++i) {
            const EarshotArrival& arrival = result_.arrivals[i];
            const float gain = arrival.gains[kilohertzBand];
            const float dry = share(gain, result_.open_dry, kilohertzBand, dryShare(kilohertzBand));
            values.arrivals[i] = wwiseArrival(arrival.direction, dry / excess);
            if (def_.curves == EARSHOT_CURVES_ANY && loudest > 0) {
                // A weaker arrival is more obstructed, so that it fades out before it disappears.
                values.arrivals[i].obstruction = 1 - (1 - whole.obstruction) * (gain / loudest);
            }
        }
        values.image_count = reflects() ? result_.echo_count : 0;
        for (std::uint32_t i = 0; i < values.image_count; ++i) {
            values.images[i] = wwiseImage(result_.echoes[i]);
        }
        return values;
    }

    EarshotFmod fmod() const {
        auto values = withReverbChoice<EarshotFmod>();
        values.position = positionToward(result_.direction);
        if (def_.curves == EARSHOT_CURVES_ANY) {
            values.direct_occlusion = withinUnit(result_.occlusion + result_.obstruction);
            values.reverb_occlusion = reflects() ? 0 : result_.occlusion;
        } else {
            values.direct_occlusion = curveValue(dryShare(kilohertzBand), def_.obstruction_range);
            values.reverb_occlusion = curveValue(wetShare(kilohertzBand), def_.occlusion_range);
        }
        values.dry_volume = dryVolume(kilohertzBand);
        values.wet_volume = wetVolume(kilohertzBand);
        return values;
    }

    EarshotEfx efx() const {
        Bands dry;
        Bands wet;
        for (std::size_t band = 0; band < bandCount; ++band) {
            dry[band] =
                def_.leave_distance != 0 ? dryShare(band) * dryVolume(band) : result_.dry[band];
            wet[band] = def_.leave_distance != 0 || reflects()
                            ? wetShare(band) * wetVolume(band)
                            : result_.wet[band] / def_.reverb_gain;
        }
        auto values = withReverbChoice<EarshotEfx>();
        values.position = positionToward(result_.direction);
        values.direct_gain = withinUnit(dry[band500]);
        values.direct_gain_hf = shelfGain(dry);
        values.send_gain = withinUnit(wet[band500]);
        values.send_gain_hf = shelfGain(wet);
        return values;
    }

private:
    static constexpr std::size_t band500 = 3;

    static float shelfGain(const Bands& gains) {
        return gains[band500] > 0 ? withinUnit(atFiveKilohertz(gains) / gains[band500]) : 1;
    }

    bool reflects() const { return result_.reflections != 0; }

    template <class Values> Values withReverbChoice() const {
        const ReverbChoice choice = chooseReverb(result_, def_);
        Values values{};
        values.reverb_index = choice.index;
        values.reverb_blend = choice.blend;
        return values;
    }

    EarshotVec3 positionToward(const EarshotDirection& direction) const {
        return positionAlong(direction, result_.distance);
    }
    EarshotVec3 positionAlong(const EarshotDirection& direction, double distance) const {
        return {listener_.x + direction.x * distance, listener_.y + direction.y * distance,
                listener_.z + direction.z * distance};
    }

    // The share of the sound that the level's geometry leaves. A source that would be silent even
    // in the open gives `ifSilent`, because the middleware's own distance curve may keep it
    // audible.
    float share(float gain, float open, std::size_t band, float ifSilent) const {
        const float reference = open * result_.air[band];
        return withinUnit(reference > leastDivisor ? gain / reference : ifSilent);
    }
    float dryShare(std::size_t band) const {
        return share(result_.dry[band], result_.open_dry, band,
                     1 - result_.occlusion - result_.obstruction);
    }
    // With a wet_gain of 0, Wwise's occlusion must still leave room for the dry sound. Reflections
    // are not a share of the open sound, so the volume carries them instead.
    float wetShare(std::size_t band) const {
        if (reflects()) {
            return 1;
        }
        return share(result_.wet[band], result_.open_wet, band,
                     std::max(1 - result_.occlusion, dryShare(band)));
    }

    bool leavesAll() const { return def_.leave_distance != 0 && def_.distance_only == 0; }

    // The part of the unoccluded gain `open` that the middleware does not apply itself.
    float volume(float open, float distanceGain, std::size_t band) const {
        if (leavesAll()) {
            return 1;
        }
        if (def_.leave_distance == 0) {
            return open * result_.air[band];
        }
        return distanceGain > leastDivisor ? open / distanceGain : 0;
    }
    float dryVolume(std::size_t band) const {
        return volume(result_.open_dry, result_.distance_gain, band);
    }
    float wetVolume(std::size_t band) const {
        const float whole = reflects() ? reflectedVolume(reverbGains(result_, def_)[band], band)
                                       : volume(result_.open_wet, wetDistanceGain_, band);
        return whole / def_.reverb_gain;
    }
    // A reflected sound's gain, divided by what the middleware applies to a send itself.
    float reflectedVolume(float gain, std::size_t band) const {
        if (def_.leave_distance == 0) {
            return gain;
        }
        const float applied =
            (leavesAll() ? result_.open_wet : wetDistanceGain_) * result_.air[band];
        return applied > leastDivisor ? gain / applied : 0;
    }

    // curveValue() is the value at which the middleware's curve gives `gain`, and curveGain() is
    // its inverse.
    float curveValue(float gain, float range) const {
        return withinUnit(def_.curves == EARSHOT_CURVES_LINEAR
                              ? 1 - gain
                              : -20 * std::log10(std::max(gain, FLT_MIN)) / range);
    }
    float curveGain(float value, float range) const {
        return def_.curves == EARSHOT_CURVES_LINEAR ? 1 - value
                                                    : std::pow(10.0f, -value * range / 20);
    }

    // A cone can favour the clearest path, so that the dry sound loses less than the reverb.
    // Wwise's obstruction and occlusion cannot express that, so this returns the extra factor for
    // the dry volume.
    float wwiseExcess() const {
        if (def_.curves == EARSHOT_CURVES_ANY || leavesAll()) {
            return 1;
        }
        const float left = leftByOcclusion();
        return left > leastDivisor ? std::max(dryShare(kilohertzBand) / left, 1.0f) : 1;
    }

    float wwiseOcclusion() const {
        return curveValue(wetShare(kilohertzBand), def_.occlusion_range);
    }
    float leftByOcclusion() const {
        return std::max(curveGain(wwiseOcclusion(), def_.occlusion_range), FLT_MIN);
    }

    // Wwise applies both curves to the dry sound, so obstruction supplies only the loss that
    // occlusion does not.
    EarshotWwiseArrival wwiseArrival(const EarshotDirection& direction, float dry) const {
        if (def_.curves == EARSHOT_CURVES_ANY && reflects()) {
            return {positionToward(direction), withinUnit(result_.occlusion + result_.obstruction),
                    0};
        }
        if (def_.curves == EARSHOT_CURVES_ANY) {
            return {positionToward(direction), result_.obstruction, result_.occlusion};
        }
        return {positionToward(direction),
                curveValue(dry / leftByOcclusion(), def_.obstruction_range), wwiseOcclusion()};
    }

    EarshotWwiseImage wwiseImage(const EarshotEcho& echo) const {
        // An image at the listener would have no direction.
        constexpr double leastScale = 0.01;
        const double scale = echo.distance > 0 ? 1 - dryDistance(result_) / echo.distance : 1;
        return {positionAlong(echo.direction, echo.distance), echo.id,
                reflectedVolume(echo.gains[kilohertzBand], kilohertzBand),
                static_cast<float>(std::max(scale, leastScale)), 0};
    }

    EarshotResult result_;
    EarshotVec3 listener_;
    EarshotMiddlewareDef def_;
    float wetDistanceGain_ = 1;
};

} // namespace
} // namespace earshot::detail

using namespace earshot::detail;

EarshotStatus earshot_middleware_def_init(EarshotMiddlewareDef* def, size_t size) {
    return initStruct(__func__, def, size, middlewareDefaults);
}

EarshotStatus earshot_wwise_init(EarshotWwise* values, size_t size) {
    return initStruct(__func__, values, size, EarshotWwise{});
}

EarshotStatus earshot_fmod_init(EarshotFmod* values, size_t size) {
    return initStruct(__func__, values, size, EarshotFmod{});
}

EarshotStatus earshot_efx_init(EarshotEfx* values, size_t size) {
    return initStruct(__func__, values, size, EarshotEfx{});
}

EarshotStatus earshot_result_to_wwise(const EarshotResult* result, EarshotVec3 listener,
                                      const EarshotMiddlewareDef* def, EarshotWwise* values) {
    return guarded(__func__,
                   [&] { writeStruct(values, Handover(result, listener, def).wwise(), "values"); });
}

EarshotStatus earshot_result_to_fmod(const EarshotResult* result, EarshotVec3 listener,
                                     const EarshotMiddlewareDef* def, EarshotFmod* values) {
    return guarded(__func__,
                   [&] { writeStruct(values, Handover(result, listener, def).fmod(), "values"); });
}

EarshotStatus earshot_result_to_efx(const EarshotResult* result, EarshotVec3 listener,
                                    const EarshotMiddlewareDef* def, EarshotEfx* values) {
    return guarded(__func__,
                   [&] { writeStruct(values, Handover(result, listener, def).efx(), "values"); });
}
