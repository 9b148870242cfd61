#include <set>

#include <earshot/earshot.hpp>
#include <gtest/gtest.h>

#include "acoustics/attenuation.h"
#include "acoustics/material.h"

namespace {

using earshot::detail::Bands;
using earshot::detail::lossFromObstruction;
using earshot::detail::obstructionFromLoss;

earshot::Attenuation model(std::int32_t kind, float near, float far, float rolloff,
                           std::int32_t beyond = EARSHOT_BEYOND_MAX_HOLD) {
    earshot::Attenuation def;
    def.model = kind;
    def.min_distance = near;
    def.max_distance = far;
    def.rolloff = rolloff;
    def.beyond_max = beyond;
    return def;
}

float gainAt(const EarshotAttenuation& def, float distance) {
    float gain = -1;
    EXPECT_EQ(earshot_distance_gain(&def, distance, &gain), EARSHOT_OK) << earshot_last_error();
    return gain;
}

TEST(Distance, TheDefaultHalvesPerDoublingUpToAKilometre) {
    const earshot::Attenuation usual;
    EXPECT_EQ(gainAt(usual, 0), 1);
    EXPECT_EQ(gainAt(usual, 2), 0.5F);
    EXPECT_EQ(gainAt(usual, 16), 0.0625F);
    EXPECT_FLOAT_EQ(gainAt(usual, 5000), 0.001F);
}

TEST(Distance, EachModelFollowsItsFormula) {
    EXPECT_FLOAT_EQ(gainAt(model(EARSHOT_MODEL_INVERSE, 2, 50, 0.5F), 14), 0.25F);
    EXPECT_FLOAT_EQ(gainAt(model(EARSHOT_MODEL_LINEAR, 2, 12, 0.5F), 6), 0.8F);
    EXPECT_FLOAT_EQ(gainAt(model(EARSHOT_MODEL_LINEAR, 0, 10, 2), 7), 0);
    EXPECT_FLOAT_EQ(gainAt(model(EARSHOT_MODEL_EXPONENTIAL, 2, 50, 2), 10), 0.04F);
    EXPECT_EQ(gainAt(model(EARSHOT_MODEL_NONE, 2, 50, 2), 900), 1);
    EXPECT_EQ(gainAt(model(EARSHOT_MODEL_LINEAR, 3, 3, 1), 3), 1);
    EXPECT_EQ(gainAt(model(EARSHOT_MODEL_LINEAR, 3, 3, 1), 3.01F), 0);
}

TEST(Distance, MaximumDistanceHoldsOrIsIgnored) {
    EXPECT_FLOAT_EQ(gainAt(model(EARSHOT_MODEL_INVERSE, 1, 10, 1), 40), 0.1F);
    EXPECT_FLOAT_EQ(gainAt(model(EARSHOT_MODEL_INVERSE, 1, 10, 1, EARSHOT_BEYOND_MAX_CONTINUE), 40),
                    0.025F);
}

TEST(Distance, SilenceFallsFromOneToZeroWithoutAJumpAtAnyRolloff) {
    for (const int kind :
         {EARSHOT_MODEL_INVERSE, EARSHOT_MODEL_LINEAR, EARSHOT_MODEL_EXPONENTIAL}) {
        for (const float rolloff : {0.F, 1e-8F, 1e-4F, 0.5F, 3.F}) {
            const auto def = model(kind, 4, 10, rolloff, EARSHOT_BEYOND_MAX_SILENCE);
            float before = 1;
            for (int step = 0; step <= 600; ++step) {
                const float gain = gainAt(def, 4 + static_cast<float>(step) / 100);
                ASSERT_LE(gain, before);
                ASSERT_LT(before - gain, 0.01F) << kind << " " << rolloff;
                before = gain;
            }
            EXPECT_EQ(before, 0);
        }
    }
}

TEST(Distance, ACurveIsLevelPastBothEnds) {
    const std::array<EarshotCurvePoint, 3> points{{{2, 0.9F}, {4, 0.1F}, {8, 0.3F}}};
    earshot::Attenuation def;
    def.model = EARSHOT_MODEL_CURVE;
    def.points = points.data();
    def.point_count = 3;
    EXPECT_FLOAT_EQ(gainAt(def, 0), 0.9F);
    EXPECT_FLOAT_EQ(gainAt(def, 3), 0.5F);
    EXPECT_FLOAT_EQ(gainAt(def, 6), 0.2F);
    EXPECT_FLOAT_EQ(gainAt(def, 99), 0.3F);
}

TEST(Distance, SilenceStaysSilentInTheReverbAtAnyWetRolloff) {
    EXPECT_EQ(earshot::detail::wetGain(0, 0), 0);
    EXPECT_FLOAT_EQ(earshot::detail::wetGain(0.25F, 0.5F), 0.5F);
    EXPECT_FLOAT_EQ(earshot::detail::wetGain(0.25F, 1.5F), 0.125F);
}

TEST(Cone, GainIsLinearInTheAngleBetweenTheCones) {
    earshot::Attenuation def;
    def.cone_inner = 40;
    def.cone_outer = 120;
    def.cone_outer_gain = 0.2F;
    for (const auto& [degrees, wanted] : {std::pair{20.F, 1.F}, {30.F, 0.8F}, {170.F, 0.2F}}) {
        float gain = 0;
        ASSERT_EQ(earshot_cone_gain(&def, degrees, &gain), EARSHOT_OK);
        EXPECT_FLOAT_EQ(gain, wanted);
    }
}

TEST(AirAbsorption, MatchesTheTableOfIso9613) {
    // Decibels per kilometre at 20 degrees and 70 percent, from part 2 of the standard.
    const std::array<double, 8> wanted{0.1, 0.3, 1.1, 2.8, 5.0, 9.0, 22.9, 76.6};
    std::array<float, 8> gains{};
    ASSERT_EQ(earshot_air_gains(1000, 20, 70, gains.data()), EARSHOT_OK);
    for (std::size_t band = 0; band < 8; ++band) {
        EXPECT_NEAR(-20 * std::log10(gains[band]), wanted[band], 0.06);
    }
}

TEST(Materials, ObstructionAndLossAreEachOthersInverse) {
    EXPECT_NEAR(sum(lossFromObstruction(0.9F)) / 8, 40, 1e-3);
    EXPECT_NEAR(obstructionFromLoss(20), 1 - std::sqrt(0.1), 1e-6);
    for (const float obstruction : {0.F, 0.01F, 0.5F, 0.98F, 1.F}) {
        const Bands loss = lossFromObstruction(obstruction);
        EXPECT_TRUE(std::ranges::is_sorted(loss.values));
        EXPECT_NEAR(obstructionFromLoss(loss), obstruction, 1e-6);
    }
}

TEST(Materials, EveryPresetHasItsOwnNameAndIsAccepted) {
    earshot::World world;
    std::set<std::string> names;
    for (std::uint32_t index = 0; earshot_material_preset_name(index) != nullptr; ++index) {
        EXPECT_TRUE(names.insert(earshot_material_preset_name(index)).second);
        EXPECT_NE(world.addMaterial(earshot_material_preset_name(index)).id, 0U);
    }
    EXPECT_GE(names.size(), 20U);

    earshot::MaterialDef door;
    ASSERT_EQ(earshot_material_preset("wood_door", 100, &door), EARSHOT_OK);
    EXPECT_EQ(door.transmission_loss[3], 26);
    EXPECT_FLOAT_EQ(door.thickness, 4.3F);
    earshot::MaterialDef glass;
    ASSERT_EQ(earshot_material_preset("glass", 1, &glass), EARSHOT_OK);
    EXPECT_LT(glass.scattering, door.scattering);
    EXPECT_LT(glass.absorption[4], door.absorption[4]);
    EXPECT_EQ(earshot_material_preset("jelly", 1, &door), EARSHOT_INVALID_ARGUMENT);
}

} // namespace
