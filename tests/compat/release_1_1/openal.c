/* Frozen: a game that uses all that release 1.1 added to the OpenAL adapter. */
#include "../loopback.h"

#include <earshot/openal.h>

int main(void) {
    static Loopback al;
    EarshotOpenAL adapter;
    open_loopback(&al);
    CHECK(earshot_openal_create(&adapter) == NULL && adapter.distance_only == 0);

    /* With distance_only, the source's own gain is passed on. */
    EarshotResult result;
    OK(earshot_result_init(&result, sizeof result));
    result.distance = result.distance_gain = result.open_wet = 1;
    result.open_dry = 0.1F;
    for (int band = 0; band < EARSHOT_BAND_COUNT; ++band) {
        result.dry[band] = 0.1F;
    }
    adapter.leave_distance = 1;
    CHECK(earshot_openal_apply(&adapter, al.source, 0, &result) == NULL);
    const double full = listen_for(&al, 2);
    adapter.distance_only = 1;
    CHECK(earshot_openal_apply(&adapter, al.source, 0, &result) == NULL);
    NEAR(listen_for(&al, 2) - full, -20, 0.5);

    /* The reverb alone, with a decay time of 1 s. */
    CHECK(earshot_openal_set_reverbs(&adapter, &result, 1) != NULL);
    CHECK(earshot_openal_create_reverbs(&adapter, EARSHOT_OPENAL_MAX_REVERBS + 1) != NULL);
    CHECK(earshot_openal_create_reverbs(&adapter, 4) == NULL);
    adapter.leave_distance = 0;
    result.reflections = 1;
    result.reverb.spread = 1;
    for (int band = 0; band < EARSHOT_BAND_COUNT; ++band) {
        result.dry[band] = 0;
        result.wet[band] = result.reverb.gains[band] = 0.5F;
        result.reverb.decay_times[band] = 1;
    }
    CHECK(earshot_openal_set_reverbs(&adapter, &result, 1) == NULL);
    CHECK(earshot_openal_apply(&adapter, al.source, 0, &result) == NULL);
    listen_for(&al, 10);
    alSourceStop(al.source);
    const double early = listen_for(&al, 2);
    NEAR(listen_for(&al, 5) - early, -30, 6);

    alDeleteSources(1, &al.source);
    earshot_openal_destroy(&adapter);
    close_loopback(&al);
    return 0;
}
