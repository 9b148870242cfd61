// What the audio thread must survive, and what the API must refuse.
#include "aligned_memory.h"
#include "render/rig.h"
#include "sanitized.h"

#include <atomic>
#include <cmath>
#include <cstdlib>
#include <thread>

using namespace rig;

// Counts this thread's calls to the heap, whoever makes them: glibc lets a program replace malloc.
// Under a sanitizer, which has its own, only the hooks count.
static thread_local int allocationCalls = 0;

#if defined(__GLIBC__) && !defined(EARSHOT_SANITIZED)
extern "C" void* __libc_malloc(size_t bytes);
extern "C" void __libc_free(void* memory);
extern "C" void* malloc(size_t bytes) noexcept {
    ++allocationCalls;
    return __libc_malloc(bytes);
}
extern "C" void free(void* memory) noexcept {
    ++allocationCalls;
    __libc_free(memory);
}
#endif

namespace {

struct HostHeap {
    int live = 0;
    int allowed = 1 << 30;

    void serve(EarshotRendererDef& def) {
        def.user = this;
        def.allocate = [](void* user, size_t bytes, size_t alignment) -> void* {
            auto& heap = *static_cast<HostHeap*>(user);
            ++allocationCalls;
            if (heap.allowed-- <= 0) {
                return nullptr;
            }
            ++heap.live;
            return allocateAligned(bytes, alignment);
        };
        def.free = [](void* user, void* memory) {
            ++allocationCalls;
            --static_cast<HostHeap*>(user)->live;
            freeAligned(memory);
        };
    }
};

EarshotResult busySound(uint32_t step) {
    const auto wave = [&](float pace) { return std::sin(static_cast<float>(step) * pace); };
    EarshotResult result = wetSound(1.1F + wave(0.3F));
    result.sends[0].environment.id = step % 19;
    result.epoch = step / 13;
    result.spread = std::abs(wave(0.2F));
    for (uint32_t i = 0; i < step % 4; ++i) {
        addArrival(result, step + i + 2, flat(0.1F), {wave(1), wave(2), wave(3)},
                   30 + 29 * wave(5));
    }
    result.reflections = step / 5 % 2;
    for (uint32_t i = 0; result.reflections != 0 && i < step % 7; ++i) {
        addEcho(result, step / 3 + i, flat(0.1F), {wave(3), wave(2), wave(1)},
                40 + 20 * wave(0.1F));
        std::fill_n(result.reverb.gains, EARSHOT_BAND_COUNT, 0.5F);
        std::fill_n(result.reverb.decay_times, EARSHOT_BAND_COUNT, 1.1F + wave(0.3F));
    }
    return result;
}

TEST(RealTime, VoicesComeAndGoWhileAnAudioThreadRendersWithoutAllocating) {
    HostHeap heap;
    EarshotRendererDef def = rendererDef(EARSHOT_OUTPUT_BINAURAL);
    heap.serve(def);
    {
        Studio studio(def);
        std::array<std::atomic<uint64_t>, 8> shared{};
        std::atomic<int> blocks{0};
        int calls = -1;
        double heard = 0;
        const Signal samples = noise(0.01);
        std::thread audio([&] {
            Signal output(2 * 200);
            const int before = allocationCalls;
            for (; blocks < 300; ++blocks) {
                std::array<EarshotVoiceInput, 8> inputs;
                for (size_t i = 0; i < inputs.size(); ++i) {
                    inputs[i] = {{shared[i]}, samples.data()};
                }
                earshot_voice_process(studio.renderer, inputs[0].voice, samples.data(),
                                      output.data(), 200);
                earshot_renderer_process(studio.renderer, inputs.data(), 8, output.data(), 200);
                heard += energy(output);
                if (heard == 0) {
                    blocks = 0; // the game thread has not started yet
                }
            }
            calls = allocationCalls - before;
        });
        EarshotVoiceDef voiceDef{sizeof voiceDef, 1, 0.1F, 0};
        for (uint32_t step = 0; blocks < 300; ++step) {
            EarshotVoice voice{shared[step % 8]};
            if (voice.id == 0 || (step % 101 == 0 && step < 40000)) {
                (step % 3 == 0 ? earshot_voice_finish : earshot_voice_destroy)(studio.renderer,
                                                                               voice);
                voiceDef.propagation_delay = static_cast<int32_t>(step / 8 % 2);
                voiceDef.separate = step % 8 == 0 ? 1 : 0;
                EXPECT_EQ(earshot_voice_create(studio.renderer, &voiceDef, &voice), EARSHOT_OK);
                shared[step % 8] = voice.id;
            }
            const EarshotResult result = busySound(step / 8);
            earshot_voices_set_results(studio.renderer, &voice, 1, &result, sizeof result);
            earshot_renderer_set_gains(studio.renderer, 1, static_cast<float>(step % 2));
            std::this_thread::yield();
        }
        audio.join();
        EXPECT_EQ(calls, 0);
        EXPECT_TRUE(std::isfinite(heard));
    }
    EXPECT_EQ(heap.live, 0);
}

TEST(RealTime, ADestroyedVoiceFadesAndThenGivesUpItsPlace) {
    EarshotRendererDef def = rendererDef(EARSHOT_OUTPUT_MONO);
    def.max_voices = 1;
    Studio studio(def);
    studio.set(drySound(flat(1)));
    EarshotVoice next{};
    const Heard heard = studio.play(tone(1010, 0.3), 480, [&](double time) {
        if (std::abs(time - 0.13) < 0.001) {
            studio.set(drySound(flat(0.5F)));
        } else if (std::abs(time - 0.14) < 0.001) {
            EXPECT_EQ(earshot_voice_destroy(studio.renderer, studio.voice), EARSHOT_OK);
            EXPECT_EQ(earshot_voice_destroy(studio.renderer, studio.voice), EARSHOT_INVALID_ID);
            EXPECT_EQ(earshot_voice_create(studio.renderer, nullptr, &next),
                      EARSHOT_LIMIT_EXCEEDED);
        } else if (std::abs(time - 0.16) < 0.001) {
            // The old id goes on being played, and must not reach the new voice.
            EXPECT_EQ(earshot_voice_create(studio.renderer, nullptr, &next), EARSHOT_OK);
            const EarshotResult loud = drySound(flat(1));
            earshot_voices_set_results(studio.renderer, &next, 1, &loud, sizeof loud);
        }
    });
    EXPECT_LT(roughness(slice(heard.left, 0.1, 0.3), 1010), 0.002);
    EXPECT_LT(level(slice(heard.left, 0.18, 0.3)), -90);
}

TEST(RealTime, SamplesThatAreNotFiniteCountAsZero) {
    const auto heard = [](float first, float second, float third) {
        Studio studio(EARSHOT_OUTPUT_STEREO);
        studio.set(busySound(3));
        Signal samples = noise(0.3);
        samples[5] = first;
        samples[700] = second;
        samples[1322] = third;
        return studio.play(samples, 441).left;
    };
    EXPECT_TRUE(heard(NAN, -INFINITY, 3e38F) == heard(0, 0, 0));
}

TEST(RealTime, TailsEndInTrueSilenceWithNoDenormalAndTheHostsModeIsKept) {
    Studio studio(EARSHOT_OUTPUT_STEREO);
    EarshotResult result = wetSound(0.1F);
    addArrival(result, 2, flat(1), left);
    studio.set(result);
    Signal samples(48000);
    for (size_t n = 0; n < 9600; ++n) {
        samples[n] = std::exp2(-static_cast<float>(n) / 64);
    }
    const Signal heard = studio.play(samples).left;
    for (const float sample : heard) {
        ASSERT_NE(std::fpclassify(sample), FP_SUBNORMAL);
    }
    EXPECT_EQ(energy(slice(heard, 0.8, 1)), 0);
    volatile float tiny = 1e-30F;
    EXPECT_EQ(std::fpclassify(tiny * 1e-10F), FP_SUBNORMAL);
}

TEST(Refusals, NameTheCauseAndChangeNothing) {
    const auto refusal = [](EarshotRendererDef def) {
        EarshotRenderer* renderer = nullptr;
        EXPECT_EQ(earshot_renderer_create(&def, &renderer), EARSHOT_INVALID_ARGUMENT);
        return std::string(earshot_last_error());
    };
    EXPECT_NE(refusal(rendererDef(EARSHOT_OUTPUT_MONO, 8000)).find("sample_rate"),
              std::string::npos);
    EarshotRendererDef def = rendererDef(EARSHOT_OUTPUT_BINAURAL);
    for (const uint32_t size : {3, 600, 500000}) {
        def.sofa_size = size;
        EXPECT_NE(refusal(def).find("SOFA"), std::string::npos);
    }
    EXPECT_NE(refusal(rendererDef(10)).find("output"), std::string::npos);

    Studio studio;
    Studio other;
    std::array<EarshotResult, 2> results{drySound(flat(1)), drySound(flat(NAN))};
    const std::array<EarshotVoice, 2> voices{studio.voice, studio.voice};
    EXPECT_EQ(earshot_voices_set_results(studio.renderer, voices.data(), 2, results.data(), 0),
              EARSHOT_INVALID_ARGUMENT);
    EXPECT_EQ(earshot_voices_set_results(studio.renderer, &other.voice, 1, results.data(), 0),
              EARSHOT_INVALID_ID);
    EXPECT_EQ(energy(studio.play(noise(0.02)).left), 0);
    EXPECT_EQ(earshot_renderer_process(studio.renderer, nullptr, 0, nullptr, 1),
              EARSHOT_INVALID_ARGUMENT);
}

TEST(Refusals, OneStepPastALimitIsNamedBeforeAnythingIsAllocated) {
    using Def = EarshotRendererDef;
    const std::tuple<uint32_t Def::*, uint32_t, const char*> cases[] = {
        {&Def::sample_rate, 22'049, "sample_rate is 22049, but must be from 22050 to 192000"},
        {&Def::sample_rate, 192'001, "sample_rate is 192001, but must be from 22050 to 192000"},
        {&Def::max_voices, 65'537, "max_voices is 65537, but must be from 1 to 65536"},
        {&Def::max_reverbs, 33, "max_reverbs is 33, but must be from 1 to 32"},
        {&Def::max_voice_lead, 65'537, "max_voice_lead is 65537, but must be from 1 to 65536"},
        {&Def::reserved, 1, "reserved must be 0"}};
    for (const auto& [field, value, cause] : cases) {
        HostHeap exhausted{0, 0};
        Def def = rendererDef(EARSHOT_OUTPUT_MONO);
        exhausted.serve(def);
        def.*field = value;
        EarshotRenderer* renderer = nullptr;
        EXPECT_EQ(earshot_renderer_create(&def, &renderer), EARSHOT_INVALID_ARGUMENT);
        EXPECT_EQ(earshot_last_error(), std::string("earshot_renderer_create: ") + cause);
    }

    HostHeap heap;
    Def def = rendererDef(EARSHOT_OUTPUT_MONO);
    heap.serve(def);
    const Studio studio(def);
    heap.allowed = 0;
    const EarshotVoiceDef late{sizeof late, 1, 30.01F, 0};
    EarshotVoice voice{};
    EXPECT_EQ(earshot_voice_create(studio.renderer, &late, &voice), EARSHOT_INVALID_ARGUMENT);
    EXPECT_STREQ(earshot_last_error(),
                 "earshot_voice_create: max_delay is 30.01, but must be from 0 to 30");
}

TEST(Refusals, AResultThatRanOutOfMemoryCanBeGivenAgain) {
    for (int allowed = 0; allowed < 8; ++allowed) {
        HostHeap heap;
        EarshotRendererDef def = rendererDef(EARSHOT_OUTPUT_MONO);
        heap.serve(def);
        Studio studio(def);
        studio.play(Signal(14400));
        EarshotResult result = drySound(flat(0));
        addEcho(result, 1, flat(1), ahead, 10);
        heap.allowed = allowed;
        earshot_voices_set_results(studio.renderer, &studio.voice, 1, &result, sizeof result);
        heap.allowed = 1 << 30;
        studio.set(result);
        EXPECT_NEAR(energy(studio.play(impulse(0.1)).left), 1, 0.01) << allowed;
    }
}

TEST(Refusals, RunningOutOfMemoryLeaksNothing) {
    for (const int allowed : {0, 1, 2, 5, 40, 200}) {
        HostHeap heap{0, allowed};
        EarshotRendererDef def = rendererDef(EARSHOT_OUTPUT_STEREO);
        heap.serve(def);
        EarshotRenderer* renderer = nullptr;
        EXPECT_EQ(earshot_renderer_create(&def, &renderer), EARSHOT_OUT_OF_MEMORY);
        EXPECT_EQ(heap.live, 0);
    }
}

} // namespace
