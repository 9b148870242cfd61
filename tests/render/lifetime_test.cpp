// One-shots, and voices that an engine renders one at a time.
#include "render/rig.h"

#include <earshot/render.hpp>

#include <algorithm>
#include <cmath>

using namespace rig;

namespace {

bool isDone(const Studio& studio) {
    int32_t done = -1;
    EXPECT_EQ(earshot_voice_is_done(studio.renderer, studio.voice, &done), EARSHOT_OK);
    return done == 1;
}

TEST(OneShots, DrainTheirDelayAndEchoesAndThenFreeTheirPlace) {
    EarshotRendererDef def = rendererDef(EARSHOT_OUTPUT_MONO);
    def.max_voices = 1;
    Studio studio(def, true);
    EarshotResult result = drySound(flat(1), ahead, 34.3F);
    addEcho(result, 1, flat(0.5F), ahead, 137.2F);
    studio.set(result);
    studio.play(impulse(0.01));
    ASSERT_EQ(earshot_voice_finish(studio.renderer, studio.voice), EARSHOT_OK);
    EXPECT_EQ(earshot_voices_set_results(studio.renderer, &studio.voice, 1, &result, 0),
              EARSHOT_INVALID_ID);
    EXPECT_EQ(earshot_voice_finish(studio.renderer, studio.voice), EARSHOT_INVALID_ID);

    double doneAt = INFINITY;
    const Heard heard = studio.play(Signal(28800), 480, [&](double time) {
        doneAt = isDone(studio) ? std::min(doneAt, time) : doneAt;
    });
    EXPECT_NEAR(energy(slice(heard.left, 0, 0.3)), 1, 0.01);
    EXPECT_NEAR(energy(slice(heard.left, 0.3, 0.6)), 0.25, 0.01);
    EXPECT_NEAR(doneAt, 0.41, 0.021);
    EXPECT_EQ(earshot_voice_create(studio.renderer, nullptr, &studio.voice), EARSHOT_OK);
    EXPECT_FALSE(isDone(studio));
}

TEST(OneShots, CanBeCutShortOrEndWithNoResult) {
    Studio studio(EARSHOT_OUTPUT_MONO, 48000, true);
    studio.set(drySound(flat(1), ahead, 300));
    studio.play(impulse(0.01));
    earshot_voice_finish(studio.renderer, studio.voice);
    EXPECT_EQ(earshot_voice_destroy(studio.renderer, studio.voice), EARSHOT_OK);
    studio.play(Signal(2400));
    EXPECT_TRUE(isDone(studio));

    Studio unused;
    earshot_voice_finish(unused.renderer, unused.voice);
    unused.play(Signal(64));
    EXPECT_TRUE(isDone(unused));
}

TEST(OneShots, AVoiceThatStartsAgainFurtherOffDoesNotRepeatItsLastSound) {
    Studio studio(EARSHOT_OUTPUT_MONO, 48000, true);
    studio.set(drySound(flat(1), ahead, 10));
    studio.play(impulse(0.3));
    EarshotResult far = drySound(flat(1), ahead, 150);
    far.epoch = 1;
    studio.set(far);
    const Signal heard = studio.play(impulse(0.6)).left;
    EXPECT_LT(energy(slice(heard, 0, 0.43)), 1e-9);
    EXPECT_NEAR(energy(heard), 1, 0.01);
}

TEST(OneShots, OneThatIsStillSilentWhenItFinishesIsHeardWhenItArrives) {
    Studio studio(EARSHOT_OUTPUT_MONO, 48000, true);
    EarshotResult result = drySound(flat(0), ahead, 100);
    result.distance_gain = 1;
    studio.set(result);
    studio.play(Signal(24000));
    std::fill_n(result.dry, EARSHOT_BAND_COUNT, result.open_dry = 1);
    studio.set(result);
    studio.play(Signal(4800));
    studio.play(impulse(0.01));
    earshot_voice_finish(studio.renderer, studio.voice);
    const Heard heard = studio.play(Signal(24000), 512, [&](double) {
        earshot_renderer_set_listener(studio.renderer, &result);
    });
    EXPECT_NEAR(energy(heard.left), 1, 0.05);
}

// Two voices, in blocks of 600 frames. Separate ones are rendered in two pieces.
Signal mixOfTwo(int32_t output, bool separate) {
    constexpr uint32_t block = 600, piece = 100;
    earshot::Renderer renderer(rendererDef(output));
    earshot::VoiceDef def;
    def.separate = separate ? 1 : 0;
    const std::array<EarshotVoice, 2> voices{renderer.add(def), renderer.add(def)};
    EarshotResult hall = ringingSound(flat(1), right, 0.5F);
    addArrival(hall, 2, flat(0.5F), atAzimuth(1));
    addEcho(hall, 1, flat(0.3F), left, 9);
    EarshotResult plain = wetSound(0.5F);
    addArrival(plain, 2, flat(0.5F), atAzimuth(-2));
    plain.spread = 0.5F;
    renderer.set(voices[0], hall);
    renderer.set(voices[1], plain);
    renderer.setGains(0.5F, 2);

    const Signal samples = noise(0.25);
    const size_t channels = renderer.channelCount();
    Signal mix(samples.size() * channels);
    for (size_t at = 0; at < samples.size(); at += block) {
        Signal part(block * channels);
        const auto addPart = [&] {
            std::transform(part.begin(), part.end(), &mix[at * channels], &mix[at * channels],
                           std::plus());
        };
        for (size_t index = 0; separate && index < voices.size(); ++index) {
            EXPECT_TRUE(renderer.processVoice(voices[index], &samples[at], part.data(), piece));
            EXPECT_TRUE(renderer.processVoice(voices[index], &samples[at + piece],
                                              &part[piece * channels], block - piece));
            addPart();
        }
        const std::array<EarshotVoiceInput, 2> inputs{
            {{voices[0], &samples[at]}, {voices[1], &samples[at]}}};
        EXPECT_TRUE(renderer.process(inputs.data(), 2, part.data(), block));
        addPart();
    }
    return mix;
}

TEST(SeparateVoices, AddUpToTheSharedMix) {
    for (const int32_t output :
         {EARSHOT_OUTPUT_STEREO, EARSHOT_OUTPUT_BINAURAL, EARSHOT_OUTPUT_5_1}) {
        const Signal together = mixOfTwo(output, false);
        const Signal apart = mixOfTwo(output, true);
        EXPECT_GT(correlation(together, apart), 0.9999) << output;
        EXPECT_NEAR(level(together), level(apart), 0.01) << output;
    }
}

TEST(SeparateVoices, RefuseByNameAndFreeTheirPlaceIfTheHostDropsThem) {
    earshot::RendererDef rendererDef;
    rendererDef.max_voice_lead = 1000;
    earshot::Renderer renderer(rendererDef);
    earshot::VoiceDef def;
    def.separate = 1;
    const EarshotVoice voice = renderer.add(def);
    renderer.set(voice, drySound(flat(1), right));
    const Signal samples = noise(0.02);
    Signal fromLeft(600);
    Signal fromRight(600);
    const std::array<float*, 2> channels{fromLeft.data(), fromRight.data()};
    EXPECT_TRUE(renderer.processVoicePlanar(voice, samples.data(), channels.data(), 600));
    EXPECT_GT(level(fromRight), level(fromLeft) + 60);
    fromRight.assign(600, 0);
    EXPECT_EQ(
        earshot_voice_process_planar(renderer.get(), voice, samples.data(), channels.data(), 600),
        EARSHOT_LIMIT_EXCEEDED);
    EXPECT_GT(level(fromRight), -6) << "the dry sound goes on";
    EXPECT_FALSE(renderer.processVoicePlanar(renderer.add(), samples.data(), channels.data(), 600));
    EXPECT_NE(std::string(earshot_last_error()).find("separate"), std::string::npos);

    renderer.destroy(voice);
    for (int block = 0; block < 5; ++block) {
        EXPECT_TRUE(renderer.processPlanar(nullptr, 0, channels.data(), 600));
    }
    EXPECT_TRUE(renderer.isDone(voice));
    fromRight[0] = 1;
    EXPECT_TRUE(renderer.processVoicePlanar(voice, samples.data(), channels.data(), 600));
    EXPECT_EQ(energy(fromRight), 0);
}

TEST(ManyVoices, AllTakeTheirResultsInShortBlocks) {
    earshot::Renderer renderer(rendererDef(EARSHOT_OUTPUT_MONO));
    const Signal samples(64, 1.F);
    std::vector<EarshotVoiceInput> inputs(200);
    for (EarshotVoiceInput& input : inputs) {
        input = {renderer.add(), samples.data()};
    }
    const auto levelAfter = [&](float gain, uint32_t epoch, int blocks) {
        EarshotResult result = drySound(flat(gain / 200));
        result.epoch = epoch;
        for (const EarshotVoiceInput& input : inputs) {
            renderer.set(input.voice, result);
        }
        Signal output(64);
        for (int block = 0; block < blocks; ++block) {
            renderer.process(inputs.data(), 200, output.data(), 64);
        }
        return output.back();
    };
    EXPECT_NEAR(levelAfter(1, 0, 150), 1, 1e-3);
    EXPECT_NEAR(levelAfter(0.5F, 0, 150), 0.5, 1e-3);
    EXPECT_NEAR(levelAfter(0.25F, 1, 150), 0.25, 1e-3);
}

} // namespace
