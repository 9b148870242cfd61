#include <algorithm>
#include <cmath>
#include <string>

#include <earshot/middleware.h>
#include <gtest/gtest.h>

namespace {

constexpr EarshotVec3 listener{100, 2, -50};

float fromDecibels(float level) { return std::pow(10.0f, level / 20); }

class Middleware : public testing::Test {
protected:
    // A source 10 m ahead, heard from the right. At 1 kHz the level takes 18 dB off its dry sound
    // and 6 dB off its reverb; each octave up loses 3 dB and 1 dB more.
    Middleware() {
        result.size = sizeof result;
        result.position = {100, 2, -60};
        result.distance = 10;
        result.direction = {1, 0, 0};
        result.open_dry = 0.1f;
        result.open_wet = 0.3f;
        result.occlusion = 0.25f;
        result.obstruction = 0.5f;
        for (int band = 0; band < EARSHOT_BAND_COUNT; ++band) {
            const auto octaves = static_cast<float>(band - 4);
            result.air[band] = band < 4 ? 1.0f : 0.5f;
            result.dry[band] = 0.1f * result.air[band] * fromDecibels(-18 - 3 * octaves);
            result.wet[band] = 0.3f * result.air[band] * fromDecibels(-6 - octaves);
        }
        earshot_middleware_def_init(&def, sizeof def);
        earshot_wwise_init(&wwise, sizeof wwise);
        earshot_fmod_init(&fmod, sizeof fmod);
        earshot_efx_init(&efx, sizeof efx);
    }

    void convert() {
        ASSERT_EQ(earshot_result_to_wwise(&result, listener, &def, &wwise), EARSHOT_OK);
        ASSERT_EQ(earshot_result_to_fmod(&result, listener, &def, &fmod), EARSHOT_OK);
        ASSERT_EQ(earshot_result_to_efx(&result, listener, &def, &efx), EARSHOT_OK);
    }

    void addArrival(EarshotDirection direction, float amplitude) {
        EarshotArrival& arrival = result.arrivals[result.arrival_count++];
        arrival.direction = direction;
        std::ranges::transform(result.dry, arrival.gains,
                               [=](float gain) { return gain * amplitude; });
    }

    std::string refusal() {
        EXPECT_EQ(earshot_result_to_fmod(&result, listener, &def, &fmod), EARSHOT_INVALID_ARGUMENT);
        return earshot_last_error();
    }

    EarshotResult result{};
    EarshotMiddlewareDef def{};
    EarshotWwise wwise{};
    EarshotFmod fmod{};
    EarshotEfx efx{};
};

TEST_F(Middleware, PassesTheResultsOwnPairByDefault) {
    convert();
    EXPECT_EQ(wwise.occlusion, 0.25f);
    EXPECT_EQ(wwise.obstruction, 0.5f);
    EXPECT_EQ(fmod.reverb_occlusion, 0.25f);
    EXPECT_EQ(fmod.direct_occlusion, 0.75f);
    EXPECT_EQ(wwise.dry_volume, 1);
    EXPECT_EQ(fmod.wet_volume, 1);
    EXPECT_EQ(wwise.arrival_count, 1u);
}

TEST_F(Middleware, PlacesTheSoundAtItsStraightDistanceInItsDirection) {
    convert();
    for (const EarshotVec3& at :
         {wwise.position, wwise.arrivals[0].position, fmod.position, efx.position}) {
        EXPECT_EQ(at.x, 110);
        EXPECT_EQ(at.y, 2);
        EXPECT_EQ(at.z, -50);
    }
}

TEST_F(Middleware, DecibelCurvesGiveBackTheFinalGains) {
    def.curves = EARSHOT_CURVES_DECIBELS;
    def.occlusion_range = 24;
    def.obstruction_range = 40;
    convert();
    EXPECT_NEAR(wwise.occlusion, 6.0 / 24, 1e-5);
    EXPECT_NEAR(wwise.obstruction, 12.0 / 40, 1e-5);
    EXPECT_NEAR(fmod.reverb_occlusion, 6.0 / 24, 1e-5);
    EXPECT_NEAR(fmod.direct_occlusion, 18.0 / 40, 1e-5);
}

TEST_F(Middleware, ObstructionTakesWhatAShortOcclusionCurveCannot) {
    def.curves = EARSHOT_CURVES_DECIBELS;
    def.occlusion_range = 4;
    def.obstruction_range = 28;
    convert();
    EXPECT_EQ(wwise.occlusion, 1);
    EXPECT_NEAR(wwise.obstruction, 0.5, 1e-5);
}

TEST_F(Middleware, LinearCurvesGiveBackTheFinalGains) {
    def.curves = EARSHOT_CURVES_LINEAR;
    convert();
    EXPECT_NEAR(fmod.direct_occlusion, 0.87411, 1e-4);
    EXPECT_NEAR(fmod.reverb_occlusion, 0.49881, 1e-4);
    EXPECT_NEAR((1 - wwise.occlusion) * (1 - wwise.obstruction), 0.12589, 1e-4);
}

TEST_F(Middleware, GivesDistanceAsVolumesWhenTheMiddlewareHasNone) {
    def.leave_distance = 0;
    def.curves = EARSHOT_CURVES_LINEAR;
    convert();
    EXPECT_NEAR(fmod.dry_volume * (1 - fmod.direct_occlusion), result.dry[4], 1e-6);
    EXPECT_NEAR(wwise.wet_volume * (1 - wwise.occlusion), result.wet[4], 1e-6);
    EXPECT_EQ(efx.direct_gain, result.dry[3]);
    EXPECT_EQ(efx.send_gain, result.wet[3]);
}

TEST_F(Middleware, DistanceOnlyGivesTheSourcesOwnGainsAsVolumes) {
    def.distance_only = 1;
    result.wet_rolloff = 0.25f;
    result.distance_gain = 0.4096f; // 0.8 to the fourth
    convert();
    EXPECT_FLOAT_EQ(wwise.dry_volume, 0.1f / 0.4096f);
    EXPECT_FLOAT_EQ(fmod.wet_volume, 0.375f);
    EXPECT_NEAR(efx.send_gain, 0.375f * fromDecibels(-5), 1e-5);
    EXPECT_NEAR(efx.send_gain_hf, fromDecibels(-std::log2(10.0f)), 1e-5);

    result.distance_gain = result.open_dry = result.open_wet = 0;
    convert();
    EXPECT_EQ(wwise.dry_volume, 0);
    EXPECT_EQ(efx.send_gain, 0);
}

TEST_F(Middleware, WwisesVolumeCarriesADrySoundThatLosesLessThanItsReverb) {
    def.leave_distance = 0;
    def.curves = EARSHOT_CURVES_DECIBELS;
    result.wet[4] = 0.3f * 0.5f * fromDecibels(-24);
    addArrival({1, 0, 0}, 0.8f);
    addArrival({0, 0, 1}, 0.6f);
    convert();
    EXPECT_NEAR(wwise.occlusion * 60, 24, 1e-3);
    EXPECT_NEAR(wwise.obstruction, 0, 1e-5);
    EXPECT_NEAR(wwise.dry_volume, 0.1f * 0.5f * fromDecibels(6), 1e-5);
    EXPECT_NEAR(wwise.arrivals[1].obstruction * 60, 4.437, 1e-3);
}

TEST_F(Middleware, EfxShelfIsSetAtFiveKilohertz) {
    convert();
    const float octaves = std::log2(5000.0f / 500);
    EXPECT_NEAR(efx.direct_gain, fromDecibels(-15), 1e-5);
    EXPECT_NEAR(efx.direct_gain_hf, fromDecibels(-3 * octaves), 1e-5);
    EXPECT_NEAR(efx.send_gain, fromDecibels(-5), 1e-5);
    EXPECT_NEAR(efx.send_gain_hf, fromDecibels(-octaves), 1e-5);
}

TEST_F(Middleware, EachArrivalHasItsOwnPlaceAndLevel) {
    addArrival({1, 0, 0}, 0.8f);
    addArrival({0, 0, 1}, 0.6f);
    convert();
    ASSERT_EQ(wwise.arrival_count, 2u);
    EXPECT_EQ(wwise.arrivals[1].position.z, -40);
    EXPECT_FLOAT_EQ(wwise.arrivals[0].obstruction, 0.5f);
    EXPECT_FLOAT_EQ(wwise.arrivals[1].obstruction, 0.625f);

    def.curves = EARSHOT_CURVES_DECIBELS;
    convert();
    EXPECT_NEAR(wwise.arrivals[0].obstruction * 60, 12 + 1.938, 1e-3);
    EXPECT_NEAR(wwise.arrivals[1].obstruction * 60, 12 + 4.437, 1e-3);
    EXPECT_NEAR(wwise.arrivals[1].occlusion * 60, 6, 1e-3);
}

TEST_F(Middleware, ASoundThatIsShutOutIsFullyOccluded) {
    std::ranges::fill(result.dry, 0.0f);
    std::ranges::fill(result.wet, 0.0f);
    for (const int curves : {EARSHOT_CURVES_DECIBELS, EARSHOT_CURVES_LINEAR}) {
        def.curves = curves;
        convert();
        EXPECT_EQ(wwise.occlusion, 1);
        EXPECT_EQ(wwise.obstruction, 1);
        EXPECT_EQ(fmod.direct_occlusion, 1);
        EXPECT_EQ(efx.direct_gain, 0);
        EXPECT_EQ(efx.direct_gain_hf, 1);
    }
}

TEST_F(Middleware, ThePairStandsInBeyondOurOwnDistanceCurve) {
    result.open_dry = result.open_wet = 0;
    std::ranges::fill(result.dry, 0.0f);
    std::ranges::fill(result.wet, 0.0f);
    addArrival({1, 0, 0}, 0);
    def.curves = EARSHOT_CURVES_LINEAR;
    convert();
    EXPECT_FLOAT_EQ(fmod.direct_occlusion, 0.75f);
    EXPECT_FLOAT_EQ(efx.direct_gain, 0.25f);
    EXPECT_FLOAT_EQ(efx.send_gain, 0.75f);
    EXPECT_FLOAT_EQ(wwise.arrivals[0].obstruction, wwise.obstruction);
}

TEST_F(Middleware, DistanceOnlyFollowsTheWorldsWetRolloff) {
    earshot::World world;
    earshot::Settings settings;
    settings.wet_rolloff = 2;
    world.set(settings);
    earshot::SourceDef sound;
    sound.pose.position = {4, 0, 0};
    sound.wet_gain = 0.25f;
    const EarshotSource source = world.add(sound);
    const EarshotListener ear = world.addListener({0, 0, 0});
    world.update(0);
    result = world.result(ear, source);
    def.distance_only = 1;
    convert();
    EXPECT_FLOAT_EQ(fmod.wet_volume, 0.25f);
}

TEST_F(Middleware, RefusesBadArgumentsByNameAndWritesNothing) {
    fmod.direct_occlusion = 7;
    def.occlusion_range = 0;
    EXPECT_NE(refusal().find("occlusion_range"), std::string::npos);
    def.occlusion_range = 60;
    def.reserved = 1;
    EXPECT_NE(refusal().find("reserved"), std::string::npos);
    def.reserved = 0;
    def.distance_only = 2;
    EXPECT_NE(refusal().find("distance_only"), std::string::npos);
    def.distance_only = 0;
    result.wet_rolloff = NAN;
    EXPECT_NE(refusal().find("wet_rolloff"), std::string::npos);
    result.wet_rolloff = 1;
    result.arrival_count = 5;
    EXPECT_NE(refusal().find("arrival_count"), std::string::npos);
    result.dry[2] = NAN;
    EXPECT_NE(refusal().find("result.dry"), std::string::npos);
    EXPECT_EQ(fmod.direct_occlusion, 7);
    EXPECT_EQ(earshot_result_to_efx(nullptr, listener, nullptr, &efx), EARSHOT_INVALID_ARGUMENT);
}

} // namespace
