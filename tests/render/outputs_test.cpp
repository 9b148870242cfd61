// Loudspeakers, ambisonics and the model head.
#include "render/rig.h"

#include <cmath>
#include <random>

using namespace rig;

namespace {

Heard clickFrom(const EarshotRendererDef& def, EarshotDirection from, float spread = 0,
                float metres = 2) {
    Studio studio(def);
    EarshotResult result = drySound(flat(1), from, metres);
    result.spread = spread;
    studio.set(result);
    return studio.play(impulse(0.15));
}

EarshotRendererDef modelHead() {
    EarshotRendererDef def = rendererDef(EARSHOT_OUTPUT_BINAURAL);
    def.sofa = nullptr;
    def.sofa_size = 0;
    return def;
}

TEST(Loudspeakers, CarryTheMonoPowerFromAnyDirectionAndSpread) {
    std::mt19937 random(1);
    std::uniform_real_distribution<float> unit(0, 1);
    for (int32_t output = EARSHOT_OUTPUT_QUAD; output <= EARSHOT_OUTPUT_7_1_4; ++output) {
        for (int round = 0; round < 8; ++round) {
            const double azimuth = 2 * pi * unit(random);
            const double elevation =
                round < 2 ? pi * (round - 0.5) : std::asin(2 * unit(random) - 1);
            const Heard heard = clickFrom(rendererDef(output), atAzimuth(azimuth, elevation),
                                          round % 2 == 0 ? 0 : unit(random));
            double total = 0;
            for (const Signal& channel : heard.channels) {
                total += energy(channel);
            }
            EXPECT_NEAR(total, 1, 0.03) << output << ", " << round;
            EXPECT_TRUE(output == EARSHOT_OUTPUT_QUAD || energy(heard.channels[3]) == 0);
        }
    }
}

TEST(Loudspeakers, ASoundBetweenTwoIsInThoseAlone) {
    const Heard heard = clickFrom(rendererDef(EARSHOT_OUTPUT_7_1), atAzimuth(-pi / 3));
    EXPECT_NEAR(energy(heard.channels[0]), 0.5, 0.01);
    EXPECT_NEAR(energy(heard.channels[6]), 0.5, 0.01);
    const Heard above = clickFrom(rendererDef(EARSHOT_OUTPUT_7_1_4), {0, 1, 0});
    for (size_t channel = 8; channel < 12; ++channel) {
        EXPECT_NEAR(energy(above.channels[channel]), 0.25, 0.01);
    }
}

TEST(Outputs, ASoundThatLoopsRoundTheListenerNeverClicks) {
    for (int32_t output = EARSHOT_OUTPUT_QUAD; output <= EARSHOT_OUTPUT_AMBISONIC_3; ++output) {
        Studio studio(output);
        const Heard heard = studio.play(tone(300, 1), 256, [&](double time) {
            studio.set(drySound(flat(1), atAzimuth(9 * time, 7 * time)));
        });
        for (const Signal& channel : heard.channels) {
            EXPECT_LT(roughness(slice(channel, 0.1, 1), 300), 0.002) << output;
        }
    }
}

// The addition theorem: with SN3D, each order's dot product is a Legendre polynomial of the cosine.
TEST(Ambisonics, EachOrderIsItsLegendrePolynomial) {
    const EarshotDirection a = atAzimuth(0.7, 0.4);
    const EarshotDirection b = atAzimuth(-2, -0.3);
    const double c = a.x * b.x + a.y * b.y + a.z * b.z;
    const std::array<double, 4> legendre{1, c, (3 * c * c - 1) / 2, (5 * c * c - 3) * c / 2};
    const Heard first = clickFrom(rendererDef(EARSHOT_OUTPUT_AMBISONIC_3), a);
    const Heard second = clickFrom(rendererDef(EARSHOT_OUTPUT_AMBISONIC_3), b);
    for (size_t order = 0; order < legendre.size(); ++order) {
        double product = 0;
        for (size_t channel = order * order; channel < (order + 1) * (order + 1); ++channel) {
            for (size_t n = 0; n < first.left.size(); ++n) {
                product += first.channels[channel][n] * second.channels[channel][n];
            }
        }
        EXPECT_NEAR(product, legendre[order], 2e-3) << order;
    }
    const Heard fromLeft = clickFrom(rendererDef(EARSHOT_OUTPUT_AMBISONIC_1), left);
    EXPECT_GT(correlation(fromLeft.channels[0], fromLeft.channels[1]), 0.9999);
}

TEST(Ambisonics, FullSpreadIsADiffuseFieldRoundTheMonoSound) {
    const Heard heard = clickFrom(rendererDef(EARSHOT_OUTPUT_AMBISONIC_2), left, 1);
    EXPECT_GT(correlation(heard.left, clickFrom(rendererDef(EARSHOT_OUTPUT_MONO), left, 1).left),
              0.99999);
    for (size_t channel = 1; channel < 9; ++channel) {
        EXPECT_NEAR(energy(heard.channels[channel]), channel < 4 ? 1 / 3.0 : 1 / 5.0, 0.01);
        EXPECT_NEAR(correlation(heard.channels[channel], heard.channels[channel - 1]), 0, 0.1);
    }
}

TEST(ModelHead, GivesTheCuesOfASphereAndAPinna) {
    const Heard side = clickFrom(modelHead(), right);
    int lag = 0;
    for (int other = 1; other < 60; ++other) {
        Signal early(100);
        Signal late(100);
        early.insert(early.end(), side.right.begin(), side.right.end());
        late.insert(late.end(), side.left.begin(), side.left.end());
        lag = correlation(late, early, other) > correlation(late, early, lag) ? other : lag;
    }
    EXPECT_NEAR(lag / 48.0, 0.66, 0.08); // milliseconds: 8.75 cm times (1 + pi / 2)
    EXPECT_NEAR(responseAt(side.right, 125), responseAt(side.left, 125), 1.5);
    EXPECT_GT(responseAt(side.right, 6000) - responseAt(side.left, 6000), 12);

    const Signal front = clickFrom(modelHead(), ahead).left;
    EXPECT_GT(responseAt(front, 4100) - responseAt(clickFrom(modelHead(), {0, 0, 1}).left, 4100),
              4);
    EXPECT_GT(responseAt(clickFrom(modelHead(), {0, 1, 0}).left, 8400) - responseAt(front, 8400),
              5);
}

TEST(NearTheHead, ASourceSpreadsToBothEarsByDegrees) {
    for (const EarshotRendererDef& def : {rendererDef(EARSHOT_OUTPUT_STEREO), modelHead()}) {
        double before = 0;
        for (int step = 1; step <= 9; ++step) {
            const Heard heard = clickFrom(def, right, 0, 0.02F * static_cast<float>(step));
            const double lead = responseAt(heard.right, 2000) - responseAt(heard.left, 2000);
            EXPECT_GT(lead, before);
            EXPECT_LT(lead, std::min(before + 1.2, 6.0)) << step;
            before = lead;
        }
    }
}

#if defined(EARSHOT_DEFAULT_SOFA) && defined(__linux__)
// Each of these addresses in the KEMAR file, once it points past the end, crashed its reader.
TEST(Sofa, ADamagedFileIsRefusedWithAWayOut) {
    const EarshotRendererDef whole = rendererDef(EARSHOT_OUTPUT_BINAURAL);
    for (const size_t at : {8452, 13931, 15910, 15953, 29995}) {
        std::string bytes(static_cast<const char*>(whole.sofa), whole.sofa_size);
        bytes[at] = static_cast<char>(~bytes[at]);
        EarshotRendererDef def = whole;
        def.sofa = bytes.data();
        EarshotRenderer* renderer = nullptr;
        // Damage to what is never used does no harm.
        if (earshot_renderer_create(&def, &renderer) != EARSHOT_OK) {
            EXPECT_NE(std::string(earshot_last_error()).find("model head"), std::string::npos)
                << at;
        }
        EXPECT_TRUE(at != 29995 || renderer == nullptr);
        earshot_renderer_destroy(renderer);
    }
}
#endif

} // namespace
