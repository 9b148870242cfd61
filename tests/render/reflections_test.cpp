// A result's own reverb and its echoes.
#include "render/rig.h"

#include <cmath>

using namespace rig;

namespace {

EarshotResult inOneBand(EarshotResult result, size_t band) {
    for (size_t other = 0; other < EARSHOT_BAND_COUNT; ++other) {
        result.reverb.gains[other] *= other == band ? 1 : 0;
    }
    return result;
}

Heard responseOf(const EarshotResult& result, double seconds, int32_t output = EARSHOT_OUTPUT_MONO,
                 bool delayed = false) {
    Studio studio(output, 48000, delayed);
    studio.set(result);
    return studio.play(impulse(seconds));
}

double secondsToReach(const Signal& response, double share) {
    double left = share * energy(response);
    size_t frame = 0;
    for (; left > 0; ++frame) {
        left -= response[frame] * response[frame];
    }
    return static_cast<double>(frame) / 48000;
}

double decibelsOf(const Signal& response) { return 10 * std::log10(energy(response)); }

TEST(Tails, HaveTheirLevelAndDecayTimeBetweenTheSharedReverbsToo) {
    for (int step = 0; step < 14; ++step) {
        const auto seconds = static_cast<float>(0.15 * std::pow(1.31, step));
        const Signal tail = responseOf(ringingSound(flat(seconds)), seconds + 0.1).left;
        EXPECT_NEAR(decibelsOf(tail), 0, 0.7) << seconds;
        EXPECT_NEAR(decayTimeOf(tail), seconds, 0.1 * seconds + 0.02);
    }
}

TEST(Tails, EachBandHasItsOwn) {
    const Gains times{2.4F, 2, 1.7F, 1.5F, 1.2F, 0.9F, 0.6F, 0.3F};
    for (const size_t band : {2, 4, 7}) {
        const Signal tail = responseOf(inOneBand(ringingSound(times), band), 2).left;
        EXPECT_NEAR(decayTimeOf(tail), times[band], 0.12 * times[band]) << band;
        Gains dry{};
        dry[band] = 1;
        EXPECT_NEAR(decibelsOf(tail), decibelsOf(responseOf(drySound(dry), 0.3).left), 1) << band;
    }
}

TEST(Tails, AnEnvironmentGivesItsShareItsOwnTimeAtTheSameLevel) {
    EarshotResult result = inOneBand(ringingSound(flat(2)), 4);
    const double whole = decibelsOf(responseOf(result, 2).left);
    result.sends[result.send_count++] = {{7}, 1, 0.4F};
    EXPECT_NEAR(decayTimeOf(responseOf(result, 1).left), 0.4, 0.05);
    result.sends[0].amount = 0.5F;
    EXPECT_NEAR(decibelsOf(responseOf(result, 2).left), whole, 0.7);
}

TEST(Tails, AreAsDenseAndAsFlatAsNoise) {
    for (const float seconds : {0.6F, 2.6F}) {
        const Signal tail = responseOf(ringingSound(flat(seconds)), 0.6).left;
        for (int window = 1; window < 24; ++window) {
            EXPECT_GT(echoDensity(slice(tail, window * 0.02, window * 0.02 + 0.02)), 0.8) << window;
        }
        // Noise's geometric mean power is Euler's constant, or 2.5 dB, under its arithmetic mean.
        constexpr int bins = 400;
        double meanPower = 0;
        double meanLevel = 0;
        for (int bin = 0; bin < bins; ++bin) {
            const double decibels = responseAt(tail, 100 * std::pow(120, bin / (bins - 1.0)));
            meanPower += std::pow(10, decibels / 10) / bins;
            meanLevel += decibels / bins;
        }
        EXPECT_NEAR(10 * std::log10(meanPower) - meanLevel, 2.5, 0.8) << seconds;
    }
}

TEST(Tails, AreLateByTheirDelayLessTheFirstArrivals) {
    EarshotResult result = ringingSound(flat(1));
    result.arrivals[0].distance = 34.3F;
    result.reverb.delay = 0.15F;
    EXPECT_NEAR(secondsToReach(responseOf(result, 0.5).left, 1e-3), 0.05, 0.008);
    EXPECT_NEAR(secondsToReach(responseOf(result, 0.5, EARSHOT_OUTPUT_MONO, true).left, 1e-3), 0.15,
                0.008);
}

TEST(Tails, ShareTheirEnergyBetweenTheirDirectionAndAllRound) {
    for (const float seconds : {0.3F, 1.5F}) {
        const Heard stereo =
            responseOf(ringingSound(flat(seconds), right, 0.4F), 1.5, EARSHOT_OUTPUT_STEREO);
        EXPECT_NEAR(energy(stereo.left), 0.2, 0.04) << seconds;
        EXPECT_NEAR(energy(stereo.right), 0.8, 0.13) << seconds;
    }
    const EarshotResult result = ringingSound(flat(1), left, 0.4F);
    const Heard ears = responseOf(inOneBand(result, 7), 1, EARSHOT_OUTPUT_BINAURAL);
    EXPECT_GT(level(ears.left), level(ears.right) + 6);

    const Heard field = responseOf(result, 1, EARSHOT_OUTPUT_AMBISONIC_1);
    EXPECT_GT(correlation(field.channels[0], responseOf(result, 1).left), 0.99999);
    const double intensity = correlation(field.channels[0], field.channels[1]) *
                             std::sqrt(energy(field.channels[1]) / energy(field.channels[0]));
    EXPECT_NEAR(intensity, 0.6, 0.05);

    const Heard room = responseOf(ringingSound(flat(1)), 1, EARSHOT_OUTPUT_7_1_4);
    for (size_t channel = 0; channel < room.channels.size(); ++channel) {
        EXPECT_NEAR(energy(room.channels[channel]), channel == 3 ? 0 : 1 / 11.0, 0.015) << channel;
    }
    EXPECT_NEAR(correlation(room.channels[4], room.channels[5]), 0, 0.15);
}

TEST(Tails, AHallAndABoothRingAtOnceEachFromItsOwnSide) {
    Studio studio(EARSHOT_OUTPUT_STEREO);
    studio.set(ringingSound(flat(3), right, 0));
    EarshotVoice booth{};
    earshot_voice_create(studio.renderer, nullptr, &booth);
    const EarshotResult dead = ringingSound(flat(0.3F), left, 0);
    earshot_voices_set_results(studio.renderer, &booth, 1, &dead, sizeof dead);
    const Signal click = impulse(3);
    const std::array<EarshotVoiceInput, 2> inputs{
        {{studio.voice, click.data()}, {booth, click.data()}}};
    Signal fromLeft(click.size());
    Signal fromRight(click.size());
    const std::array<float*, 2> channels{fromLeft.data(), fromRight.data()};
    ASSERT_EQ(earshot_renderer_process_planar(studio.renderer, inputs.data(), 2, channels.data(),
                                              static_cast<uint32_t>(click.size())),
              EARSHOT_OK);
    EXPECT_NEAR(decayTimeOf(fromLeft), 0.3, 0.04);
    EXPECT_NEAR(decayTimeOf(fromRight), 3, 0.3);
}

TEST(Tails, FollowTheirVoiceAfterItsSoundAndTheHeadAfterTheVoice) {
    Studio studio(EARSHOT_OUTPUT_STEREO);
    const auto facing = [](EarshotResult result, float forward) {
        result.listener_axes[0] = {forward, 0, 0};
        result.listener_axes[1] = {0, 1, 0};
        result.listener_axes[2] = {0, 0, forward};
        return result;
    };
    const auto leadOfRight = [&](const Signal& samples) {
        const Heard heard = studio.play(samples);
        return level(slice(heard.right, 0.1, 0.3)) - level(slice(heard.left, 0.1, 0.3));
    };
    studio.set(facing(ringingSound(flat(4), right, 0.1F), 1));
    EXPECT_GT(leadOfRight(impulse(0.3)), 10);
    studio.set(facing(ringingSound(flat(4), left, 0.1F), 1));
    EXPECT_LT(leadOfRight(Signal(14400)), -10);

    earshot_voice_destroy(studio.renderer, studio.voice);
    earshot_voice_create(studio.renderer, nullptr, &studio.voice);
    studio.set(facing(drySound(flat(0)), -1));
    EXPECT_GT(leadOfRight(Signal(14400)), 10);
}

TEST(Echoes, AreDelayedFilteredAndPlacedAndCountAsWet) {
    EarshotResult result = drySound(flat(1), ahead, 10);
    addEcho(result, 1, {1, 1, 1, 1, 0.5F, 0.25F, 0.1F, 0.05F}, right, 44.3F);
    for (const bool delayed : {false, true}) {
        Studio studio(EARSHOT_OUTPUT_STEREO, 48000, delayed);
        earshot_renderer_set_gains(studio.renderer, 0, 1);
        studio.set(result);
        const Heard heard = studio.play(impulse(0.4));
        EXPECT_NEAR(secondsToReach(heard.right, 0.01), delayed ? 44.3 / 343 : 0.1, 0.001);
        EXPECT_NEAR(responseAt(heard.right, 1000), -6.02, 0.2);
        EXPECT_NEAR(responseAt(heard.right, 4000), -20, 0.3);
        EXPECT_LT(energy(heard.left), 1e-9);
    }
}

TEST(Echoes, TwoOfOneLengthAddByEnergy) {
    EarshotResult result = drySound(flat(0));
    addEcho(result, 1, flat(0.5F), right, 20);
    addEcho(result, 2, flat(0.5F), left, 20);
    EXPECT_NEAR(energy(responseOf(result, 0.3).left), 0.5, 0.01);
}

// Each new one is later than any before it, so the voice's delay line has to grow too.
TEST(Echoes, MoveComeAndGoWithoutClicks) {
    for (const int32_t output :
         {EARSHOT_OUTPUT_STEREO, EARSHOT_OUTPUT_BINAURAL, EARSHOT_OUTPUT_5_1}) {
        Studio studio(output);
        Signal swell = tone(300, 2);
        for (size_t n = 0; n < 4800; ++n) {
            swell[n] *= static_cast<float>(n) / 4800;
        }
        const Heard heard = studio.play(swell, 256, [&](double time) {
            EarshotResult result = drySound(flat(0.3F));
            const auto count = static_cast<uint32_t>(time * 3);
            if (count > 0) {
                addEcho(result, count, flat(0.5F), atAzimuth(3 * time),
                        static_cast<float>(3 * std::pow(2.3, count) + 2 * time));
            }
            studio.set(result);
        });
        EXPECT_LT(roughness(heard.left, 300), 0.003) << output;
        EXPECT_GT(level(heard.right), -25);
    }
}

TEST(Tails, ABadOneIsRefusedByName) {
    Studio studio;
    const EarshotResult wrong = ringingSound(flat(NAN));
    EXPECT_EQ(earshot_voices_set_results(studio.renderer, &studio.voice, 1, &wrong, sizeof wrong),
              EARSHOT_INVALID_ARGUMENT);
    EXPECT_NE(std::string(earshot_last_error()).find("reverb.decay_times"), std::string::npos);
}

} // namespace
