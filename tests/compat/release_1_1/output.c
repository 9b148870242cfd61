/* The additions to the middleware's numbers, and to the renderer. */
#include "client.h"

/* A source 4 m to the right, with a gain of 3. Its reverb of 0.4 comes from ahead, 20 ms after the
 * dry sound, and decays in 1 s. Its one echo of 0.3 has its image 16 m behind. */
static EarshotResult reflected_result(void) {
    Game game = start_game();
    game.sound.gain = 3;
    EarshotResult result = next_result(&game);
    earshot_world_destroy(game.world);
    result.reflections = 1;
    result.reverb.delay = 4 / 343.F + 0.02F;
    result.reverb.spread = 0.25F;
    result.reverb.direction = result.reverb.local = (EarshotDirection){0, 0, -1};
    result.echo_count = 1;
    result.echoes[0].id = 7;
    result.echoes[0].distance = 16;
    result.echoes[0].direction = result.echoes[0].local = (EarshotDirection){0, 0, 1};
    for (int band = 0; band < EARSHOT_BAND_COUNT; ++band) {
        result.reverb.decay_times[band] = 1;
        result.reverb.gains[band] = 0.4F;
        result.echoes[0].gains[band] = 0.3F;
        result.wet[band] = 0.5F;
    }
    return result;
}

void use_middleware(void) {
    const EarshotResult result = reflected_result();
    const EarshotVec3 listener = {0, 0, 0};
    EarshotMiddlewareDef def;
    OK(earshot_middleware_def_init(&def, sizeof def));
    CHECK(!def.distance_only && !def.separate_echoes && def.reverb_kind == EARSHOT_REVERB_ANY);
    CHECK(def.reverb_count == 1 && def.reverb_gain == 1);
    CHECK(def.shortest_decay == 0.4F && def.longest_decay == 3.2F);

    /* The effects are for 1/8, 1/2 and 2 s, so 1 s lies midway between the last two. */
    def.reverb_count = 3;
    def.shortest_decay = 0.125F;
    def.longest_decay = 2;
    def.distance_only = 1;
    def.separate_echoes = 1;
    def.reverb_gain = 2;
    /* The middleware applies a quarter to the dry sound, and its square root to the rest. */
    EarshotWwise wwise;
    OK(earshot_wwise_init(&wwise, sizeof wwise));
    OK(earshot_result_to_wwise(&result, listener, &def, &wwise));
    NEAR(wwise.dry_volume, 3, 1e-5);
    NEAR(wwise.wet_volume, 0.4 / 0.5 / 2, 1e-5);
    NEAR(wwise.reverb_index + wwise.reverb_blend, 1.5, 1e-4);
    const EarshotWwiseImage* image = &wwise.images[0];
    CHECK(wwise.image_count == 1 && image->id == 7 && image->position.z == 16);
    NEAR(image->level, 0.3 / 0.5, 1e-5);
    NEAR(image->distance_scale, (16 - 4) / 16.0, 1e-5);

    EarshotFmod fmod_values;
    OK(earshot_fmod_init(&fmod_values, sizeof fmod_values));
    OK(earshot_result_to_fmod(&result, listener, &def, &fmod_values));
    NEAR(fmod_values.reverb_index + fmod_values.reverb_blend, 1.5, 1e-4);
    EarshotEfx efx;
    OK(earshot_efx_init(&efx, sizeof efx));
    OK(earshot_result_to_efx(&result, listener, &def, &efx));
    NEAR(efx.reverb_index + efx.reverb_blend, 1.5, 1e-4);

    const int32_t kinds[] = {EARSHOT_REVERB_EFX, EARSHOT_REVERB_FMOD, EARSHOT_REVERB_WWISE};
    for (int kind = 0; kind < 3; ++kind) {
        EarshotReverbEffect effect;
        def.reverb_kind = kinds[kind];
        OK(earshot_reverb_effect_init(&effect, sizeof effect));
        OK(earshot_results_to_reverb(&result, 1, sizeof result, &def, 2, &effect));
        NEAR(effect.level, 0.4 / 2, 1e-4);
        NEAR(effect.decay_time, 1, 1e-4);
        NEAR(effect.decay_lf_ratio * effect.decay_hf_ratio, 1, 1e-4);
        NEAR(effect.gain_lf * effect.gain_hf, 1, 1e-4);
        NEAR(effect.pre_delay, 0.02, 1e-3);
        NEAR(effect.pan.z, -0.75, 1e-4);
        NEAR(effect.local_pan.z, -0.75, 1e-4);
    }
}

enum { FRAMES = 4800, MOST_CHANNELS = 16 };
static float tone[FRAMES], output[MOST_CHANNELS * FRAMES];

/* Plays the tone from straight ahead at half its level, and expects `peak` in one channel. */
static void use_layout(int32_t layout, uint32_t channel_count, uint32_t channel, double peak) {
    EarshotRendererDef def;
    EarshotRenderer* renderer;
    uint32_t count;
    OK(earshot_renderer_def_init(&def, sizeof def));
    def.output = layout;
    def.max_voices = 1;
    OK(earshot_renderer_create(&def, &renderer));
    OK(earshot_renderer_get_channel_count(renderer, &count));
    CHECK(count == channel_count);

    EarshotVoiceInput input = {{0}, tone};
    EarshotPlainSound sound;
    OK(earshot_plain_sound_init(&sound, sizeof sound));
    sound.dry = 0.5F;
    OK(earshot_voice_create(renderer, NULL, &input.voice));
    OK(earshot_voice_set_plain(renderer, input.voice, &sound));
    float* channels[MOST_CHANNELS];
    for (size_t index = 0; index < count; ++index) {
        channels[index] = output + index * FRAMES;
    }
    OK(earshot_renderer_process_planar(renderer, &input, 1, channels, FRAMES));
    NEAR(DECIBELS(peak_of(channels[channel], FRAMES, 1)), DECIBELS(peak), 1.5);
    earshot_renderer_destroy(renderer);
}

static void use_separate_voice(void) {
    EarshotRendererDef def;
    EarshotRenderer* renderer;
    OK(earshot_renderer_def_init(&def, sizeof def));
    CHECK(def.max_voice_lead == 4096);
    def.output = EARSHOT_OUTPUT_MONO;
    def.max_voice_lead = 2 * FRAMES;
    OK(earshot_renderer_create(&def, &renderer));
    EarshotVoiceDef voice_def;
    EarshotVoice voice;
    OK(earshot_voice_def_init(&voice_def, sizeof voice_def));
    CHECK(!voice_def.separate);
    voice_def.separate = 1;
    OK(earshot_voice_create(renderer, &voice_def, &voice));

    const Game game = start_game();
    const EarshotResult result = next_result(&game);
    earshot_world_destroy(game.world);
    OK(earshot_renderer_set_listener(renderer, &result));
    OK(earshot_voices_set_results(renderer, &voice, 1, &result, sizeof result));
    OK(earshot_voice_process(renderer, voice, tone, output, FRAMES));
    NEAR(DECIBELS(peak_of(output, FRAMES, 1)), DECIBELS(1 / 4.0), 1.5);
    float* const channel = output + FRAMES;
    OK(earshot_voice_process_planar(renderer, voice, tone, &channel, FRAMES));
    NEAR(DECIBELS(peak_of(channel, FRAMES, 1)), DECIBELS(1 / 4.0), 1.5);
    CHECK(earshot_voice_process(renderer, voice, tone, output, FRAMES) == EARSHOT_LIMIT_EXCEEDED);

    int32_t done;
    OK(earshot_voice_is_done(renderer, voice, &done));
    CHECK(!done);
    OK(earshot_voice_finish(renderer, voice));
    for (int block = 0; block < 30 && !done; ++block) {
        OK(earshot_renderer_process(renderer, NULL, 0, output, FRAMES));
        OK(earshot_voice_is_done(renderer, voice, &done));
    }
    CHECK(done == 1);
    earshot_renderer_destroy(renderer);
}

void use_renderer(void) {
    fill_tone(tone, FRAMES);
    use_layout(EARSHOT_OUTPUT_QUAD, 4, 0, 0.5 / sqrt(2));
    use_layout(EARSHOT_OUTPUT_5_1, 6, 2, 0.5);
    use_layout(EARSHOT_OUTPUT_7_1, 8, 2, 0.5);
    use_layout(EARSHOT_OUTPUT_7_1_4, 12, 2, 0.5);
    /* The last of AmbiX's channels, in SN3D. */
    use_layout(EARSHOT_OUTPUT_AMBISONIC_1, 4, 3, 0.5);
    use_layout(EARSHOT_OUTPUT_AMBISONIC_2, 9, 8, 0.5 * sqrt(3 / 4.0));
    use_layout(EARSHOT_OUTPUT_AMBISONIC_3, 16, 15, 0.5 * sqrt(5 / 8.0));
    use_separate_voice();
}
