// The adapter's own reverbs, as OpenAL Soft's mixer plays them.
#include <algorithm>
#include <random>

#include "loopback.h"

namespace {

class Reverbs : public Loopback {
protected:
    void SetUp() override {
        Loopback::SetUp();
        ASSERT_STREQ(earshot_openal_create(&adapter), nullptr);
        earshot_result_init(&result, sizeof result);
        result.units_per_metre = 1;
        result.distance = 8;
        result.local = result.reverb.local = {0, 0, -1};
        result.reflections = 1;
        result.reverb.spread = 1;
        result.open_dry = result.open_wet = 1;
        std::ranges::fill(result.air, 1.F);
    }

    void TearDown() override {
        alDeleteSources(1, &source);
        alGenSources(1, &source);
        earshot_openal_destroy(&adapter);
        Loopback::TearDown();
    }

    // Noise that is strongest near 500 Hz, once the reverb has filled.
    Levels play(float dry, float wet, float decayTime) {
        std::ranges::fill(result.dry, dry);
        std::ranges::fill(result.wet, wet);
        std::ranges::fill(result.reverb.gains, wet);
        std::ranges::fill(result.reverb.decay_times, decayTime);
        EXPECT_STREQ(earshot_openal_set_reverbs(&adapter, &result, 1), nullptr);
        EXPECT_STREQ(earshot_openal_apply(&adapter, source, 0, &result), nullptr);
        std::mt19937 dice(1);
        std::vector<float> noise(rate);
        float low = 0;
        for (float& sample : noise) {
            sample = low += 0.1F * (std::uniform_real_distribution(-1.F, 1.F)(dice) - low);
        }
        loop(noise);
        render(2 * rate);
        return render(rate);
    }

    double decayTime() {
        alSourceStop(source);
        render(rate / 10);
        const double early = render(rate / 10).both();
        render(rate / 10);
        return 60 * 0.2 / decibels(early / render(rate / 10).both());
    }

    EarshotOpenAL adapter{};
    EarshotResult result{};
};

TEST_F(Reverbs, AreAsLoudAndAsLongAsTheResultSays) {
    ASSERT_STREQ(earshot_openal_create_reverbs(&adapter, 3), nullptr);
    const double direct = play(1, 0, 1).both();
    // 0.67 s is halfway between two of the three reverbs.
    for (const float seconds : {0.4F, 0.67F, 1.2F, 2.5F}) {
        for (const float wet : {2.F, 0.25F}) {
            EXPECT_NEAR(decibels(play(0, wet, seconds).both() / direct), decibels(wet), 2)
                << seconds;
            EXPECT_NEAR(decayTime(), seconds, 0.2 * seconds);
            render(3 * rate);
        }
    }
}

TEST_F(Reverbs, ComeFromTheReverbsSideAndNotTheSources) {
    ASSERT_STREQ(earshot_openal_create_reverbs(&adapter, 1), nullptr);
    result.local = {1, 0, 0};
    result.reverb.local = {-1, 0, 0};
    result.reverb.spread = 0.2F;
    const Levels levels = play(0, 1, 1);
    // How far a pan goes is up to the mixer: 18 dB in OpenAL Soft 1.19, and 1 dB in 1.24.
    const std::array left{-0.8F, 0.F, 0.F};
    alEffectfv(adapter.reverb, AL_EAXREVERB_LATE_REVERB_PAN, left.data());
    alAuxiliaryEffectSloti(adapter.reverb_slots[0], AL_EFFECTSLOT_EFFECT,
                           static_cast<ALint>(adapter.reverb));
    render(rate);
    const Levels panned = render(rate);
    EXPECT_NEAR(decibels(levels.left / levels.right), decibels(panned.left / panned.right), 0.5);
    EXPECT_GT(decibels(levels.left / levels.right), 0.5);
}

TEST_F(Reverbs, AreNotFedByASourceWithoutReflections) {
    ASSERT_STREQ(earshot_openal_create_reverbs(&adapter, 2), nullptr);
    EXPECT_GT(play(0, 1, 1.1F).both(), 0.01);
    result.reflections = 0;
    EXPECT_LT(play(0, 1, 1.1F).both(), 1e-5);
}

TEST_F(Reverbs, SayWhatIsWrong) {
    EXPECT_STREQ(earshot_openal_set_reverbs(&adapter, &result, 1),
                 "the adapter has no reverbs: call earshot_openal_create_reverbs");
    for (const std::uint32_t count : {0U, EARSHOT_OPENAL_MAX_REVERBS + 1U}) {
        EXPECT_STREQ(earshot_openal_create_reverbs(&adapter, count),
                     "`count` must be from 1 to EARSHOT_OPENAL_MAX_REVERBS");
    }
    EXPECT_STREQ(earshot_openal_create_reverbs(&adapter, 4), nullptr);
    EXPECT_STRNE(earshot_openal_create_reverbs(&adapter, 4), nullptr);
}

} // namespace
