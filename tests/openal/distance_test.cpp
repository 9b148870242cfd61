// Our distance models and cone, against what OpenAL Soft's mixer makes of the same settings.
#include "loopback.h"

namespace {

class AgainstOpenAL : public Loopback {
protected:
    AgainstOpenAL() { earshot_attenuation_init(&attenuation, sizeof attenuation); }

    double levelAt(float distance) {
        alSource3f(source, AL_POSITION, 0, 0, -distance);
        return hear(1000).both();
    }

    void compareModels(ALenum theirs, int32_t ours, int32_t beyondMax, float nearest) {
        alDistanceModel(AL_NONE);
        const double full = levelAt(1);
        alDistanceModel(theirs);
        attenuation.model = ours;
        attenuation.beyond_max = beyondMax;
        alSourcef(source, AL_REFERENCE_DISTANCE, attenuation.min_distance = 2);
        alSourcef(source, AL_MAX_DISTANCE, attenuation.max_distance = 40);
        for (const float rolloff : {0.0f, 0.5f, 1.0f, 2.5f}) {
            alSourcef(source, AL_ROLLOFF_FACTOR, attenuation.rolloff = rolloff);
            for (const float distance : {nearest, 2.0f, 3.0f, 11.0f, 40.0f, 60.0f}) {
                float gain = -1;
                ASSERT_EQ(earshot_distance_gain(&attenuation, distance, &gain), EARSHOT_OK);
                EXPECT_NEAR(gain, levelAt(distance) / full, 1e-4 + 1e-3 * gain)
                    << distance << " m at rolloff " << rolloff;
            }
        }
    }

    EarshotAttenuation attenuation{};
};

TEST_F(AgainstOpenAL, HoldIsTheClampedModels) {
    compareModels(AL_INVERSE_DISTANCE_CLAMPED, EARSHOT_MODEL_INVERSE, EARSHOT_BEYOND_MAX_HOLD,
                  0.5f);
    compareModels(AL_LINEAR_DISTANCE_CLAMPED, EARSHOT_MODEL_LINEAR, EARSHOT_BEYOND_MAX_HOLD, 0.5f);
    compareModels(AL_EXPONENT_DISTANCE_CLAMPED, EARSHOT_MODEL_EXPONENTIAL, EARSHOT_BEYOND_MAX_HOLD,
                  0.5f);
}

// Inside the minimum distance OpenAL's unclamped models go on rising, and ours never do.
TEST_F(AgainstOpenAL, ContinueIsTheUnclampedModels) {
    compareModels(AL_INVERSE_DISTANCE, EARSHOT_MODEL_INVERSE, EARSHOT_BEYOND_MAX_CONTINUE, 2.1f);
    compareModels(AL_LINEAR_DISTANCE, EARSHOT_MODEL_LINEAR, EARSHOT_BEYOND_MAX_CONTINUE, 2.1f);
    compareModels(AL_EXPONENT_DISTANCE, EARSHOT_MODEL_EXPONENTIAL, EARSHOT_BEYOND_MAX_CONTINUE,
                  2.1f);
}

TEST_F(AgainstOpenAL, TheConeIsTheSame) {
    const double full = levelAt(1);
    alSourcef(source, AL_CONE_INNER_ANGLE, attenuation.cone_inner = 60);
    alSourcef(source, AL_CONE_OUTER_ANGLE, attenuation.cone_outer = 240);
    alSourcef(source, AL_CONE_OUTER_GAIN, attenuation.cone_outer_gain = 0.2f);
    for (int degrees = 5; degrees < 180; degrees += 10) {
        const float radians = static_cast<float>(degrees) * std::numbers::pi_v<float> / 180;
        alSource3f(source, AL_DIRECTION, std::sin(radians), 0, std::cos(radians));
        float gain = -1;
        ASSERT_EQ(earshot_cone_gain(&attenuation, static_cast<float>(degrees), &gain), EARSHOT_OK);
        EXPECT_NEAR(gain, levelAt(1) / full, 1e-3) << degrees << " degrees";
    }
}

} // namespace
