/* The renderer: turns mono sounds and their results into what the listener hears. It needs no
 * world, and renders for one listener.
 *
 * Threads: the calls named `process` belong to the audio thread, one at a time, and never allocate,
 * lock or wait. Every other call that takes a renderer may run at the same time as those, from any
 * thread, but only one at a time. What they set is heard from the start of the next block,
 * or with many voices within 256 frames of that.
 */
#ifndef EARSHOT_RENDER_H
#define EARSHOT_RENDER_H

#include <earshot/results.h>
#include <earshot/world.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct EarshotRenderer EarshotRenderer;

/* clang-format off */
typedef struct EarshotVoice { uint64_t id; } EarshotVoice;
/* clang-format on */

/* Loudspeakers are in the order of a WAV file, at so many degrees to the left. The LFE is silent.
 */
enum {
    EARSHOT_OUTPUT_MONO = 0,     /* one channel */
    EARSHOT_OUTPUT_STEREO = 1,   /* left and right, for loudspeakers */
    EARSHOT_OUTPUT_BINAURAL = 2, /* left and right, for headphones */
    EARSHOT_OUTPUT_QUAD = 3,     /* 45, -45, 135, -135 */
    EARSHOT_OUTPUT_5_1 = 4,      /* 30, -30, 0, LFE, 110, -110 */
    EARSHOT_OUTPUT_7_1 = 5,      /* 30, -30, 0, LFE, 150, -150, 90, -90 */
    EARSHOT_OUTPUT_7_1_4 = 6,    /* as 7.1, then 45, -45, 135, -135, all 45 degrees up */
    /* AmbiX (ACN order, SN3D) of 4, 9 and 16 channels, as the listener faces. */
    EARSHOT_OUTPUT_AMBISONIC_1 = 7,
    EARSHOT_OUTPUT_AMBISONIC_2 = 8,
    EARSHOT_OUTPUT_AMBISONIC_3 = 9
};

/* What is fixed for a renderer's life. */
typedef struct EarshotRendererDef {
    uint32_t size;
    uint32_t sample_rate; /* hertz, 22,050 to 192,000; default 48,000 */
    int32_t output;       /* EARSHOT_OUTPUT_*; default stereo */
    uint32_t max_voices;  /* 1 to 65,536, counting those that are fading out; default 512 */
    /* Environments that ring at once, 1 to 32; default 12. One more shares the reverb whose decay
     * time is nearest its own. The surroundings and reflections have reverbs besides. */
    uint32_t max_reverbs;
    uint32_t sofa_size; /* bytes */
    /* A SOFA file's contents, read during the call only. With none, binaural uses a model head. */
    const void* sofa;
    void* user;                 /* passed to the hooks */
    EarshotAllocateFn allocate; /* with `free`, or neither; libmysofa does not use them */
    EarshotFreeFn free;
    /* Frames that a separate voice may be ahead of earshot_renderer_process, so at least the
     * longest block: 1 to 65,536; default 4,096. */
    uint32_t max_voice_lead;
    uint32_t reserved;
} EarshotRendererDef;

typedef struct EarshotVoiceDef {
    uint32_t size;
    /* 1: each arrival is late by its travel time, which also gives Doppler shift, and the sound is
     * heard as it was when it left. Default 0. */
    int32_t propagation_delay;
    /* Seconds, above 0 and up to 30: longer delays, and later echoes, stop here; default 1. */
    float max_delay;
    /* 1: earshot_voice_process renders it, and earshot_renderer_process only its reverb. */
    int32_t separate;
} EarshotVoiceDef;

/* What a voice needs, for a host that has its own numbers and no world. */
typedef struct EarshotPlainSound {
    uint32_t size;
    uint32_t epoch;         /* change it when the sound jumps; default 0 */
    float dry, wet;         /* gains with nothing in the way, 0 or more; default 1 */
    float occlusion;        /* 0 to 1: muffles dry and wet; default 0 */
    float obstruction;      /* 0 to 1: muffles dry alone, on top of occlusion; default 0 */
    EarshotDirection local; /* x right, y up, z behind; any length; default ahead */
    float spread;           /* 0 from one side (default), to 1 from all round */
    float metres;           /* travelled, for propagation delay; default 0 */
    /* Seconds: 0.05 to 60 for a reverb of that length, or 0 (default) for the surroundings'. */
    float decay_time;
} EarshotPlainSound;

/* One voice's share of a block. */
typedef struct EarshotVoiceInput {
    EarshotVoice voice;
    const float* samples; /* mono, at the renderer's rate, one a frame; null is silence */
} EarshotVoiceInput;

EARSHOT_API EarshotStatus earshot_renderer_def_init(EarshotRendererDef* def, size_t size);
EARSHOT_API EarshotStatus earshot_voice_def_init(EarshotVoiceDef* def, size_t size);
EARSHOT_API EarshotStatus earshot_plain_sound_init(EarshotPlainSound* sound, size_t size);

/* A null `def` takes the defaults. */
EARSHOT_API EarshotStatus earshot_renderer_create(const EarshotRendererDef* def,
                                                  EarshotRenderer** renderer);
/* Stop the audio thread's calls first. Null is allowed. */
EARSHOT_API void earshot_renderer_destroy(EarshotRenderer* renderer);

/* How many channels each block has. */
EARSHOT_API EarshotStatus earshot_renderer_get_channel_count(const EarshotRenderer* renderer,
                                                             uint32_t* count);

/* The level of all dry sound, and of all echoes and reverb: 0 to 100; default 1 and 1. */
EARSHOT_API EarshotStatus earshot_renderer_set_gains(EarshotRenderer* renderer, float dry,
                                                     float wet);
/* Shapes the reverb that takes whatever a voice does not send to environments. Until this is
 * called the listener is in the open, with none. `units_per_metre` is the world's. */
EARSHOT_API EarshotStatus earshot_renderer_set_surroundings(EarshotRenderer* renderer,
                                                            const EarshotSurroundings* surroundings,
                                                            float units_per_metre);
/* Fades out every reverb's tail at once, for when the listener teleports. */
EARSHOT_API EarshotStatus earshot_renderer_cut_reverb(EarshotRenderer* renderer);

/* A null `def` takes the defaults. A voice is silent until it has a result. Given one before its
 * first samples, it starts there with no fade. */
EARSHOT_API EarshotStatus earshot_voice_create(EarshotRenderer* renderer,
                                               const EarshotVoiceDef* def, EarshotVoice* voice);
/* The voice fades out over 20 ms of whatever samples it is still given, and its reverb rings on.
 * Its place is free again once the audio thread has rendered that long, or for a separate voice
 * 0.25 s more. A finished voice that has just drained gives EARSHOT_INVALID_ID. */
EARSHOT_API EarshotStatus earshot_voice_destroy(EarshotRenderer* renderer, EarshotVoice voice);

/* Says that the voice's sound has ended, once the audio thread has had its last samples. It takes
 * no more results, but keeps its last one until its delay and its echoes have drained, and then
 * destroys itself. Its reverb rings on. */
EARSHOT_API EarshotStatus earshot_voice_finish(EarshotRenderer* renderer, EarshotVoice voice);
/* 1 once a finished or destroyed voice has given up its place, as for any id that has none. */
EARSHOT_API EarshotStatus earshot_voice_is_done(EarshotRenderer* renderer, EarshotVoice voice,
                                                int32_t* done);

/* Gives each voice its result, which is copied: `stride` is your sizeof(EarshotResult). A voice
 * glides to it, or with a new `epoch` cuts to it. Gains are read from `dry` and `wet`; the arrivals
 * say how `dry` is shared out, and with none it all comes from `local`. With `reflections`, the
 * reverb's and the echoes' gains stand for `wet`.
 *
 * If memory runs out, the voices before that point have their results. */
EARSHOT_API EarshotStatus earshot_voices_set_results(EarshotRenderer* renderer,
                                                     const EarshotVoice* voices, uint32_t count,
                                                     const EarshotResult* results, size_t stride);
/* Finished voices and ringing tails move on with the results that other voices get. In a frame in
 * which no voice gets a result, give any result of that listener here, such as a stopped source's.
 */
EARSHOT_API EarshotStatus earshot_renderer_set_listener(EarshotRenderer* renderer,
                                                        const EarshotResult* result);
EARSHOT_API EarshotStatus earshot_voice_set_plain(EarshotRenderer* renderer, EarshotVoice voice,
                                                  const EarshotPlainSound* sound);

/* Renders a block of any length. `output` is overwritten with `frames` interleaved frames, never
 * clipped. A voice that is not listed is given silence, and one listed twice its last samples. An
 * id that is no longer alive is skipped, since another thread may just have destroyed it. Samples
 * that are not finite count as 0. */
EARSHOT_API EarshotStatus earshot_renderer_process(EarshotRenderer* renderer,
                                                   const EarshotVoiceInput* inputs, uint32_t count,
                                                   float* output, uint32_t frames);
/* The same, into a buffer of `frames` for each channel. */
EARSHOT_API EarshotStatus earshot_renderer_process_planar(EarshotRenderer* renderer,
                                                          const EarshotVoiceInput* inputs,
                                                          uint32_t count, float* const* channels,
                                                          uint32_t frames);

/* Renders a separate voice's dry sound and echoes alone, as an engine's effect on one source must.
 * Its reverb is in the renderer's next block, so call earshot_renderer_process in every block too,
 * best after the voices. A voice that is no longer alive gives silence.
 *
 * Past max_voice_lead it still writes the output, but drops that block's reverb, and gives
 * EARSHOT_LIMIT_EXCEEDED. That leaves no message, since making one could allocate. */
EARSHOT_API EarshotStatus earshot_voice_process(EarshotRenderer* renderer, EarshotVoice voice,
                                                const float* samples, float* output,
                                                uint32_t frames);
EARSHOT_API EarshotStatus earshot_voice_process_planar(EarshotRenderer* renderer,
                                                       EarshotVoice voice, const float* samples,
                                                       float* const* channels, uint32_t frames);

#ifdef __cplusplus
}
#endif
#endif
