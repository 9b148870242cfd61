#include "load.h"

#include <array>

#define AL_ALEXT_PROTOTYPES
#include <alext.h>
#include <efx.h>

namespace bench {
namespace {

class OpenAlLoad : public Load {
public:
    OpenAlLoad(int voiceCount, bool filtered) : sources_(voiceCount), values_(voiceCount) {
        const std::array<ALCint, 11> attributes{ALC_FORMAT_CHANNELS_SOFT,
                                                ALC_STEREO_SOFT,
                                                ALC_FORMAT_TYPE_SOFT,
                                                ALC_FLOAT_SOFT,
                                                ALC_FREQUENCY,
                                                sampleRate,
                                                ALC_HRTF_SOFT,
                                                ALC_TRUE,
                                                ALC_MONO_SOURCES,
                                                voiceCount,
                                                0};
        context_ = alcCreateContext(device_, attributes.data());
        if (context_ == nullptr) {
            return;
        }
        alcMakeContextCurrent(context_);
        // At the device's rate, so that nothing is resampled.
        const std::vector<float> samples = noise(sampleRate);
        alGenBuffers(1, &buffer_);
        alBufferData(buffer_, AL_FORMAT_MONO_FLOAT32, samples.data(), sampleRate * sizeof(float),
                     sampleRate);
        if (filtered) {
            alGenFilters(1, &filter_);
            alFilteri(filter_, AL_FILTER_TYPE, AL_FILTER_LOWPASS);
        }
        alGenSources(voiceCount, sources_.data());
        for (const ALuint source : sources_) {
            alSourcei(source, AL_BUFFER, static_cast<ALint>(buffer_));
            alSourcei(source, AL_LOOPING, AL_TRUE);
            alSourcePlay(source);
        }
    }

    ~OpenAlLoad() override {
        if (context_ != nullptr) {
            alDeleteSources(static_cast<ALsizei>(sources_.size()), sources_.data());
            alDeleteBuffers(1, &buffer_);
            alDeleteFilters(filter_ != 0 ? 1 : 0, &filter_);
            alcMakeContextCurrent(nullptr);
            alcDestroyContext(context_);
        }
        alcCloseDevice(device_);
    }

    bool playsWithHrtf() const {
        ALCint enabled = ALC_FALSE;
        alcGetIntegerv(device_, ALC_HRTF_SOFT, 1, &enabled);
        return context_ != nullptr && enabled == ALC_TRUE && alGetError() == AL_NO_ERROR;
    }

    void prepare(int block) override {
        for (size_t i = 0; i < values_.size(); ++i) {
            for (int quantity = 0; quantity < 4; ++quantity) {
                values_[i][quantity] = wave(block, static_cast<int>(i), quantity);
            }
        }
    }

    void render() override {
        alDeferUpdatesSOFT();
        for (size_t i = 0; i < sources_.size(); ++i) {
            const auto [x, z, gain, treble] = values_[i];
            alSource3f(sources_[i], AL_POSITION, x, 0.2F, z);
            alSourcef(sources_[i], AL_GAIN, 0.101F + 0.1F * gain);
            if (filter_ != 0) {
                alFilterf(filter_, AL_LOWPASS_GAINHF, 0.5F + 0.4F * treble);
                alSourcei(sources_[i], AL_DIRECT_FILTER, static_cast<ALint>(filter_));
            }
        }
        alProcessUpdatesSOFT();
        alcRenderSamplesSOFT(device_, output_.data(), blockFrames);
    }

private:
    ALCdevice* device_ = alcLoopbackOpenDeviceSOFT(nullptr);
    ALCcontext* context_ = nullptr;
    ALuint buffer_ = 0;
    ALuint filter_ = 0;
    std::vector<ALuint> sources_;
    std::vector<std::array<float, 4>> values_;
    std::array<float, 2 * blockFrames> output_{};
};

} // namespace

std::unique_ptr<Load> openAlLoad(int voiceCount, bool filtered) {
    auto load = std::make_unique<OpenAlLoad>(voiceCount, filtered);
    return load->playsWithHrtf() ? std::move(load) : nullptr;
}

} // namespace bench
