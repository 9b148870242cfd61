#include <earshot/render.h>

#include "api/boundary.h"
#include "api/render_sound.h"
#include "render/renderer.h"

using namespace earshot::detail;

// The handle holds the heap, so the handle is allocated directly by the host's hooks, and
// everything else from the heap.
struct EarshotRenderer {
    Heap heap;
    std::shared_ptr<Renderer> core;
    Vector<GivenSound> checked; // a batch of results, held back until all have been checked
};

namespace {

constexpr EarshotRendererDef rendererDefaults = [] {
    EarshotRendererDef def{};
    def.size = sizeof def;
    def.sample_rate = 48000;
    def.output = EARSHOT_OUTPUT_STEREO;
    def.max_voices = 512;
    def.max_reverbs = 12;
    def.max_voice_lead = 4096;
    return def;
}();
constexpr EarshotVoiceDef voiceDefaults{sizeof(EarshotVoiceDef), 0, 1, 0};
constexpr EarshotPlainSound plainSoundDefaults{
    sizeof(EarshotPlainSound), 0, 1, 1, 0, 0, {0, 0, -1}, 0, 0, 0};

RendererOptions readRendererOptions(const EarshotRendererDef& def) {
    requireRange(def.sample_rate, 22050, 192000, "sample_rate");
    requireRange(def.max_voices, 1, 65536, "max_voices");
    requireRange(def.max_reverbs, 1, mostPlainReverbs - 1, "max_reverbs");
    requireRange(def.max_voice_lead, 1, 65536, "max_voice_lead");
    require(def.reserved == 0, "reserved must be 0");
    require((def.allocate == nullptr) == (def.free == nullptr),
            "allocate and free must be given together");
    require(def.output != EARSHOT_OUTPUT_BINAURAL || (def.sofa == nullptr) == (def.sofa_size == 0),
            "sofa and sofa_size must be given together: a SOFA file's contents, or neither for the "
            "model head");
    return {def.output,
            static_cast<float>(def.sample_rate),
            def.max_voices,
            def.max_reverbs,
            def.max_voice_lead,
            {static_cast<const char*>(def.sofa), def.sofa != nullptr ? def.sofa_size : 0}};
}

Destination interleavedIn(const Renderer& core, float* output, std::uint32_t frames) {
    requireArray(output, frames, "output");
    Destination destination{.stride = core.outputCount()};
    for (std::uint32_t channel = 0; frames > 0 && channel < core.outputCount(); ++channel) {
        destination.channels[channel] = output + channel;
    }
    return destination;
}

Destination planarIn(const Renderer& core, float* const* channels, std::uint32_t frames) {
    requireArray(channels, frames, "channels");
    Destination destination;
    for (std::uint32_t channel = 0; frames > 0 && channel < core.outputCount(); ++channel) {
        requireArray(channels[channel], frames, "one of the channels");
        destination.channels[channel] = channels[channel];
    }
    return destination;
}

// The audio thread uses no HeapScope, because in a library that is loaded at run time, a thread's
// first use of a thread_local allocates.
template <class Body>
EarshotStatus onAudioThread(const char* function, EarshotRenderer* renderer, const Body& body) {
    return guarded(function, [&] { body(*required(renderer, "renderer").core); });
}

// A voice can run too far ahead in every block of a working game, so that error is returned rather
// than thrown, because throwing allocates.
template <class Locate>
EarshotStatus processVoice(const char* function, EarshotRenderer* renderer, EarshotVoice voice,
                           const float* samples, std::uint32_t frames, const Locate& destination) {
    bool fits = true;
    const EarshotStatus status = onAudioThread(function, renderer, [&](Renderer& core) {
        fits = core.playback().processVoice(voice.id, samples, destination(core), frames);
    });
    return fits ? status : EarshotStatus{EARSHOT_LIMIT_EXCEEDED};
}

template <class Body>
EarshotStatus withRenderer(const char* function, EarshotRenderer* renderer, const Body& body) {
    return guarded(function, [&] {
        const HeapScope scope(&required(renderer, "renderer").heap);
        body(*renderer->core);
    });
}

template <class Edit>
EarshotStatus editMix(const char* function, EarshotRenderer* renderer, const Edit& edit) {
    return withRenderer(function, renderer, [&](Renderer& core) {
        MixSettings settings = core.settings();
        edit(settings);
        core.post(settings);
    });
}

} // namespace

EarshotStatus earshot_renderer_def_init(EarshotRendererDef* def, size_t size) {
    return initStruct(__func__, def, size, rendererDefaults);
}

EarshotStatus earshot_voice_def_init(EarshotVoiceDef* def, size_t size) {
    return initStruct(__func__, def, size, voiceDefaults);
}

EarshotStatus earshot_plain_sound_init(EarshotPlainSound* sound, size_t size) {
    return initStruct(__func__, sound, size, plainSoundDefaults);
}

EarshotStatus earshot_renderer_create(const EarshotRendererDef* def, EarshotRenderer** renderer) {
    return guarded(__func__, [&] {
        required(renderer, "renderer");
        const auto given =
            def != nullptr ? readStruct(def, rendererDefaults, "def") : rendererDefaults;
        const RendererOptions options = readRendererOptions(given);
        void* memory =
            given.allocate != nullptr
                ? given.allocate(given.user, sizeof(EarshotRenderer), alignof(std::max_align_t))
                : std::malloc(sizeof(EarshotRenderer));
        if (memory == nullptr) {
            throw std::bad_alloc();
        }
        std::unique_ptr<EarshotRenderer, decltype(&earshot_renderer_destroy)> made(
            new (memory) EarshotRenderer{{given.allocate, given.free, given.user}, {}, {}},
            earshot_renderer_destroy);
        const HeapScope scope(&made->heap);
        made->core = makeShared<Renderer>(options);
        *renderer = made.release();
    });
}

void earshot_renderer_destroy(EarshotRenderer* renderer) {
    if (renderer == nullptr) {
        return;
    }
    const EarshotFreeFn hook = renderer->heap.free;
    void* user = renderer->heap.user;
    renderer->~EarshotRenderer();
    if (hook != nullptr) {
        hook(user, renderer);
    } else {
        std::free(renderer);
    }
}

EarshotStatus earshot_renderer_get_channel_count(const EarshotRenderer* renderer, uint32_t* count) {
    return guarded(__func__, [&] {
        required(count, "count") = required(renderer, "renderer").core->outputCount();
    });
}

EarshotStatus earshot_renderer_set_gains(EarshotRenderer* renderer, float dry, float wet) {
    return editMix(__func__, renderer, [&](MixSettings& settings) {
        requireRange(dry, 0, 100, "dry");
        requireRange(wet, 0, 100, "wet");
        settings.dry = dry;
        settings.wet = wet;
    });
}

EarshotStatus earshot_renderer_set_surroundings(EarshotRenderer* renderer,
                                                const EarshotSurroundings* surroundings,
                                                float units_per_metre) {
    return editMix(__func__, renderer, [&](MixSettings& settings) {
        constexpr float most = std::numeric_limits<float>::max();
        const auto given = readStruct(surroundings, EarshotSurroundings{}, "surroundings");
        requireRange(units_per_metre, std::numeric_limits<float>::min(), most, "units_per_metre");
        requireRange(given.mean_free_path, 0, most, "mean_free_path");
        requireRange(given.openness, 0, 1, "openness");
        requireRange(given.decay_time, 0, most, "decay_time");
        Bands decayTimes;
        for (std::size_t band = 0; band < bandCount; ++band) {
            requireRange(given.decay_times[band], 0, most, "decay_times");
            decayTimes[band] = given.decay_times[band];
        }
        settings.surroundings = spaceOfSurroundings(given.mean_free_path / units_per_metre,
                                                    given.openness, given.decay_time, decayTimes);
    });
}

EarshotStatus earshot_renderer_cut_reverb(EarshotRenderer* renderer) {
    return editMix(__func__, renderer, [](MixSettings& settings) { ++settings.cuts; });
}

EarshotStatus earshot_voice_create(EarshotRenderer* renderer, const EarshotVoiceDef* def,
                                   EarshotVoice* voice) {
    return withRenderer(__func__, renderer, [&](Renderer& core) {
        required(voice, "voice");
        const auto given = def != nullptr ? readStruct(def, voiceDefaults, "def") : voiceDefaults;
        require(given.max_delay > 0, "max_delay must be above 0");
        requireRange(given.max_delay, 0, 30, "max_delay");
        voice->id = core.createVoice({readFlag(given.propagation_delay, "propagation_delay"),
                                      given.max_delay, readFlag(given.separate, "separate")});
    });
}

EarshotStatus earshot_voice_destroy(EarshotRenderer* renderer, EarshotVoice voice) {
    return withRenderer(__func__, renderer, [&](Renderer& core) { core.destroyVoice(voice.id); });
}

EarshotStatus earshot_voice_finish(EarshotRenderer* renderer, EarshotVoice voice) {
    return withRenderer(__func__, renderer, [&](Renderer& core) { core.finishVoice(voice.id); });
}

EarshotStatus earshot_voice_is_done(EarshotRenderer* renderer, EarshotVoice voice, int32_t* done) {
    return withRenderer(__func__, renderer, [&](Renderer& core) {
        required(done, "done") = core.holdsPlace(voice.id) ? 0 : 1;
    });
}

EarshotStatus earshot_voices_set_results(EarshotRenderer* renderer, const EarshotVoice* voices,
                                         uint32_t count, const EarshotResult* results,
                                         size_t stride) {
    return withRenderer(__func__, renderer, [&](Renderer& core) {
        requireArray(voices, count, "voices");
        const GivenStructs given(results, count, stride, "results");
        Vector<GivenSound>& checked = renderer->checked;
        checked.resize(std::max<std::size_t>(checked.size(), count));
        for (std::uint32_t i = 0; i < count; ++i) {
            core.requirePlaying(voices[i].id);
            readResult(given[i], checked[i]);
        }
        for (std::uint32_t i = 0; i < count; ++i) {
            core.give(core.requirePlaying(voices[i].id), checked[i]);
        }
        core.followListener();
    });
}

EarshotStatus earshot_renderer_set_listener(EarshotRenderer* renderer,
                                            const EarshotResult* result) {
    return withRenderer(__func__, renderer, [&](Renderer& core) {
        GivenSound given;
        readResult(GivenStructs(&required(result, "result"), 1, 0, "result")[0], given);
        core.noteListener(given);
        core.followListener();
    });
}

EarshotStatus earshot_voice_set_plain(EarshotRenderer* renderer, EarshotVoice voice,
                                      const EarshotPlainSound* sound) {
    return withRenderer(__func__, renderer, [&](Renderer& core) {
        VoiceSlot& slot = core.requirePlaying(voice.id);
        core.give(slot, {soundOfPlain(readStruct(sound, plainSoundDefaults, "sound")), {}});
    });
}

EarshotStatus earshot_renderer_process(EarshotRenderer* renderer, const EarshotVoiceInput* inputs,
                                       uint32_t count, float* output, uint32_t frames) {
    return onAudioThread(__func__, renderer, [&](Renderer& core) {
        requireArray(inputs, count, "inputs");
        core.playback().process({inputs, count}, interleavedIn(core, output, frames), frames);
    });
}

EarshotStatus earshot_renderer_process_planar(EarshotRenderer* renderer,
                                              const EarshotVoiceInput* inputs, uint32_t count,
                                              float* const* channels, uint32_t frames) {
    return onAudioThread(__func__, renderer, [&](Renderer& core) {
        requireArray(inputs, count, "inputs");
        core.playback().process({inputs, count}, planarIn(core, channels, frames), frames);
    });
}

EarshotStatus earshot_voice_process(EarshotRenderer* renderer, EarshotVoice voice,
                                    const float* samples, float* output, uint32_t frames) {
    return processVoice(__func__, renderer, voice, samples, frames,
                        [&](const Renderer& core) { return interleavedIn(core, output, frames); });
}

EarshotStatus earshot_voice_process_planar(EarshotRenderer* renderer, EarshotVoice voice,
                                           const float* samples, float* const* channels,
                                           uint32_t frames) {
    return processVoice(__func__, renderer, voice, samples, frames,
                        [&](const Renderer& core) { return planarIn(core, channels, frames); });
}
