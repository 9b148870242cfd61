/* Frozen: a game that uses all of release 1.1's miniaudio node. It reads the mix itself. */
#include <earshot/miniaudio.h>

#include "../check.h"

enum { RATE = 48000, FRAMES = 4800 };
static float tone[FRAMES], mix[2 * FRAMES];

/* Runs a frame of a tenth of a second, and gives the peak of one channel in it. */
static double run_frame(const EarshotMiniaudioDef* def, EarshotMiniaudio* node, int channel) {
    OK(earshot_world_update(def->world, 0.1));
    CHECK(earshot_miniaudio_update(node) == NULL);
    ma_node_graph* graph = def->engine ? ma_engine_get_node_graph(def->engine) : def->graph;
    ma_node_graph_read_pcm_frames(graph, mix, FRAMES, NULL);
    return peak_of(mix + channel, FRAMES, 2);
}

static void use_engine(EarshotMiniaudioDef def, ma_engine* engine) {
    EarshotMiniaudio* node;
    def.engine = engine;
    CHECK(earshot_miniaudio_create(&def, &node) == NULL);
    CHECK(ma_node_get_output_bus_count((ma_node*)node) == 1);
    OK(earshot_renderer_set_gains(earshot_miniaudio_get_renderer(node), 2, 0));
    /* From straight ahead, each loudspeaker is 3 dB down. */
    CHECK(earshot_miniaudio_play(node, "tone", (EarshotVec3){0, 0, -4}) == NULL);
    NEAR(DECIBELS(run_frame(&def, node, 0)), DECIBELS(2 / 4.0) - 3, 1.5);
    run_frame(&def, node, 0);
    CHECK(run_frame(&def, node, 0) < 1e-4);

    /* A loop that is 0.1 s away, and is scaled to be heard as if from 1 m. */
    EarshotSourceDef far;
    EarshotVoiceDef delayed;
    EarshotMiniaudioSoundDef sound;
    EarshotSource source;
    ma_audio_buffer_ref buffer;
    OK(earshot_source_def_init(&far, sizeof far));
    OK(earshot_voice_def_init(&delayed, sizeof delayed));
    CHECK(earshot_miniaudio_sound_def_init(&sound, sizeof sound) == NULL);
    CHECK(ma_audio_buffer_ref_init(ma_format_f32, 1, tone, FRAMES, &buffer) == MA_SUCCESS);
    buffer.sampleRate = RATE;
    far.pose.position.z = -34.5;
    far.gain = 34.5F;
    delayed.propagation_delay = 1;
    sound.data_source = &buffer;
    sound.looping = 1;
    sound.source = &far;
    sound.voice = &delayed;
    CHECK(earshot_miniaudio_start(node, &sound, &source) == NULL);
    CHECK(run_frame(&def, node, 0) < 0.01);
    run_frame(&def, node, 0);
    NEAR(DECIBELS(run_frame(&def, node, 0)), DECIBELS(2) - 3, 1.5);
    CHECK(earshot_miniaudio_is_playing(node, source));
    earshot_miniaudio_stop(node, source);
    for (int frame = 0; frame < 3; ++frame) {
        run_frame(&def, node, 0);
    }
    CHECK(!earshot_miniaudio_is_playing(node, source));
    earshot_miniaudio_destroy(node);
    ma_audio_buffer_ref_uninit(&buffer);
}

/* Headphones on a graph of the game's own, whose first channel is the right one. */
static void use_graph(EarshotMiniaudioDef def, ma_resource_manager* files) {
    const ma_channel swapped[2] = {MA_CHANNEL_FRONT_RIGHT, MA_CHANNEL_FRONT_LEFT};
    const ma_node_graph_config config = ma_node_graph_config_init(2);
    ma_node_graph graph;
    EarshotRendererDef renderer;
    EarshotSourceDef plain;
    EarshotVoiceDef voice;
    CHECK(ma_node_graph_init(&config, NULL, &graph) == MA_SUCCESS);
    OK(earshot_renderer_def_init(&renderer, sizeof renderer));
    OK(earshot_source_def_init(&plain, sizeof plain));
    OK(earshot_voice_def_init(&voice, sizeof voice));
    renderer.max_voices = 1;
    def.graph = &graph;
    def.sample_rate = RATE;
    def.channel_map = swapped;
    def.headphones = 1;
    def.resource_manager = files;
    def.renderer = &renderer;
    def.source = &plain;
    def.voice = &voice;
    EarshotMiniaudio* node;
    CHECK(earshot_miniaudio_create(&def, &node) == NULL);

    EarshotMiniaudioSoundDef sound;
    CHECK(earshot_miniaudio_sound_def_init(&sound, sizeof sound) == NULL);
    sound.file = "tone";
    sound.position.x = 2;
    CHECK(earshot_miniaudio_start(node, &sound, NULL) == NULL);
    CHECK(earshot_miniaudio_start(node, &sound, NULL) != NULL); /* there is one voice */
    const double right = run_frame(&def, node, 0);
    CHECK(right > 0.25 && right > peak_of(mix + 1, FRAMES, 2));
    earshot_miniaudio_destroy(node);
    ma_node_graph_uninit(&graph, NULL);
}

int main(void) {
    static ma_engine engine;
    ma_engine_config config = ma_engine_config_init();
    config.noDevice = MA_TRUE;
    config.channels = 2;
    config.sampleRate = RATE;
    CHECK(ma_engine_init(&config, &engine) == MA_SUCCESS);
    ma_resource_manager* files = ma_engine_get_resource_manager(&engine);
    fill_tone(tone, FRAMES);
    ma_resource_manager_register_decoded_data(files, "tone", tone, FRAMES, ma_format_f32, 1, RATE);

    EarshotWorldDef exact;
    EarshotListenerDef listener;
    EarshotMiniaudioDef def;
    OK(earshot_world_def_init(&exact, sizeof exact));
    OK(earshot_listener_def_init(&listener, sizeof listener));
    CHECK(earshot_miniaudio_def_init(&def, sizeof def) == NULL);
    exact.deterministic = 1;
    OK(earshot_world_create(&exact, &def.world));
    OK(earshot_listener_create(def.world, &listener, &def.listener));
    use_engine(def, &engine);
    use_graph(def, files);
    earshot_world_destroy(def.world);
    ma_engine_uninit(&engine);
    return 0;
}
