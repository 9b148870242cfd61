// A game with a miniaudio engine and no device: the test reads the mix itself.
#pragma once

#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstdlib>
#include <numbers>
#include <vector>

#include <earshot/earshot.hpp>
#include <earshot/miniaudio.h>
#include <gtest/gtest.h>

#include "aligned_memory.h"

constexpr int rate = 48000;
constexpr double pi = std::numbers::pi;

inline double decibelsOfEnergy(double ratio) { return 10 * std::log10(ratio); }

// A sine of amplitude 0.5 that starts and stops abruptly.
inline std::vector<float> tone(double hertz, double seconds, int sampleRate = rate) {
    std::vector<float> samples(static_cast<std::size_t>(std::lround(seconds * sampleRate)));
    for (std::size_t i = 0; i < samples.size(); ++i) {
        const double turns = hertz * static_cast<double>(i) / sampleRate;
        samples[i] = static_cast<float>(0.5 * std::sin(2 * pi * turns));
    }
    return samples;
}
constexpr double tonePower = 0.125;

// Counts what miniaudio, the node and the renderer allocate.
struct CountedHeap {
    std::atomic<int> live = 0;
    std::atomic<int> callsWhileMixing = 0;
    int allowed = -1; // allocations before one fails; negative for no limit
    static inline thread_local bool mixing = false;

    static void* allocate(void* user, size_t bytes, size_t alignment) {
        auto& heap = *static_cast<CountedHeap*>(user);
        heap.callsWhileMixing += mixing ? 1 : 0;
        if (heap.allowed >= 0 && heap.allowed-- == 0) {
            return nullptr;
        }
        ++heap.live;
        return allocateAligned(bytes, alignment);
    }
    static void release(void* user, void* memory) {
        auto& heap = *static_cast<CountedHeap*>(user);
        heap.callsWhileMixing += mixing ? 1 : 0;
        --heap.live;
        freeAligned(memory);
    }
    ma_allocation_callbacks callbacks() {
        return {this, [](size_t bytes, void* user) { return allocate(user, bytes, 16); },
                [](void*, size_t, void*) -> void* { std::abort(); },
                [](void* memory, void* user) { release(user, memory); }};
    }
};

class Miniaudio : public testing::Test {
protected:
    Miniaudio() {
        earshot_miniaudio_def_init(&def, sizeof def);
        earshot_miniaudio_sound_def_init(&sound, sizeof sound);
        earshot_renderer_def_init(&renderer, sizeof renderer);
        earshot_voice_def_init(&delayed, sizeof delayed);
        delayed.propagation_delay = 1;
        renderer.user = &heap;
        renderer.allocate = CountedHeap::allocate;
        renderer.free = CountedHeap::release;
        def.renderer = &renderer;
        def.engine = &engine;
        def.world = world.get();
        def.listener = world.addListener({0, 0, 0});
        earshot::Settings settings;
        settings.air_absorption = 0;
        world.set(settings);
    }

    void TearDown() override {
        close();
        EXPECT_EQ(sourceCount(), 0U);
        EXPECT_EQ(heap.live, 0);
        EXPECT_EQ(heap.callsWhileMixing, 0);
        EXPECT_EQ(world.status(), EARSHOT_OK);
    }

    void open(std::uint32_t channelCount = 2) {
        close();
        ma_engine_config config = ma_engine_config_init();
        config.noDevice = MA_TRUE;
        config.channels = channels = channelCount;
        config.sampleRate = rate;
        config.pDevice = device;
        config.noAutoStart = MA_TRUE;
        config.allocationCallbacks = heap.callbacks();
        ASSERT_EQ(ma_engine_init(&config, &engine), MA_SUCCESS);
        graph = ma_engine_get_node_graph(&engine);
        ASSERT_STREQ(earshot_miniaudio_create(&def, &node), nullptr);
    }

    void close() {
        earshot_miniaudio_destroy(std::exchange(node, nullptr));
        if (std::exchange(graph, nullptr) != nullptr) {
            ma_engine_uninit(&engine);
        }
        mix.clear();
    }

    // Gives the resource manager mono samples under a name.
    const char* load(const char* name, std::vector<float> samples) {
        const std::vector<float>& kept = clips_.emplace_back(std::move(samples));
        ma_resource_manager_register_decoded_data(ma_engine_get_resource_manager(&engine), name,
                                                  kept.data(), kept.size(), ma_format_f32, 1, rate);
        return name;
    }

    void play(const char* file, EarshotVec3 position) {
        EXPECT_STREQ(earshot_miniaudio_play(node, file, position), nullptr);
    }

    EarshotSource start() {
        EarshotSource source{};
        EXPECT_STREQ(earshot_miniaudio_start(node, &sound, &source), nullptr);
        return source;
    }

    void update() {
        world.update(0.01);
        EXPECT_STREQ(earshot_miniaudio_update(node), nullptr);
    }

    void pull(std::size_t frames) {
        mix.resize(mix.size() + frames * channels);
        CountedHeap::mixing = true;
        ma_node_graph_read_pcm_frames(graph, &mix[mix.size() - frames * channels], frames, nullptr);
        CountedHeap::mixing = false;
    }

    // Game frames of 10 ms, each followed by its audio.
    void run(double seconds) {
        for (long frame = std::lround(seconds * 100); frame > 0; --frame) {
            update();
            pull(rate / 100);
        }
    }

    // The integral of the mix's square between two times, in one channel or in all.
    double energy(double from, double to, int channel = -1) const {
        const auto index = [&](double time) {
            return std::min(mix.size(), std::lround(time * rate) * std::size_t{channels});
        };
        double sum = 0;
        for (std::size_t i = index(from), end = index(to); i < end; ++i) {
            const bool counts = channel < 0 || i % channels == static_cast<std::size_t>(channel);
            sum += counts ? double{mix[i]} * mix[i] : 0;
        }
        return sum / rate;
    }

    // In dB against a tone at 1 m in the open.
    double level(double from, double to, int channel = -1) const {
        return decibelsOfEnergy(energy(from, to, channel) / (to - from) / tonePower);
    }

    double leftOverRight(double from, double to) const {
        return decibelsOfEnergy(energy(from, to, 0) / energy(from, to, 1));
    }

    std::uint32_t sourceCount() const {
        std::uint32_t count = 0;
        earshot_source_list(world.get(), nullptr, 0, &count);
        return count;
    }

    static earshot::WorldDef deterministic() {
        earshot::WorldDef worldDef;
        worldDef.deterministic = 1;
        return worldDef;
    }

    CountedHeap heap;
    earshot::World world{deterministic()};
    ma_engine engine{};
    ma_device* device = nullptr; // never started
    ma_node_graph* graph = nullptr;
    EarshotRendererDef renderer{};
    EarshotVoiceDef delayed{};
    EarshotMiniaudioDef def{};
    EarshotMiniaudioSoundDef sound{};
    EarshotMiniaudio* node = nullptr;
    std::uint32_t channels = 2;
    std::vector<float> mix;

private:
    std::vector<std::vector<float>> clips_;
};
