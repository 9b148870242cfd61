// From a level to what a mixer would play, as the manual's recipes set one up.
#include <earshot/middleware.h>

#include "world/helpers.h"

namespace {

constexpr std::size_t at500Hz = 3;
constexpr std::size_t at1kHz = 4;

double inDecibels(double gain) { return 20 * std::log10(gain); }

EarshotMiddlewareDef mixerWith(std::int32_t curves, std::int32_t leaveDistance,
                               std::int32_t distanceOnly) {
    EarshotMiddlewareDef def;
    earshot_middleware_def_init(&def, sizeof def);
    def.curves = curves;
    def.leave_distance = leaveDistance;
    def.distance_only = distanceOnly;
    return def;
}

// `dry` and `wet` are the gains that the mixer applies by itself.
void expectEveryMixerPlays(const EarshotResult& result, EarshotMiddlewareDef def, double dry,
                           double wet) {
    const auto expectPlayed = [&](double playedDry, double playedWet, std::size_t band) {
        EXPECT_NEAR(dry * playedDry, result.dry[band], 0.01 * result.dry[band] + 1e-9);
        EXPECT_NEAR(wet * playedWet, result.wet[band], 0.01 * result.wet[band] + 1e-9);
    };
    const auto curve = [&](double value) {
        return def.curves == EARSHOT_CURVES_LINEAR ? 1 - value : std::pow(10, -60 * value / 20);
    };
    EarshotWwise wwise;
    earshot_wwise_init(&wwise, sizeof wwise);
    ASSERT_EQ(earshot_result_to_wwise(&result, {}, &def, &wwise), EARSHOT_OK);
    expectPlayed(wwise.dry_volume * curve(wwise.occlusion) * curve(wwise.obstruction),
                 wwise.wet_volume * curve(wwise.occlusion), at1kHz);

    EarshotFmod fmod;
    earshot_fmod_init(&fmod, sizeof fmod);
    ASSERT_EQ(earshot_result_to_fmod(&result, {}, &def, &fmod), EARSHOT_OK);
    expectPlayed(fmod.dry_volume * curve(fmod.direct_occlusion),
                 fmod.wet_volume * curve(fmod.reverb_occlusion), at1kHz);

    EarshotEfx efx;
    earshot_efx_init(&efx, sizeof efx);
    ASSERT_EQ(earshot_result_to_efx(&result, {}, &def, &efx), EARSHOT_OK);
    expectPlayed(efx.direct_gain, efx.send_gain, at500Hz);
}

// A wall across the X axis, with a doorway 2 m wide that starts at `z`.
void addWallWithDoorway(Stage& stage, double x, double z) {
    stage.addBox({x, -30, -30}, {x + 0.2, 30, z});
    stage.addBox({x, -30, z + 2}, {x + 0.2, 30, 30});
    stage.addBox({x, 1, z}, {x + 0.2, 30, z + 2});
    stage.addBox({x, -30, z}, {x + 0.2, -1, z + 2});
}

// A horn 4 m off, behind a wall. It faces -Z, which is 30 degrees off the doorway and 90 degrees
// off the listener.
earshot::Result hornBehindAWall(float outerGain, float wetGain, bool facesTheDoorway = true) {
    Stage stage;
    addWallWithDoorway(stage, 2, -5.1);
    earshot::Attenuation cone;
    cone.cone_inner = 90;
    cone.cone_outer = 120;
    cone.cone_outer_gain = outerGain;
    earshot::SourceDef horn = routedAt({4, 0, 0});
    horn.pose.rotation = facesTheDoorway ? EarshotQuat{0, 0, 0, 1} : EarshotQuat{0, 1, 0, 0};
    horn.attenuation = &cone;
    horn.gain = 0.5F;
    horn.wet_gain = wetGain;
    const EarshotSource source = stage.add(horn);
    stage.run(1);
    return stage.heard(source);
}

TEST(MiddlewareInALevel, AHornAimedAtADoorwayLosesNothingToItsCone) {
    const earshot::Result plain = hornBehindAWall(1, 1);
    ASSERT_GT(plain.dry[at1kHz], 1e-3);
    for (const float outerGain : {0.F, 0.1F}) {
        const earshot::Result horn = hornBehindAWall(outerGain, 1);
        EXPECT_NEAR(horn.dry[at1kHz], plain.dry[at1kHz], 1e-5);
        EXPECT_NEAR(horn.open_dry, 0.5 / 4, 1e-4);
        expectEveryMixerPlays(horn, mixerWith(EARSHOT_CURVES_DECIBELS, 1, 1), 1 / 4.0, 1 / 2.0);
    }
}

TEST(MiddlewareInALevel, TheConeAndWetGainReachEveryMixer) {
    for (const bool facesTheDoorway : {true, false}) {
        for (const auto& [outerGain, wetGain] : {std::pair(0.F, 1.5F), {0.1F, 0.F}, {0.1F, 0.3F}}) {
            const earshot::Result horn = hornBehindAWall(outerGain, wetGain, facesTheDoorway);
            for (const std::int32_t curves : {EARSHOT_CURVES_DECIBELS, EARSHOT_CURVES_LINEAR}) {
                expectEveryMixerPlays(horn, mixerWith(curves, 0, 0), 1, 1);
                expectEveryMixerPlays(horn, mixerWith(curves, 1, 1), 1 / 4.0, 1 / 2.0);
            }
        }
    }
}

TEST(MiddlewareInALevel, ByDefaultTheMixerAppliesGainAndWetGainItself) {
    for (const float wetGain : {0.F, 0.3F}) {
        expectEveryMixerPlays(hornBehindAWall(1, wetGain), mixerWith(EARSHOT_CURVES_DECIBELS, 1, 0),
                              0.5 / 4, 0.5 * wetGain / 2);
    }
}

TEST(MiddlewareInALevel, TheCurvesCarryTheLossOfSevenRooms) {
    Stage stage;
    for (int wall = 0; wall < 7; ++wall) {
        addWallWithDoorway(stage, 2 + 4 * wall, wall % 2 == 0 ? 0.5 : -2.5);
    }
    const EarshotSource source = stage.add(routedAt({28, 0, 0}));
    stage.run(1);
    const earshot::Result result = stage.heard(source);
    ASSERT_EQ(result.path_status, EARSHOT_PATH_FOUND);
    ASSERT_LT(inDecibels(result.dry[at1kHz] * 28.0), -15);
    for (const std::int32_t curves : {EARSHOT_CURVES_DECIBELS, EARSHOT_CURVES_LINEAR}) {
        expectEveryMixerPlays(result, mixerWith(curves, 1, 0), 1 / 28.0, 1 / std::sqrt(28.0));
    }
}

} // namespace
