// Sounds from their start to their end, and what the node refuses.
#include <string>
#include <thread>

#include "game.h"

namespace {

TEST_F(Miniaudio, AnAttackIsWholeWheneverTheSoundIsPlayed) {
    open();
    load("burst", tone(4000, 0.001));
    for (const bool audioRunsFirst : {false, true}) {
        update();
        mix.clear();
        play("burst", {0, 0, -2});
        if (audioRunsFirst) {
            // No update of the world has seen the source yet.
            EXPECT_STREQ(earshot_miniaudio_update(node), nullptr);
            pull(rate / 10);
            EXPECT_LT(energy(0, 1), 1e-15);
            mix.clear();
        }
        run(0.3);
        EXPECT_NEAR(decibelsOfEnergy(energy(0, 0.004) / (0.001 * tonePower)), -6.02, 0.1);
    }
}

TEST_F(Miniaudio, OneShotsTakeACopyOfTheNodesSource) {
    earshot::Attenuation attenuation;
    attenuation.min_distance = 4;
    earshot::SourceDef quiet;
    quiet.gain = 0.5F;
    quiet.attenuation = &attenuation;
    def.source = &quiet;
    open();
    attenuation.min_distance = quiet.gain = 1;
    play(load("tone", tone(1000, 0.1)), {0, 0, -8});
    run(0.1);
    EXPECT_NEAR(level(0.05, 0.1), -12.04, 0.1);
}

TEST_F(Miniaudio, ALoopMovesAndStopsWithNoClick) {
    open();
    earshot::SourceDef radio;
    radio.pose.position = {-2, 0, 0};
    radio.gain = 0.5F;
    sound.file = load("cycle", tone(1000, 0.001));
    sound.looping = 1;
    sound.source = &radio;
    const EarshotSource source = start();
    run(0.2);
    world.setPose(source, {{4, 0, 0}, {}});
    run(0.3);
    EXPECT_NEAR(level(0.1, 0.2, 0), -12.04, 0.1);
    EXPECT_NEAR(level(0.4, 0.5, 1), -18.06, 0.1);

    earshot_miniaudio_stop(node, source);
    earshot_miniaudio_stop(node, source);
    EXPECT_TRUE(earshot_miniaudio_is_playing(node, source));
    run(0.1);
    EXPECT_FALSE(earshot_miniaudio_is_playing(node, source));
    earshot_miniaudio_stop(node, source);
    // A straight fade keeps a third of the energy of its 10 ms. The crossover is 1.5 ms late.
    EXPECT_NEAR(energy(0.5, 0.6) / energy(0.49, 0.5), 1.0 / 3 + 0.15, 0.05);
    EXPECT_LT(level(0.53, 0.6), -90);
}

TEST_F(Miniaudio, ASoundEndsIfItIsStoppedBeforeItStartsOrLosesItsSource) {
    open();
    sound.file = load("cycle", tone(1000, 0.001));
    sound.looping = 1;
    sound.position = {0, 0, -1};
    EarshotSource source = start();
    earshot_miniaudio_stop(node, source);
    run(0.05);
    EXPECT_FALSE(earshot_miniaudio_is_playing(node, source));
    EXPECT_EQ(energy(0, 1), 0);

    source = start();
    run(0.05);
    world.destroy(source);
    run(0.1);
    EXPECT_FALSE(earshot_miniaudio_is_playing(node, source));
    EXPECT_NEAR(level(0.07, 0.1), 0, 1);
    EXPECT_LT(level(0.15, 0.2), -80);
}

TEST_F(Miniaudio, ThousandsOfOneShotsLeakNothing) {
    renderer.max_voices = 32;
    open();
    load("tick", tone(4000, 0.001));
    std::vector<int> live;
    for (int round = 0; round < 3; ++round) {
        mix.clear();
        for (int frame = 0; frame < 100; ++frame) {
            // Ten in step with each other have ten times the amplitude.
            for (int shot = 0; shot < 10; ++shot) {
                play("tick", {0, 0, -10});
            }
            run(0.01);
        }
        run(0.1);
        EXPECT_NEAR(energy(0, 9) / (0.001 * tonePower), 100, 0.5);
        EXPECT_EQ(sourceCount(), 1U);
        live.push_back(heap.live);
    }
    EXPECT_EQ(live[2], live[1]);
}

TEST_F(Miniaudio, RefusesASoundPastMaxVoicesByName) {
    renderer.max_voices = 3;
    open();
    sound.file = load("tone", tone(1000, 1));
    // Each round fills the queue to the audio thread with a start and a stop for every voice.
    for (int round = 0; round < 3; ++round) {
        const std::vector<EarshotSource> sources{start(), start(), start()};
        const char* error = earshot_miniaudio_play(node, "tone", {});
        ASSERT_NE(error, nullptr);
        EXPECT_NE(std::string(error).find("raise max_voices"), std::string::npos) << error;
        EXPECT_EQ(sourceCount(), 4U);
        update();
        for (const EarshotSource source : sources) {
            earshot_miniaudio_stop(node, source);
        }
        run(0.05);
    }
}

TEST_F(Miniaudio, SurvivesEachAllocationFailing) {
    open();
    const std::vector<float> samples = tone(1000, 0.01);
    ma_audio_buffer_ref buffer;
    ma_audio_buffer_ref_init(ma_format_f32, 1, samples.data(), samples.size(), &buffer);
    buffer.sampleRate = 44100;
    sound.data_source = &buffer;
    renderer.allocate = nullptr; // the renderer's own failures have their own tests
    renderer.free = nullptr;
    const int before = heap.live;
    int failures = 0;
    for (bool failed = true; failed; failures += failed ? 1 : 0) {
        heap.allowed = failures;
        EarshotMiniaudio* other = nullptr;
        failed = earshot_miniaudio_create(&def, &other) != nullptr ||
                 earshot_miniaudio_start(other, &sound, nullptr) != nullptr;
        earshot_miniaudio_destroy(other);
        // miniaudio's job thread frees a block whenever it gets to start. TearDown() counts
        // exactly.
        EXPECT_LE(heap.live, before);
        EXPECT_EQ(sourceCount(), 1U);
    }
    heap.allowed = -1;
    EXPECT_GE(failures, 7);
}

TEST_F(Miniaudio, AnotherThreadPullsTheAudio) {
    renderer.max_voices = 64;
    open();
    sound.file = load("tone", tone(1000, 0.02));
    std::atomic<int> blocks = 0;
    std::atomic<bool> over = false;
    float loudest = 0;
    std::thread audio([&] {
        for (; !over; ++blocks) {
            mix.clear();
            pull(100);
            loudest = std::max(loudest, mix[0]);
            std::this_thread::yield();
        }
    });
    for (int played = 0; played < 1000; update()) {
        EarshotSource source{};
        if (earshot_miniaudio_start(node, &sound, &source) == nullptr && ++played % 3 == 0) {
            update();
            earshot_miniaudio_stop(node, source);
        }
    }
    while (sourceCount() > 1) {
        update();
        std::this_thread::yield();
    }

    // The node may go while a sound plays and the audio runs.
    sound.looping = 1;
    while (earshot_miniaudio_start(node, &sound, nullptr) != nullptr) {
        std::this_thread::yield();
    }
    update();
    for (const int until = blocks + 3; blocks < until;) {
        std::this_thread::yield();
    }
    earshot_miniaudio_destroy(std::exchange(node, nullptr));
    over = true;
    audio.join();
    EXPECT_GT(loudest, 0.1);
}

TEST_F(Miniaudio, SaysWhatIsWrong) {
    open();
    const auto refusal = [&](auto change) {
        EarshotMiniaudioDef changed = def;
        change(changed);
        EarshotMiniaudio* other = nullptr;
        const char* error = earshot_miniaudio_create(&changed, &other);
        EXPECT_EQ(other, nullptr);
        return std::string(error != nullptr ? error : "");
    };
    EXPECT_NE(refusal([](auto& d) { d.size = 0; }).find("def_init"), std::string::npos);
    EXPECT_NE(refusal([](auto& d) { d.world = nullptr; }).find("world"), std::string::npos);
    EXPECT_NE(refusal([](auto& d) { d.listener = {}; }).find("listener"), std::string::npos);
    EXPECT_EQ(refusal([](auto& d) { d.engine = nullptr; }), "give either `engine` or `graph`");
    def.engine = nullptr;
    def.graph = graph;
    EXPECT_NE(refusal([](auto& d) { d.sample_rate = 8000; }).find("sample_rate"),
              std::string::npos);

    EXPECT_STREQ(earshot_miniaudio_play(node, nullptr, {}), "give either `file` or `data_source`");
    EXPECT_STRNE(earshot_miniaudio_play(node, load("tone", {0}), {NAN, 0, 0}), nullptr);
    const float sample = 0;
    ma_audio_buffer_ref buffer;
    ma_audio_buffer_ref_init(ma_format_f32, 1, &sample, 1, &buffer);
    sound.data_source = &buffer;
    start();
    EXPECT_STREQ(earshot_miniaudio_start(node, &sound, nullptr),
                 "`data_source` is playing already, and has only one cursor");
    delayed.separate = 1;
    sound.voice = &delayed;
    EXPECT_STREQ(earshot_miniaudio_start(node, &sound, nullptr),
                 "a voice of the node cannot be `separate`");
    EXPECT_EQ(sourceCount(), 2U);
    close(); // before its data source goes
}

// Under AddressSanitizer, miniaudio 0.11.25 itself reads freed memory after a failed load.
TEST_F(Miniaudio, RefusesAMissingFile) {
    open();
    EXPECT_STREQ(earshot_miniaudio_play(node, "no such file.wav", {}),
                 "miniaudio could not open or decode `file`");
}

} // namespace
