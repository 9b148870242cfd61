/* From a result to middleware's numbers, and to sound. */
#include "client.h"

/* 4 m to the right in the open, less 18 dB of the dry sound and 6 dB of the wet. */
static EarshotResult muffled_result(void) {
    const Game game = start_game();
    EarshotResult result;
    OK(earshot_result_init(&result, sizeof result));
    result = next_result(game);
    earshot_world_destroy(game.world);
    for (int band = 0; band < EARSHOT_BAND_COUNT; ++band) {
        result.dry[band] *= powf(10, -18.F / 20);
        result.wet[band] *= powf(10, -6.F / 20);
        result.arrivals[0].gains[band] = result.dry[band];
    }
    return result;
}

void use_middleware(void) {
    const EarshotResult result = muffled_result();
    const EarshotVec3 listener = {0, 0, 0};
    EarshotMiddlewareDef def;
    OK(earshot_middleware_def_init(&def, sizeof def));
    def.curves = EARSHOT_CURVES_DECIBELS;
    def.occlusion_range = 24;
    def.obstruction_range = 40;

    EarshotWwise wwise;
    OK(earshot_wwise_init(&wwise, sizeof wwise));
    OK(earshot_result_to_wwise(&result, listener, &def, &wwise));
    NEAR(wwise.occlusion, 6 / 24.0, 1e-4);
    NEAR(wwise.obstruction, 12 / 40.0, 1e-4);
    NEAR(wwise.arrivals[0].position.x, 4, 1e-5);

    EarshotFmod fmod_values;
    OK(earshot_fmod_init(&fmod_values, sizeof fmod_values));
    OK(earshot_result_to_fmod(&result, listener, &def, &fmod_values));
    NEAR(fmod_values.reverb_occlusion, 6 / 24.0, 1e-4);
    NEAR(fmod_values.direct_occlusion, 18 / 40.0, 1e-4);

    EarshotEfx efx;
    OK(earshot_efx_init(&efx, sizeof efx));
    OK(earshot_result_to_efx(&result, listener, NULL, &efx));
    NEAR(DECIBELS(efx.direct_gain), -18, 0.01);
    NEAR(DECIBELS(efx.send_gain), -6, 0.01);
    NEAR(efx.direct_gain_hf, 1, 1e-4);
}

enum { FRAMES = 4800 };

/* Plays a 1 kHz tone with a peak of 1 until the voice has settled. Gives a channel's peak. */
static double tone_level(EarshotRenderer* renderer, EarshotVoice voice, int channel) {
    static float tone[FRAMES], output[2 * FRAMES];
    for (int frame = 0; frame < FRAMES; ++frame) {
        tone[frame] = (float)sin(2 * 3.14159265358979 * frame / 48);
    }
    const EarshotVoiceInput input = {voice, tone};
    for (int block = 0; block < 3; ++block) {
        OK(earshot_renderer_process(renderer, &input, 1, output, FRAMES));
    }
    double energy = 0;
    for (int frame = 0; frame < FRAMES; ++frame) {
        energy += pow(output[2 * frame + channel], 2);
    }
    return sqrt(2 * energy / FRAMES);
}

void use_renderer(void) {
    EarshotRendererDef def;
    OK(earshot_renderer_def_init(&def, sizeof def));
    CHECK(def.sample_rate == 48000 && def.output == EARSHOT_OUTPUT_STEREO);
    EarshotRenderer* renderer;
    OK(earshot_renderer_create(&def, &renderer));
    OK(earshot_renderer_set_gains(renderer, 2, 0));
    EarshotSurroundings field;
    OK(earshot_surroundings_init(&field, sizeof field));
    OK(earshot_renderer_set_surroundings(renderer, &field, 1));
    OK(earshot_renderer_cut_reverb(renderer));

    EarshotVoiceDef voice_def;
    OK(earshot_voice_def_init(&voice_def, sizeof voice_def));
    EarshotVoice voice;
    OK(earshot_voice_create(renderer, &voice_def, &voice));
    const EarshotResult result = muffled_result();
    OK(earshot_voices_set_results(renderer, &voice, 1, &result, sizeof result));
    const double right = tone_level(renderer, voice, 1);
    NEAR(DECIBELS(right), DECIBELS(2 * 0.25) - 18, 1.5);
    CHECK(tone_level(renderer, voice, 0) < right / 2);

    /* Straight ahead, each channel is 3 dB down. */
    EarshotPlainSound sound;
    OK(earshot_plain_sound_init(&sound, sizeof sound));
    sound.dry = 0.25F;
    OK(earshot_voice_set_plain(renderer, voice, &sound));
    NEAR(DECIBELS(tone_level(renderer, voice, 0)), DECIBELS(2 * 0.25) - 3, 1.5);

    OK(earshot_voice_destroy(renderer, voice));
    NEAR(tone_level(renderer, voice, 0), 0, 1e-4);
    earshot_renderer_destroy(renderer);
}
