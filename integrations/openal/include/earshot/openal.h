/* Drives OpenAL Soft's sources from Earshot's results. This header is the whole adapter: link
 * OpenAL yourself. Make each call with the OpenAL context current. */
#ifndef EARSHOT_OPENAL_H
#define EARSHOT_OPENAL_H

#include <math.h>
#include <string.h>

#include <AL/al.h>
#include <AL/alc.h>
#include <AL/alext.h>
#include <AL/efx.h>
#include <earshot/middleware.h>

#define EARSHOT_OPENAL_MAX_REVERBS 4

/* One serves every source of a context. */
typedef struct EarshotOpenAL {
    /* 0 (default): Earshot applies gain, distance, cone and air. 1: OpenAL's settings do. */
    int32_t leave_distance;
    /* With leave_distance. 1: Earshot still applies gain, wet_gain and cone. Default 0. */
    int32_t distance_only;
    float wet_rolloff; /* the world's setting, for distance_only; default 0.5 */

    /* The rest is private. OpenAL copies a filter when it is attached, so one is enough. */
    ALuint filter;
    ALboolean has_radius;
    LPALFILTERF set_filter;
    LPALDELETEFILTERS delete_filters;
    uint32_t reverb_count;
    ALuint reverb_slots[EARSHOT_OPENAL_MAX_REVERBS];
    ALuint reverb; /* a slot copies an effect too */
    LPALEFFECTF set_effect;
    LPALEFFECTFV set_effect_vector;
    LPALAUXILIARYEFFECTSLOTI set_slot;
} EarshotOpenAL;

#ifdef __cplusplus
#define EARSHOT_OPENAL_NULL nullptr
#else
#define EARSHOT_OPENAL_NULL NULL
#endif

/* Private. It copies, as ISO C has no cast from a data pointer to a function pointer. */
static inline void earshot_openal_load(const char* name, void* function) {
    void* address = alGetProcAddress(name);
    memcpy(function, &address, sizeof address);
}

/* Private. A send's gain cannot exceed 1, and a bare room's `wet` does, so the reverbs are louder
 * by reverb_gain. */
static inline void earshot_openal_reverb_def(const EarshotOpenAL* adapter,
                                             EarshotMiddlewareDef* def) {
    earshot_middleware_def_init(def, sizeof *def);
    def->leave_distance = 0;
    def->reverb_count = adapter->reverb_count;
    def->reverb_kind = EARSHOT_REVERB_EFX;
    def->reverb_gain = 4;
}

/* Private. */
static inline void earshot_openal_send(const EarshotOpenAL* adapter, ALuint source, ALint send,
                                       ALuint slot, float gain, float gain_hf) {
    adapter->set_filter(adapter->filter, AL_LOWPASS_GAIN, gain);
    adapter->set_filter(adapter->filter, AL_LOWPASS_GAINHF, gain_hf);
    alSource3i(source, AL_AUXILIARY_SEND_FILTER, (ALint)slot, send, (ALint)adapter->filter);
}

/* Private. A source's reverb lies between two of the adapter's. Even ones are always on send 0 and
 * odd ones on send 1, so a send changes its slot only while it is silent. */
static inline const char* earshot_openal_feed_reverbs(const EarshotOpenAL* adapter, ALuint source,
                                                      const EarshotResult* result) {
    const EarshotVec3 origin = {0, 0, 0};
    EarshotMiddlewareDef def;
    EarshotEfx efx;
    uint32_t step;
    earshot_openal_reverb_def(adapter, &def);
    earshot_efx_init(&efx, sizeof efx);
    if (earshot_result_to_efx(result, origin, &def, &efx) != EARSHOT_OK) {
        return earshot_last_error();
    }
    alSourcei(source, AL_AUXILIARY_SEND_FILTER_GAIN_AUTO, AL_FALSE);
    for (step = 0; step < 2 && step < adapter->reverb_count; ++step) {
        const uint32_t index = efx.reverb_index + step;
        earshot_openal_send(adapter, source, (ALint)(index % 2),
                            index < adapter->reverb_count ? adapter->reverb_slots[index] : 0,
                            efx.send_gain * (step ? efx.reverb_blend : 1 - efx.reverb_blend),
                            efx.send_gain_hf);
    }
    return EARSHOT_OPENAL_NULL;
}

/* These calls return null, or why they failed. */

static inline const char* earshot_openal_create(EarshotOpenAL* adapter) {
    ALCcontext* context = alcGetCurrentContext();
    LPALGENFILTERS make_filters;
    LPALFILTERI set_type;
    adapter->leave_distance = 0;
    adapter->distance_only = 0;
    adapter->wet_rolloff = 0.5f;
    adapter->filter = 0;
    adapter->reverb_count = 0;
    adapter->reverb = 0;
    if (!context) {
        return "no OpenAL context is current";
    }
    if (!alcIsExtensionPresent(alcGetContextsDevice(context), "ALC_EXT_EFX")) {
        return "this OpenAL device has no ALC_EXT_EFX, which the filters need";
    }
    earshot_openal_load("alGenFilters", &make_filters);
    earshot_openal_load("alFilteri", &set_type);
    earshot_openal_load("alFilterf", &adapter->set_filter);
    earshot_openal_load("alDeleteFilters", &adapter->delete_filters);
    adapter->has_radius = alIsExtensionPresent("AL_EXT_SOURCE_RADIUS");
    make_filters(1, &adapter->filter);
    if (!adapter->filter) {
        return "OpenAL could not make a filter";
    }
    set_type(adapter->filter, AL_FILTER_TYPE, AL_FILTER_LOWPASS);
    return EARSHOT_OPENAL_NULL;
}

/* Makes 1 to EARSHOT_OPENAL_MAX_REVERBS slots with an EAX reverb each. Sources with reflections
 * then share them by their decay times. Call it once; earshot_openal_destroy frees them. */
static inline const char* earshot_openal_create_reverbs(EarshotOpenAL* adapter, uint32_t count) {
    LPALGENEFFECTS make_effects;
    LPALEFFECTI set_integer;
    LPALGENAUXILIARYEFFECTSLOTS make_slots;
    EarshotMiddlewareDef def;
    ALCint sends = 0;
    if (!adapter->filter || adapter->reverb_count) {
        return "the adapter has not been created, or has its reverbs already";
    }
    if (count < 1 || count > EARSHOT_OPENAL_MAX_REVERBS) {
        return "`count` must be from 1 to EARSHOT_OPENAL_MAX_REVERBS";
    }
    alcGetIntegerv(alcGetContextsDevice(alcGetCurrentContext()), ALC_MAX_AUXILIARY_SENDS, 1,
                   &sends);
    if (sends < (count > 1 ? 2 : 1)) {
        return "ALC_MAX_AUXILIARY_SENDS must be 1 for one reverb, and 2 for more";
    }
    earshot_openal_load("alGenEffects", &make_effects);
    earshot_openal_load("alEffecti", &set_integer);
    earshot_openal_load("alGenAuxiliaryEffectSlots", &make_slots);
    earshot_openal_load("alEffectf", &adapter->set_effect);
    earshot_openal_load("alEffectfv", &adapter->set_effect_vector);
    earshot_openal_load("alAuxiliaryEffectSloti", &adapter->set_slot);
    if (!adapter->reverb) {
        make_effects(1, &adapter->reverb);
    }
    adapter->reverb_slots[0] = 0;
    if (adapter->reverb) {
        make_slots((ALsizei)count, adapter->reverb_slots);
    }
    if (!adapter->reverb_slots[0]) {
        return "OpenAL could not make that many reverbs";
    }
    adapter->reverb_count = count;
    earshot_openal_reverb_def(adapter, &def);
    set_integer(adapter->reverb, AL_EFFECT_TYPE, AL_EFFECT_EAXREVERB);
    /* Earshot's values hold the air and the early reflections already. */
    set_integer(adapter->reverb, AL_EAXREVERB_DECAY_HFLIMIT, AL_FALSE);
    adapter->set_effect(adapter->reverb, AL_EAXREVERB_AIR_ABSORPTION_GAINHF, 1);
    adapter->set_effect(adapter->reverb, AL_EAXREVERB_GAIN, 1);
    adapter->set_effect(adapter->reverb, AL_EAXREVERB_GAINHF, 1);
    adapter->set_effect(adapter->reverb, AL_EAXREVERB_REFLECTIONS_GAIN, 0);
    adapter->set_effect(adapter->reverb, AL_EAXREVERB_LATE_REVERB_DELAY, 0);
    adapter->set_effect(adapter->reverb, AL_EAXREVERB_LATE_REVERB_GAIN, def.reverb_gain);
    return EARSHOT_OPENAL_NULL;
}

/* Delete the sources that feed its reverbs first: OpenAL keeps a slot that is in use. */
static inline void earshot_openal_destroy(EarshotOpenAL* adapter) {
    if (adapter->filter && adapter->reverb) {
        LPALDELETEAUXILIARYEFFECTSLOTS delete_slots;
        LPALDELETEEFFECTS delete_effects;
        earshot_openal_load("alDeleteAuxiliaryEffectSlots", &delete_slots);
        earshot_openal_load("alDeleteEffects", &delete_effects);
        delete_slots((ALsizei)adapter->reverb_count, adapter->reverb_slots);
        delete_effects(1, &adapter->reverb);
        adapter->reverb_count = 0;
        adapter->reverb = 0;
    }
    if (adapter->filter) {
        adapter->delete_filters(1, &adapter->filter);
        adapter->filter = 0;
    }
}

/* Sets each reverb's decay, delay and direction from the sounds that feed it. Call it after each
 * update, with the results of all that play. */
static inline const char* earshot_openal_set_reverbs(const EarshotOpenAL* adapter,
                                                     const EarshotResult* results, uint32_t count) {
    EarshotMiddlewareDef def;
    EarshotReverbEffect mix;
    uint32_t index;
    float pan[3];
    if (!adapter->filter || !adapter->reverb_count) {
        return "the adapter has no reverbs: call earshot_openal_create_reverbs";
    }
    earshot_openal_reverb_def(adapter, &def);
    earshot_reverb_effect_init(&mix, sizeof mix);
    for (index = 0; index < adapter->reverb_count; ++index) {
        if (earshot_results_to_reverb(results, count, sizeof *results, &def, index, &mix) !=
            EARSHOT_OK) {
            return earshot_last_error();
        }
        if (mix.level == 0) {
            continue; /* its tail rings out as it was */
        }
        /* EFX's pans are left-handed: +Z is ahead. */
        pan[0] = mix.local_pan.x;
        pan[1] = mix.local_pan.y;
        pan[2] = -mix.local_pan.z;
        adapter->set_effect_vector(adapter->reverb, AL_EAXREVERB_LATE_REVERB_PAN, pan);
        /* OpenAL Soft's delay lines grow as the cube root of the density. In step with the decay
         * time, they lose the same at any, and a small room's reverb starts soon. */
        adapter->set_effect(adapter->reverb, AL_EAXREVERB_DENSITY,
                            fminf(powf(mix.decay_time / 3.5f, 3), 1));
        adapter->set_effect(adapter->reverb, AL_EAXREVERB_DECAY_TIME, mix.decay_time);
        adapter->set_effect(adapter->reverb, AL_EAXREVERB_DECAY_LFRATIO, mix.decay_lf_ratio);
        adapter->set_effect(adapter->reverb, AL_EAXREVERB_DECAY_HFRATIO, mix.decay_hf_ratio);
        adapter->set_effect(adapter->reverb, AL_EAXREVERB_GAINLF, mix.gain_lf);
        adapter->set_effect(adapter->reverb, AL_EAXREVERB_REFLECTIONS_DELAY, mix.pre_delay);
        adapter->set_slot(adapter->reverb_slots[index], AL_EFFECTSLOT_EFFECT,
                          (ALint)adapter->reverb);
    }
    return EARSHOT_OPENAL_NULL;
}

/* Sets a mono source's position, width and direct filter, and feeds `reverb_slot` (0 for none)
 * through its first send. If the adapter has reverbs, a source with reflections feeds those
 * instead, through its first two. Positions are relative to the listener, so OpenAL's own listener
 * need not move, whatever the host's axes are. */
static inline const char* earshot_openal_apply(const EarshotOpenAL* adapter, ALuint source,
                                               ALuint reverb_slot, const EarshotResult* result) {
    const EarshotVec3 origin = {0, 0, 0};
    EarshotMiddlewareDef def;
    EarshotEfx efx;
    float distance;
    if (!adapter->filter) {
        return "the adapter has not been created";
    }
    if (!alIsSource(source)) {
        return "`source` is not an OpenAL source";
    }
    earshot_middleware_def_init(&def, sizeof def);
    earshot_efx_init(&efx, sizeof efx);
    def.leave_distance = adapter->leave_distance;
    def.distance_only = adapter->distance_only;
    def.wet_rolloff = adapter->wet_rolloff;
    if (earshot_result_to_efx(result, origin, &def, &efx) != EARSHOT_OK) {
        return earshot_last_error();
    }

    distance = result->distance;
    alSourcei(source, AL_SOURCE_RELATIVE, AL_TRUE);
    alSource3f(source, AL_POSITION, result->local.x * distance, result->local.y * distance,
               result->local.z * distance);
    if (adapter->has_radius) {
        /* Sound that fills a cone of half-angle t has a spread of (1 - cos t) / 2. OpenAL Soft
         * takes sin t = radius / distance from outside, and t = pi (1 - distance / 2 radius) from
         * inside. */
        const float spread = result->spread < 0.999f ? result->spread : 0.999f;
        const float angle = acosf(1 - 2 * spread);
        const float size = spread <= 0.5f ? sinf(angle) : 0.5f / (1 - angle / 3.14159265f);
        alSourcef(source, AL_SOURCE_RADIUS, size * distance);
    }
    if (!adapter->leave_distance) {
        alSourcef(source, AL_ROLLOFF_FACTOR, 0);
        alSourcei(source, AL_AUXILIARY_SEND_FILTER_GAIN_AUTO, AL_FALSE);
    }

    adapter->set_filter(adapter->filter, AL_LOWPASS_GAIN, efx.direct_gain);
    adapter->set_filter(adapter->filter, AL_LOWPASS_GAINHF, efx.direct_gain_hf);
    alSourcei(source, AL_DIRECT_FILTER, (ALint)adapter->filter);
    if (adapter->reverb_count && result->reflections) {
        return earshot_openal_feed_reverbs(adapter, source, result);
    }
    earshot_openal_send(adapter, source, 0, reverb_slot, efx.send_gain, efx.send_gain_hf);
    if (adapter->reverb_count > 1) {
        /* The source may have played a sound with reflections before. */
        alSource3i(source, AL_AUXILIARY_SEND_FILTER, 0, 1, 0);
    }
    return EARSHOT_OPENAL_NULL;
}

#undef EARSHOT_OPENAL_NULL
#endif
