// OpenAL Soft's mixer with no sound card: one source plays a tone, and the test reads the output.
#pragma once

#define AL_ALEXT_PROTOTYPES
#include <array>
#include <cmath>
#include <numbers>
#include <vector>

#include <earshot/earshot.h>
#include <earshot/openal.h>
#include <gtest/gtest.h>

struct Levels {
    double left = 0, right = 0;

    double both() const { return std::hypot(left, right); }
};

inline double decibels(double ratio) { return 20 * std::log10(ratio); }

class Loopback : public testing::Test {
protected:
    static constexpr int rate = 48000;

    void SetUp() override {
        device_ = alcLoopbackOpenDeviceSOFT(nullptr);
        ASSERT_NE(device_, nullptr);
        const std::array<ALCint, 11> format{ALC_FREQUENCY,
                                            deviceRate,
                                            ALC_FORMAT_CHANNELS_SOFT,
                                            ALC_STEREO_SOFT,
                                            ALC_FORMAT_TYPE_SOFT,
                                            ALC_FLOAT_SOFT,
                                            ALC_HRTF_SOFT,
                                            ALC_FALSE,
                                            ALC_OUTPUT_LIMITER_SOFT,
                                            ALC_FALSE,
                                            0};
        context_ = alcCreateContext(device_, format.data());
        ASSERT_TRUE(alcMakeContextCurrent(context_));
        alGenSources(1, &source);
        alGenBuffers(1, &buffer_);
    }

    void TearDown() override {
        alDeleteSources(1, &source);
        alDeleteBuffers(1, &buffer_);
        alDeleteAuxiliaryEffectSlots(slot_ != 0 ? 1 : 0, &slot_);
        EXPECT_EQ(alGetError(), AL_NO_ERROR);
        alcMakeContextCurrent(nullptr);
        alcDestroyContext(context_);
        alcCloseDevice(device_);
    }

    // A slot with a plain reverb, which lasts until the test ends.
    ALuint addReverb(float decayTime) {
        ALuint effect = 0;
        alGenEffects(1, &effect);
        alEffecti(effect, AL_EFFECT_TYPE, AL_EFFECT_REVERB);
        alEffectf(effect, AL_REVERB_DECAY_TIME, decayTime);
        alGenAuxiliaryEffectSlots(1, &slot_);
        alAuxiliaryEffectSloti(slot_, AL_EFFECTSLOT_EFFECT, static_cast<ALint>(effect));
        alDeleteEffects(1, &effect);
        return slot_;
    }

    // The root mean square of each channel, once the mixer has settled.
    Levels hear(int hertz) {
        std::vector<float> tone(deviceRate / 10);
        for (std::size_t i = 0; i < tone.size(); ++i) {
            const double turns = static_cast<double>(i) * hertz / deviceRate;
            tone[i] = static_cast<float>(0.5 * std::sin(2 * std::numbers::pi * turns));
        }
        loop(tone);
        for (int block = 0; block < settlingBlocks; ++block) {
            render(deviceRate / 10);
        }
        return render(deviceRate / 10);
    }

    void loop(const std::vector<float>& samples) {
        alSourceStop(source);
        alSourcei(source, AL_BUFFER, 0);
        alBufferData(buffer_, AL_FORMAT_MONO_FLOAT32, samples.data(),
                     static_cast<ALsizei>(samples.size() * sizeof(float)), deviceRate);
        alSourcei(source, AL_BUFFER, static_cast<ALint>(buffer_));
        alSourcei(source, AL_LOOPING, AL_TRUE);
        alSourcePlay(source);
    }

    Levels render(int frames) {
        std::vector<float> out(2 * static_cast<std::size_t>(frames));
        alcRenderSamplesSOFT(device_, out.data(), frames);
        Levels sum;
        for (std::size_t i = 0; i < out.size(); i += 2) {
            sum.left += double{out[i]} * out[i];
            sum.right += double{out[i + 1]} * out[i + 1];
        }
        return {std::sqrt(sum.left / frames), std::sqrt(sum.right / frames)};
    }

    ALuint source = 0;
    int deviceRate = rate; // read by SetUp
    int settlingBlocks = 1;

private:
    ALCdevice* device_ = nullptr;
    ALCcontext* context_ = nullptr;
    ALuint buffer_ = 0;
    ALuint slot_ = 0;
};
