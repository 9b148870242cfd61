/* For the frozen OpenAL clients: OpenAL Soft's stereo mixer with no sound card. */
#ifndef COMPAT_LOOPBACK_H
#define COMPAT_LOOPBACK_H

#define AL_ALEXT_PROTOTYPES
#include <AL/alext.h>

#include "check.h"

enum { FRAMES = 4800 };

typedef struct Loopback {
    ALCdevice* device;
    ALCcontext* context;
    ALuint buffer;
    ALuint source; /* loops a 1 kHz tone */
    float mix[2 * FRAMES];
} Loopback;

static inline void open_loopback(Loopback* al) {
    /* clang-format off */
    const ALCint format[] = {ALC_FREQUENCY, 48000, ALC_FORMAT_CHANNELS_SOFT, ALC_STEREO_SOFT,
                             ALC_FORMAT_TYPE_SOFT, ALC_FLOAT_SOFT, ALC_HRTF_SOFT, ALC_FALSE,
                             ALC_OUTPUT_LIMITER_SOFT, ALC_FALSE, 0};
    /* clang-format on */
    al->device = alcLoopbackOpenDeviceSOFT(NULL);
    al->context = alcCreateContext(al->device, format);
    CHECK(alcMakeContextCurrent(al->context));
    fill_tone(al->mix, FRAMES);
    alGenBuffers(1, &al->buffer);
    alBufferData(al->buffer, AL_FORMAT_MONO_FLOAT32, al->mix, FRAMES * sizeof(float), 48000);
    alGenSources(1, &al->source);
    alSourcei(al->source, AL_BUFFER, (ALint)al->buffer);
    alSourcei(al->source, AL_LOOPING, AL_TRUE);
    alSourcePlay(al->source);
}

/* Mixes that many tenths of a second, and gives the level of the last in dB, over both channels. */
static inline double listen_for(Loopback* al, int tenths) {
    for (int tenth = 0; tenth < tenths; ++tenth) {
        alcRenderSamplesSOFT(al->device, al->mix, FRAMES);
    }
    return DECIBELS(peak_of(al->mix, 2 * FRAMES, 1));
}

/* Delete the source first. */
static inline void close_loopback(Loopback* al) {
    alDeleteBuffers(1, &al->buffer);
    CHECK(alGetError() == AL_NO_ERROR);
    alcMakeContextCurrent(NULL);
    alcDestroyContext(al->context);
    alcCloseDevice(al->device);
}

#endif
