// Band gains, glides, direction and propagation delay.
#include "render/rig.h"

#include <cmath>

using namespace rig;

namespace {

Signal responseTo(const EarshotResult& result, uint32_t rate = 48000) {
    Studio studio(EARSHOT_OUTPUT_MONO, rate);
    studio.set(result);
    return studio.play(impulse(0.25, rate)).left;
}

TEST(Bands, EachGetsItsGainWhenOthersDifferBy40Decibels) {
    // Each band alone loud and alone quiet, then zigzags and steps.
    std::vector<unsigned> quietBands{0x55, 0xAA, 0x33, 0xCC, 0x0F, 0xF0, 0xC3, 0xE7};
    for (unsigned band = 0; band < 8; ++band) {
        quietBands.insert(quietBands.end(), {1U << band, ~(1U << band)});
    }
    for (const uint32_t rate : {22050, 44100, 48000, 96000}) {
        for (const unsigned quiet : quietBands) {
            Gains gains;
            for (size_t band = 0; band < 8; ++band) {
                gains[band] = (quiet >> band & 1U) != 0 ? 0.01F : 1;
            }
            const Signal response = responseTo(drySound(gains), rate);
            for (size_t band = 0; band < 8; ++band) {
                EXPECT_NEAR(responseAt(response, bandHertz[band], rate),
                            20 * std::log10(gains[band]), 1.2)
                    << rate << " Hz, pattern " << (quiet & 255U) << ", band " << band;
            }
        }
    }
}

TEST(Bands, EqualGainsAreFlatAndTheTopBandHoldsAboveItself) {
    const Signal plain = responseTo(drySound(flat(0.5F)));
    for (int step = 0; step < 60; ++step) {
        EXPECT_NEAR(responseAt(plain, 20 * std::exp2(step / 6.0)), -6.02, 0.02) << step;
    }
    const Signal dull = responseTo(drySound({1, 1, 1, 1, 0.5F, 0.2F, 0.1F, 0.03F}));
    for (const double hertz : {10000, 14000, 20000}) {
        EXPECT_NEAR(responseAt(dull, hertz), -30.46, 0.5);
    }
}

TEST(Bands, OcclusionMufflesDryAndWetButObstructionOnlyDry) {
    const auto heard = [](float occlusion, float obstruction, float dryGain) {
        Studio studio;
        EarshotPlainSound sound;
        earshot_plain_sound_init(&sound, sizeof sound);
        sound.occlusion = occlusion;
        sound.obstruction = obstruction;
        sound.decay_time = 0.3F;
        earshot_renderer_set_gains(studio.renderer, dryGain, 1 - dryGain);
        EXPECT_EQ(earshot_voice_set_plain(studio.renderer, studio.voice, &sound), EARSHOT_OK);
        return responseAt(studio.play(impulse(0.5)).left, 1000);
    };
    const double loss = 12.94; // of a material with obstruction 0.5, at 1 kHz
    EXPECT_NEAR(heard(0, 0, 1), 0, 0.05);
    EXPECT_NEAR(heard(0.2F, 0.3F, 1), -loss, 0.1);
    EXPECT_NEAR(heard(0.5F, 0, 0), heard(0, 0, 0) - loss, 0.1);
    EXPECT_NEAR(heard(0, 0.5F, 0), heard(0, 0, 0), 0.01);
}

TEST(Glides, TheFirstBlockIsAlreadyRight) {
    Studio studio;
    studio.set(drySound(flat(0.25F)));
    EXPECT_NEAR(10 * std::log10(energy(studio.play(impulse(0.1)).left)), -12.04, 0.02);
}

TEST(Glides, TheBlockSizeDoesNotChangeWhatIsHeard) {
    const auto heard = [](size_t block) {
        Studio studio(EARSHOT_OUTPUT_BINAURAL, 48000, true);
        EarshotResult result = wetSound(0.5F);
        addArrival(result, 2, {1, 0.5F, 1, 0.2F, 1, 0.1F, 1, 0.3F}, atAzimuth(1), 3);
        result.spread = 0.4F;
        studio.set(result);
        return studio.play(noise(0.15), block).left;
    };
    const Signal whole = heard(100000);
    for (const size_t block : {1, 7, 441}) {
        EXPECT_GT(correlation(whole, heard(block)), 0.99999) << block;
    }
}

TEST(Glides, OnlyTheLatestResultCountsHoweverOftenItIsGiven) {
    const auto heard = [](bool restless) {
        Studio studio(EARSHOT_OUTPUT_STEREO);
        studio.set(drySound(flat(1), left));
        studio.play(tone(500, 0.1));
        if (restless) {
            studio.set(wetSound(0.5F));
            studio.set(drySound(flat(0.1F), ahead));
        }
        studio.set(drySound(flat(0.5F), right));
        // Long enough for a repeated result to be taken again.
        return studio.play(tone(500, 0.6), 64, [&](double) {
            if (restless) {
                studio.set(drySound(flat(0.5F), right));
            }
        });
    };
    const Heard once = heard(false);
    const Heard often = heard(true);
    EXPECT_NEAR(level(slice(once.right, 0.2, 0.6)), -6.02, 0.05);
    EXPECT_GT(correlation(once.left, often.left), 0.999999);
    EXPECT_GT(correlation(once.right, often.right), 0.999999);
    EXPECT_NEAR(level(once.right), level(often.right), 0.001);
}

TEST(Glides, SwitchingNeverClicks) {
    for (const size_t block : {1, 64, 441, 4096}) {
        Studio studio;
        const Heard heard = studio.play(tone(210, 0.6), block, [&](double time) {
            studio.set(drySound(flat(static_cast<int>(time * 10) % 2 == 0 ? 1 : 0.01F)));
        });
        EXPECT_LT(roughness(slice(heard.left, 0.08, 0.6), 210), 0.003) << block;
    }
}

TEST(Glides, ArrivalsComeAndGoRoundATurningHeadWithoutClicks) {
    for (const int32_t output : {EARSHOT_OUTPUT_STEREO, EARSHOT_OUTPUT_BINAURAL}) {
        for (const bool delayed : {false, true}) {
            Studio studio(output, 48000, delayed);
            const Heard heard = studio.play(tone(300, 1), 256, [&](double time) {
                EarshotResult result = drySound(flat(0.5F), atAzimuth(7 * time));
                for (uint32_t i = 1; i <= static_cast<uint32_t>(time * 37) % 4; ++i) {
                    addArrival(result, 4 * static_cast<uint32_t>(time * 23) + i + 1, flat(0.4F),
                               atAzimuth(7 * time + 1.7 * i), static_cast<float>(1 + i));
                }
                studio.set(result);
            });
            EXPECT_LT(roughness(slice(heard.left, 0.08, 1), 300), 0.005) << output << delayed;
            EXPECT_GT(level(heard.left), -12);
        }
    }
}

TEST(Glides, ATeleportLeavesNoGhost) {
    Studio studio(EARSHOT_OUTPUT_STEREO, 48000, true);
    studio.set(drySound(flat(1), left, 2));
    const Heard heard = studio.play(tone(2000, 0.6), 480, [&](double time) {
        if (time > 0.395) {
            EarshotResult result = drySound(flat(0.1F), right, 2.5F);
            result.epoch = 1;
            studio.set(result);
        }
    });
    EXPECT_LT(level(slice(heard.left, 0.408, 0.42)), -60);
    EXPECT_NEAR(level(slice(heard.right, 0.408, 0.42)), -20, 0.1);
    EXPECT_NEAR(pitchOf(slice(heard.right, 0.41, 0.5)), 2000, 0.1);
    EXPECT_LT(roughness(slice(heard.left, 0.1, 0.6), 2000), 0.01);
}

TEST(Direction, StereoPansAtConstantPower) {
    Studio studio(EARSHOT_OUTPUT_STEREO);
    studio.set(drySound(flat(1), atAzimuth(pi / 6)));
    const Heard heard = studio.play(impulse(0.2));
    EXPECT_NEAR(energy(heard.left), 0.25, 1e-3);
    EXPECT_NEAR(energy(heard.right), 0.75, 1e-3);
}

TEST(Direction, BinauralDelaysAndShadowsTheFarEar) {
    for (const uint32_t rate : {22050, 96000}) {
        Studio studio(EARSHOT_OUTPUT_BINAURAL, rate);
        studio.set(drySound(flat(1), right));
        const Heard heard = studio.play(impulse(0.02, rate));
        int lag = 0;
        for (int other = -100; other < 100; ++other) {
            Signal early(200);
            Signal late(200);
            early.insert(early.end(), heard.right.begin(), heard.right.end());
            late.insert(late.end(), heard.left.begin(), heard.left.end());
            lag = correlation(late, early, other) > correlation(late, early, lag) ? other : lag;
        }
        EXPECT_NEAR(lag * 1000.0 / rate, 0.7, 0.12); // milliseconds round a human head
        EXPECT_GT(responseAt(heard.right, 6000, rate) - responseAt(heard.left, 6000, rate), 12);
    }
}

TEST(Direction, BinauralHasThePinnasNotchAheadButNotOverhead) {
    const auto notch = [](EarshotDirection from) {
        Studio studio(EARSHOT_OUTPUT_BINAURAL);
        studio.set(drySound(flat(1), from));
        const Signal response = studio.play(impulse(0.05)).left;
        return responseAt(response, 8300) - responseAt(response, 13000);
    };
    EXPECT_GT(notch({0, 1, 0}) - notch(ahead), 6);
}

TEST(Direction, EachArrivalIsHeardFromItsOwnSide) {
    for (const int32_t output : {EARSHOT_OUTPUT_STEREO, EARSHOT_OUTPUT_BINAURAL}) {
        Studio studio(output);
        EarshotResult result = drySound({0, 0, 0, 0, 0, 1, 0, 0}, left);
        addArrival(result, 2, {0, 0, 0, 0, 0, 0, 0, 1}, right);
        result.spread = 1;
        studio.set(result);
        const Heard heard = studio.play(impulse(0.2));
        EXPECT_GT(responseAt(heard.left, 2000) - responseAt(heard.right, 2000), 4);
        EXPECT_GT(responseAt(heard.right, 8000) - responseAt(heard.left, 8000), 8);
    }
}

TEST(Direction, SplittingAnArrivalKeepsItsLevel) {
    for (const bool delayed : {false, true}) {
        const auto heard = [&](uint32_t parts) {
            Studio studio(EARSHOT_OUTPUT_BINAURAL, 48000, delayed);
            const Gains each = flat(1 / std::sqrt(static_cast<float>(parts)));
            EarshotResult result = drySound(each, atAzimuth(0.5));
            for (uint32_t id = 2; id <= parts; ++id) {
                addArrival(result, id, each, atAzimuth(0.5));
            }
            studio.set(result);
            return level(studio.play(impulse(0.1)).left);
        };
        EXPECT_NEAR(heard(4), heard(1), 0.05);
    }
}

TEST(Direction, FullSpreadSurroundsTheListener) {
    for (const int32_t output : {EARSHOT_OUTPUT_STEREO, EARSHOT_OUTPUT_BINAURAL}) {
        Studio studio(output);
        EarshotResult result = drySound(flat(1), right);
        result.spread = 1;
        studio.set(result);
        const Heard heard = studio.play(impulse(0.3));
        EXPECT_NEAR(energy(heard.left), 0.5, 0.02);
        EXPECT_NEAR(energy(heard.right), 0.5, 0.02);
        EXPECT_NEAR(correlation(heard.left, heard.right), 0, 0.05);
    }
}

TEST(Delay, IsTheTravelTimeInTheHostsUnitsAndOffByDefault) {
    EarshotResult result = drySound(flat(1), ahead, 3430);
    result.units_per_metre = 100;
    const Signal prompt = responseTo(result);
    EXPECT_GT(energy(slice(prompt, 0, 0.002)), 0.9);
    Studio studio(EARSHOT_OUTPUT_MONO, 48000, true);
    studio.set(result);
    const Signal late = studio.play(impulse(0.25)).left;
    EXPECT_EQ(energy(slice(late, 0, 0.0999)), 0);
    EXPECT_GT(energy(slice(late, 0.0999, 0.102)), 0.9);
}

TEST(Delay, GivesASteadyDopplerShiftFromResultsAtSixtyHertz) {
    for (const double speed : {-34.3, 5.0, 68.6}) {
        Studio studio(EARSHOT_OUTPUT_MONO, 48000, true);
        const Heard heard = studio.play(tone(1000, 1), 512, [&](double time) {
            const double metres = 80 - speed * std::floor(time * 60) / 60;
            studio.set(drySound(flat(1), ahead, static_cast<float>(metres)));
        });
        const double shifted = 1000 * (1 + speed / 343);
        for (int window = 0; window < 20; ++window) {
            const Signal part = slice(heard.left, 0.5 + window * 0.02, 0.52 + window * 0.02);
            EXPECT_NEAR(pitchOf(part), shifted, 0.1 * std::abs(shifted - 1000)) << speed;
        }
        EXPECT_NEAR(level(slice(heard.left, 0.5, 1)), 0, 0.05);
        EXPECT_LT(roughness(slice(heard.left, 0.5, 1), shifted), 0.002) << speed;
    }
}

} // namespace
