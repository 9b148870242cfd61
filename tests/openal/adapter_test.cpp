#include <algorithm>

#include "loopback.h"

namespace {

class Adapter : public Loopback {
protected:
    void SetUp() override {
        Loopback::SetUp();
        ASSERT_STREQ(earshot_openal_create(&adapter), nullptr);
        earshot_result_init(&result, sizeof result);
        result.distance = 8;
        result.local = {0, 0, -1};
        result.open_dry = result.open_wet = 1;
        std::ranges::fill(result.air, 1.0f);
        std::ranges::fill(result.dry, 1.0f);
        std::ranges::fill(result.wet, 1.0f);
    }

    void TearDown() override {
        earshot_openal_destroy(&adapter);
        Loopback::TearDown();
    }

    Levels play(int hertz, ALuint slot = 0) {
        EXPECT_STREQ(earshot_openal_apply(&adapter, source, slot, &result), nullptr);
        return hear(hertz);
    }

    // 12 dB down at 500 Hz, and 3 dB more each octave.
    static void muffle(float (&gains)[EARSHOT_BAND_COUNT]) {
        for (int band = 0; band < EARSHOT_BAND_COUNT; ++band) {
            gains[band] = std::pow(10.0f, (-3.0f - 3.0f * static_cast<float>(band)) / 20);
        }
    }

    EarshotOpenAL adapter{};
    EarshotResult result{};
};

TEST_F(Adapter, TheDirectSoundHasOurGainsAt500HzAnd5kHz) {
    const double low = hear(500).both();
    const double high = hear(5000).both();
    const double ahead = play(500).both();
    EXPECT_NEAR(decibels(ahead / low), 0, 0.5) << "OpenAL must not apply distance again";
    muffle(result.dry);
    EXPECT_NEAR(decibels(play(500).both() / low), -12, 0.5);
    EXPECT_NEAR(decibels(play(5000).both() / high), -21.97, 0.5);
}

TEST_F(Adapter, TheReverbHasOurWetGains) {
    const ALuint slot = addReverb(0.3f);
    settlingBlocks = 8;

    std::ranges::fill(result.dry, 0.0f);
    const double low = play(500, slot).both();
    const double high = play(5000, slot).both();
    EXPECT_GT(low, 1e-3);
    muffle(result.wet);
    result.distance = 30;
    EXPECT_NEAR(decibels(play(500, slot).both() / low), -12, 0.5);
    EXPECT_NEAR(decibels(play(5000, slot).both() / high), -21.97, 0.5);
    EXPECT_LT(play(500).both(), low / 1000) << "no slot, no reverb";
}

TEST_F(Adapter, DistanceCanBeLeftToOpenAL) {
    const double full = hear(500).both();
    adapter.leave_distance = 1;
    result.open_dry = 0.01f;
    std::ranges::fill(result.dry, 0.005f);
    EXPECT_NEAR(decibels(play(500).both() / full), decibels(0.5 / 8), 0.5);
}

TEST_F(Adapter, TheConeCanStayOursWhileDistanceIsLeftToOpenAL) {
    const double full = hear(500).both();
    adapter.leave_distance = adapter.distance_only = 1;
    result.distance_gain = 0.1f;
    result.open_dry = 0.1f * 0.25f;
    std::ranges::fill(result.dry, result.open_dry * 0.5f);
    EXPECT_NEAR(decibels(play(500).both() / full), decibels(0.25 * 0.5 / 8), 0.5);
}

TEST_F(Adapter, SpreadWidensTheSound) {
    result.local = {1, 0, 0};
    double narrower = INFINITY;
    for (const float spread : {0.0f, 0.3f, 0.6f, 1.0f}) {
        result.spread = spread;
        const Levels levels = play(500);
        const double toTheRight = (levels.right - levels.left) / levels.both();
        EXPECT_LT(toTheRight, narrower) << spread;
        narrower = toTheRight;
    }
    EXPECT_NEAR(narrower, 0, 0.05);
}

TEST_F(Adapter, ARoutedSoundComesFromTheEndOfTheWall) {
    EarshotWorldDef worldDef;
    earshot_world_def_init(&worldDef, sizeof worldDef);
    worldDef.deterministic = 1;
    EarshotWorld* world = nullptr;
    ASSERT_EQ(earshot_world_create(&worldDef, &world), EARSHOT_OK);

    // The wall hides a source straight ahead, and ends 2 m to the left.
    EarshotObjectDef wall;
    earshot_object_def_init(&wall, sizeof wall);
    earshot_mesh_create_box(world, {-2, -10, -1.2}, {10, 10, -1}, &wall.mesh);
    EarshotSourceDef radio;
    earshot_source_def_init(&radio, sizeof radio);
    radio.pose.position = {0, 0, -4};
    radio.pathing = 1;
    EarshotListenerDef player;
    earshot_listener_def_init(&player, sizeof player);
    EarshotObject object{};
    EarshotSource sound{};
    EarshotListener listener{};
    earshot_object_create(world, &wall, &object);
    earshot_source_create(world, &radio, &sound);
    earshot_listener_create(world, &player, &listener);
    earshot_world_update(world, 0);
    EXPECT_EQ(earshot_results_get(world, listener, &sound, 1, &result, sizeof result), EARSHOT_OK);
    earshot_world_destroy(world);

    ASSERT_EQ(result.path_status, EARSHOT_PATH_FOUND);
    const double full = hear(500).both();
    const Levels levels = play(500);
    EXPECT_GT(decibels(levels.left / levels.right), 6);
    // OpenAL's panning law is not quite level.
    EXPECT_NEAR(decibels(levels.both() / full), decibels(result.dry[3]), 2.5);
}

TEST_F(Adapter, SaysWhatIsWrong) {
    EXPECT_STREQ(earshot_openal_apply(&adapter, source + 99, 0, &result),
                 "`source` is not an OpenAL source");
    EXPECT_STRNE(earshot_openal_apply(&adapter, source, 0, nullptr), nullptr);

    ALCcontext* context = alcGetCurrentContext();
    alcMakeContextCurrent(nullptr);
    EarshotOpenAL orphan;
    EXPECT_STREQ(earshot_openal_create(&orphan), "no OpenAL context is current");
    EXPECT_STREQ(earshot_openal_apply(&orphan, source, 0, &result),
                 "the adapter has not been created");
    alcMakeContextCurrent(context);
}

} // namespace
