// From results with reflections to a middleware's sends, reverb effects and image sources.
#include <earshot/middleware.h>

#include <algorithm>

#include "world/helpers.h"

namespace {

earshot::Result ringing(float wet, float decayTime, EarshotDirection from = {1, 0, 0}) {
    earshot::Result result;
    result.units_per_metre = 1;
    result.distance = 34.3F;
    result.direction = result.local = {0, 0, -1};
    result.distance_gain = result.open_dry = result.open_wet = 1;
    result.reflections = 1;
    std::ranges::fill(result.air, 1.F);
    std::ranges::fill(result.wet, wet);
    std::ranges::fill(result.reverb.gains, wet);
    std::ranges::fill(result.reverb.decay_times, decayTime);
    result.reverb.delay = 0.12F;
    result.reverb.direction = result.reverb.local = from;
    result.reverb.spread = 0.5F;
    return result;
}

// Four effects serve 0.4, 0.8, 1.6 and 3.2 seconds.
EarshotMiddlewareDef withReverbs(std::uint32_t count) {
    EarshotMiddlewareDef def;
    earshot_middleware_def_init(&def, sizeof def);
    def.leave_distance = 0;
    def.reverb_count = count;
    return def;
}

EarshotReverbEffect effectOf(const std::vector<earshot::Result>& results,
                             const EarshotMiddlewareDef& def, std::uint32_t index = 0) {
    EarshotReverbEffect effect;
    earshot_reverb_effect_init(&effect, sizeof effect);
    EXPECT_EQ(earshot_results_to_reverb(results.data(), static_cast<std::uint32_t>(results.size()),
                                        sizeof results[0], &def, index, &effect),
              EARSHOT_OK)
        << earshot_last_error();
    return effect;
}

EarshotWwise wwiseOf(const EarshotResult& result, const EarshotMiddlewareDef& def) {
    EarshotWwise values;
    earshot_wwise_init(&values, sizeof values);
    EXPECT_EQ(earshot_result_to_wwise(&result, {1, 2, 3}, &def, &values), EARSHOT_OK);
    return values;
}

TEST(MiddlewareReverb, AnEffectIsTheMeanOfItsSoundsByEnergy) {
    const EarshotReverbEffect effect =
        effectOf({ringing(0.3F, 1), ringing(0.4F, 2, {0, 1, 0})}, withReverbs(1));
    EXPECT_NEAR(effect.level, 0.5, 1e-5);
    EXPECT_NEAR(effect.decay_time, std::pow(2, 0.64), 1e-4);
    EXPECT_NEAR(effect.decay_hf_ratio, 1, 1e-4);
    EXPECT_NEAR(effect.pre_delay, 0.02, 1e-4);
    EXPECT_AT(effect.pan, 0.18, 0.32, 0);
    EXPECT_EQ(effectOf({}, withReverbs(1)).level, 0);
}

TEST(MiddlewareReverb, ASoundCrossesFromOneEffectToTheNextWithNoJump) {
    const EarshotMiddlewareDef def = withReverbs(4);
    double last = 0;
    for (int step = 0; step <= 300; ++step) {
        const auto seconds = static_cast<float>(0.2 * std::pow(2, step / 60.0));
        const EarshotWwise values = wwiseOf(ringing(0.5F, seconds), def);
        const double place = values.reverb_index + double{values.reverb_blend};
        EXPECT_NEAR(place, std::exchange(last, place), 0.04) << seconds;
        if (step % 60 == 0) {
            EXPECT_EQ(place, std::clamp(step / 60 - 1, 0, 3)) << seconds;
        }
        EXPECT_NEAR(values.wet_volume, 0.5, 1e-5);
    }
    const std::vector<earshot::Result> two{ringing(1, 0.4F), ringing(0.1F, 1.6F)};
    EXPECT_NEAR(effectOf(two, def, 2).decay_time, 1.6, 1e-4);
    EXPECT_EQ(effectOf(two, def, 1).level, 0);
}

TEST(MiddlewareReverb, ValuesKeepToTheEffectsRanges) {
    EarshotMiddlewareDef def = withReverbs(1);
    earshot::Result cave = ringing(1, 25);
    cave.reverb.delay = 2;
    EXPECT_NEAR(effectOf({cave}, def).decay_time, 25, 1e-3);
    def.reverb_kind = EARSHOT_REVERB_EFX;
    EXPECT_EQ(effectOf({cave}, def).decay_time, 20);
    EXPECT_EQ(effectOf({cave}, def).pre_delay, 0.3F);
}

TEST(MiddlewareReverb, AnEchoIsAnImageSourceAndCanLeaveTheSend) {
    earshot::Result result = ringing(0.5F, 1);
    std::ranges::fill(result.reverb.gains, 0.3F);
    result.echo_count = 1;
    result.echoes[0].id = 7;
    result.echoes[0].distance = 4 * 34.3F;
    result.echoes[0].direction = {1, 0, 0};
    std::ranges::fill(result.echoes[0].gains, 0.4F);

    EarshotMiddlewareDef def = withReverbs(1);
    def.reverb_gain = 2;
    EXPECT_NEAR(wwiseOf(result, def).wet_volume, 0.25, 1e-5);
    def.separate_echoes = 1;
    const EarshotWwise values = wwiseOf(result, def);
    EXPECT_NEAR(values.wet_volume, 0.15, 1e-5);
    ASSERT_EQ(values.image_count, 1U);
    EXPECT_EQ(values.images[0].id, 7U);
    EXPECT_AT(values.images[0].position, 138.2, 2, 3);
    EXPECT_NEAR(values.images[0].level, 0.4, 1e-5);
    EXPECT_NEAR(values.images[0].distance_scale, 0.75, 1e-5);
}

TEST(MiddlewareReverb, BadValuesAreRefusedByName) {
    const auto refusal = [](const EarshotMiddlewareDef& def, std::uint32_t index) {
        EarshotReverbEffect effect;
        earshot_reverb_effect_init(&effect, sizeof effect);
        const earshot::Result result = ringing(1, 1);
        EXPECT_EQ(earshot_results_to_reverb(&result, 1, sizeof result, &def, index, &effect),
                  EARSHOT_INVALID_ARGUMENT);
        return std::string(earshot_last_error());
    };
    EXPECT_NE(refusal(withReverbs(0), 0).find("reverb_count"), std::string::npos);
    EXPECT_NE(refusal(withReverbs(2), 2).find("index"), std::string::npos);
    EarshotMiddlewareDef def = withReverbs(2);
    def.longest_decay = 0.1F;
    EXPECT_NE(refusal(def, 0).find("longest_decay"), std::string::npos);
}

} // namespace
