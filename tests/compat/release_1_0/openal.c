/* Frozen: a game that calls all of release 1.0's OpenAL adapter. */
#include "../loopback.h"

#include <earshot/openal.h>

/* A source 4 m to the right, whose gain there would be a quarter. The level leaves `share`. */
static EarshotResult result_with(float share, float wet) {
    EarshotResult result;
    OK(earshot_result_init(&result, sizeof result));
    result.distance = 4;
    result.local = (EarshotDirection){1, 0, 0};
    result.open_dry = result.open_wet = 0.25F;
    for (int band = 0; band < EARSHOT_BAND_COUNT; ++band) {
        result.dry[band] = 0.25F * share;
        result.wet[band] = wet;
    }
    return result;
}

static ALuint make_reverb(void) {
    ALuint effect, slot;
    alGenEffects(1, &effect);
    alEffecti(effect, AL_EFFECT_TYPE, AL_EFFECT_REVERB);
    alGenAuxiliaryEffectSlots(1, &slot);
    alAuxiliaryEffectSloti(slot, AL_EFFECTSLOT_EFFECT, (ALint)effect);
    alDeleteEffects(1, &effect);
    return slot;
}

int main(void) {
    static Loopback al;
    EarshotOpenAL adapter;
    CHECK(earshot_openal_create(&adapter) != NULL); /* there is no context yet */
    open_loopback(&al);
    CHECK(earshot_openal_create(&adapter) == NULL && adapter.leave_distance == 0);

    EarshotResult result = result_with(1, 0);
    CHECK(earshot_openal_apply(&adapter, al.source, 0, &result) == NULL);
    const double clear = listen_for(&al, 2);
    CHECK(peak_of(al.mix + 1, FRAMES, 2) > 2 * peak_of(al.mix, FRAMES, 2));
    result = result_with(0.1F, 0);
    CHECK(earshot_openal_apply(&adapter, al.source, 0, &result) == NULL);
    NEAR(listen_for(&al, 2) - clear, -20, 0.5);

    /* OpenAL's own inverse model gives the same quarter at 4 m. */
    adapter.leave_distance = 1;
    alSourcef(al.source, AL_ROLLOFF_FACTOR, 1);
    CHECK(earshot_openal_apply(&adapter, al.source, 0, &result) == NULL);
    NEAR(listen_for(&al, 2) - clear, -20, 0.5);

    /* The reverb alone, and then with half the send. */
    adapter.leave_distance = 0;
    const ALuint slot = make_reverb();
    result = result_with(0, 0.2F);
    CHECK(earshot_openal_apply(&adapter, al.source, slot, &result) == NULL);
    const double reverb = listen_for(&al, 15);
    result = result_with(0, 0.1F);
    CHECK(earshot_openal_apply(&adapter, al.source, slot, &result) == NULL);
    NEAR(listen_for(&al, 15) - reverb, -6, 1);

    alDeleteSources(1, &al.source);
    alDeleteAuxiliaryEffectSlots(1, &slot);
    CHECK(earshot_openal_apply(&adapter, al.source, 0, &result) != NULL);
    earshot_openal_destroy(&adapter);
    close_loopback(&al);
    return 0;
}
