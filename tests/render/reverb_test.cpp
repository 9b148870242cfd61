#include "render/rig.h"

#include <cmath>

using namespace rig;

namespace {

EarshotResult middleBandsOnly(EarshotResult result) {
    const Gains gains{0, 0, 0, 1, 1, 0, 0, 0};
    std::copy(gains.begin(), gains.end(), result.wet);
    return result;
}

void surround(Studio& studio, float meanFreePath, float openness, float decayTime) {
    EarshotSurroundings around{sizeof around, meanFreePath, openness, decayTime, {}};
    std::fill_n(around.decay_times, EARSHOT_BAND_COUNT, decayTime);
    ASSERT_EQ(earshot_renderer_set_surroundings(studio.renderer, &around, 1), EARSHOT_OK);
}

Heard tailOf(const EarshotResult& result, double seconds, int32_t output = EARSHOT_OUTPUT_MONO) {
    Studio studio(output);
    studio.set(result);
    return studio.play(impulse(seconds));
}

TEST(Reverb, DecaysInItsEnvironmentsTime) {
    for (const uint32_t rate : {22050, 48000, 96000}) {
        for (const float decayTime : {0.2F, 1.2F, 4.F}) {
            Studio studio(EARSHOT_OUTPUT_MONO, rate);
            studio.set(middleBandsOnly(wetSound(decayTime)));
            EXPECT_NEAR(decayTimeOf(studio.play(impulse(decayTime + 0.1, rate)).left, rate),
                        decayTime, 0.1 * decayTime)
                << rate;
        }
    }
}

TEST(Reverb, IsAsDenseAsNoiseFromItsStart) {
    const Signal tail = tailOf(wetSound(2), 0.5).left;
    for (int window = 1; window < 24; ++window) {
        EXPECT_GT(echoDensity(slice(tail, window * 0.02, window * 0.02 + 0.02)), 0.8) << window;
    }
}

TEST(Reverb, HasNoFlutterAndNoModeThatStandsOut) {
    const Signal whole = tailOf(wetSound(3), 1.5).left;
    const Signal window = slice(whole, 0.3, 0.34);
    const float* first = window.data();
    for (size_t lag = 48; lag < 4800; ++lag) {
        const float* later = &whole[14400 + lag];
        double match = 0;
        double own = 0;
        for (size_t n = 0; n < 1920; ++n) {
            match += first[n] * later[n];
            own += first[n] * first[n];
        }
        ASSERT_LT(std::abs(match / own), 0.25) << lag;
    }
    // In noise, 1 bin in 10,000 is 9.6 dB over the mean.
    const Signal late = slice(whole, 1.2, 1.5);
    double mean = 0;
    double peak = 0;
    for (int bin = 0; bin < 300; ++bin) {
        const double power = std::pow(10, responseAt(late, 300 + 3 * bin) / 10);
        mean += power / 300;
        peak = std::max(peak, power);
    }
    EXPECT_LT(10 * std::log10(peak / mean), 11);
}

TEST(Reverb, IsWideAndEvenInStereo) {
    const Heard heard = tailOf(wetSound(1), 1, EARSHOT_OUTPUT_STEREO);
    EXPECT_NEAR(correlation(heard.left, heard.right), 0, 0.1);
    EXPECT_NEAR(level(heard.left), level(heard.right), 0.5);
}

TEST(Reverb, SendsScaleItAndNeverAddToMoreThanOne) {
    const double whole = level(tailOf(wetSound(0.5F), 0.5).left);
    EXPECT_NEAR(level(tailOf(wetSound(0.5F, 0.5F), 0.5).left), whole - 6.02, 0.05);
    EarshotResult twice = wetSound(0.5F);
    twice.sends[twice.send_count++] = {{8}, 1, 0.5F};
    EXPECT_NEAR(level(tailOf(twice, 0.5).left), whole, 0.05);
}

TEST(Reverb, ACupboardAHallAndAFieldDiffer) {
    const auto heardIn = [](float meanFreePath, float openness, float decayTime) {
        Studio studio;
        surround(studio, meanFreePath, openness, decayTime);
        studio.set(middleBandsOnly(wetSound(0)));
        return studio.play(impulse(2.5)).left;
    };
    const Signal cupboard = heardIn(0.7F, 0, 0.2F);
    const Signal hall = heardIn(10, 0, 2.2F);
    EXPECT_NEAR(decayTimeOf(cupboard), 0.2, 0.03);
    EXPECT_NEAR(decayTimeOf(hall), 2.2, 0.15);
    EXPECT_GT(level(cupboard), level(hall) + 5);
    EXPECT_LT(level(heardIn(20, 0.9F, 0.3F)), level(hall) - 20);
    EXPECT_EQ(energy(tailOf(wetSound(0), 0.2).left), 0);
}

TEST(Reverb, ChangingSurroundingsDoNotClick) {
    Studio studio;
    studio.set(wetSound(0));
    Signal swell = tone(300, 1.5);
    for (size_t n = 0; n < 4800; ++n) {
        swell[n] *= static_cast<float>(n) / 4800;
    }
    const Heard heard = studio.play(swell, 512, [&](double time) {
        const bool small = static_cast<int>(time * 3) % 2 == 0;
        surround(studio, small ? 1 : 10, 0, small ? 0.15F : 3);
    });
    EXPECT_LT(roughness(slice(heard.left, 0.2, 1.5), 300), 0.002);
    EXPECT_GT(level(heard.left), -25);
}

TEST(Reverb, OneEnvironmentTooManyTakesTheNearestDecayTime) {
    EarshotRendererDef def = rendererDef(EARSHOT_OUTPUT_MONO);
    def.max_reverbs = 2;
    Studio studio(def);
    EarshotResult result = middleBandsOnly(wetSound(0.3F, 1e-6F));
    result.sends[result.send_count++] = {{8}, 1e-6F, 1};
    result.sends[result.send_count++] = {{9}, 1, 1.3F};
    studio.set(result);
    EXPECT_NEAR(decayTimeOf(studio.play(impulse(1.2)).left), 1, 0.1);

    // Once the others have died away, it has one of its own.
    result.sends[0] = result.sends[2];
    result.send_count = 1;
    studio.play(Signal(4 * 48000), 512, [&](double) { studio.set(result); });
    EXPECT_NEAR(decayTimeOf(studio.play(impulse(1.5)).left), 1.3, 0.1);
}

TEST(Reverb, ACutEndsTheTail) {
    Studio studio;
    studio.set(wetSound(10));
    EXPECT_GT(level(slice(studio.play(impulse(0.3)).left, 0.2, 0.3)), -70);
    earshot_renderer_cut_reverb(studio.renderer);
    EXPECT_LT(level(slice(studio.play(Signal(4800)).left, 0.02, 0.1)), -150);
}

} // namespace
