// The adapter's filters against the result's gains, over distances, air and materials.
#include <algorithm>

#include <earshot/earshot.hpp>

#include "loopback.h"

namespace {

double at500(const float* gains) { return decibels(gains[3]); }
double at5000(const float* gains) {
    return std::lerp(decibels(gains[6]), decibels(gains[7]), std::log2(5000.0 / 4000));
}

class Filter : public Loopback, public testing::WithParamInterface<int> {
protected:
    void SetUp() override {
        deviceRate = GetParam();
        Loopback::SetUp();
        ASSERT_STREQ(earshot_openal_create(&adapter), nullptr);
        listener = world.addListener({0, 0, 0});
        sound.occlusion_mode = EARSHOT_OCCLUSION_SINGLE_RAY;
        sound.attenuation = &attenuation;
        measureUnfiltered();
    }

    void TearDown() override {
        EXPECT_EQ(world.status(), EARSHOT_OK);
        earshot_openal_destroy(&adapter);
        Loopback::TearDown();
    }

    earshot::Result resultAt(double metres) {
        sound.pose.position.z = -metres;
        const EarshotSource id = world.add(sound);
        world.update(0);
        const earshot::Result result = world.result(listener, id);
        world.destroy(id);
        return result;
    }

    void measureUnfiltered() {
        alSource3f(source, AL_POSITION, 0, 0, -1);
        bass = hear(60).both();
        low = hear(500).both();
        high = hear(5000).both();
    }

    // Holds what is heard to the manual's tolerances, given the gains that it should have.
    void expectGains(const float* gains) {
        const double heard500 = decibels(hear(500).both() / low);
        const double heard5000 = decibels(hear(5000).both() / high);
        const double fall = at500(gains) - at5000(gains);
        EXPECT_NEAR(heard500, at500(gains), 0.5);
        // How far under 500 Hz the shelf can put 5 kHz, in dB. It cannot put it above.
        const double reach = (at500(gains) < -6 ? 40 : 30) - (deviceRate > rate ? 0.5 : 0);
        EXPECT_GT(heard5000, at500(gains) - std::max(fall, 0.0) - 0.5);
        EXPECT_LT(heard5000, at500(gains) - std::clamp(fall, 0.0, reach) + 0.5);
        EXPECT_NEAR(decibels(hear(60).both() / bass) - at500(gains), 3, 3.1);
    }

    void expectDry(const EarshotResult& result) {
        ASSERT_STREQ(earshot_openal_apply(&adapter, source, 0, &result), nullptr);
        expectGains(result.dry);
    }

    earshot::World world;
    EarshotListener listener{};
    earshot::Attenuation attenuation;
    earshot::SourceDef sound;
    EarshotOpenAL adapter{};
    double bass = 0, low = 0, high = 0;
};

TEST_P(Filter, FollowsTheAirAtAnyDistance) {
    for (const int32_t model : {EARSHOT_MODEL_INVERSE, EARSHOT_MODEL_NONE}) {
        attenuation.model = model;
        for (const auto& [celsius, humidity] :
             {std::pair{20.F, 50.F}, {20.F, 10.F}, {-10.F, 80.F}, {35.F, 95.F}}) {
            earshot::Settings settings;
            settings.temperature = celsius;
            settings.humidity = humidity;
            world.set(settings);
            for (const double metres : {2, 100, 300, 500, 700, 800, 1200, 3000}) {
                SCOPED_TRACE(testing::Message() << metres << " m, " << celsius << " C, " << humidity
                                                << "%, model " << model);
                expectDry(resultAt(metres));
            }
        }
    }
}

TEST_P(Filter, FollowsEveryBuiltInMaterial) {
    attenuation.model = EARSHOT_MODEL_NONE;
    for (uint32_t i = 0; const char* name = earshot_material_preset_name(i); ++i) {
        const EarshotObject wall =
            world.addBox({-9, -9, -1.1}, {9, 9, -1}, world.addMaterial(name));
        for (const double metres : {2, 400}) {
            SCOPED_TRACE(testing::Message() << name << " at " << metres << " m");
            expectDry(resultAt(metres));
        }
        world.destroy(wall);
    }
}

TEST_P(Filter, GivesTheReverbTheSameCare) {
    const ALuint slot = addReverb(0.1F);
    settlingBlocks = 4;

    earshot::Result result = resultAt(1);
    std::ranges::fill(result.dry, 0.F);
    std::ranges::fill(result.wet, 1.F);
    ASSERT_STREQ(earshot_openal_apply(&adapter, source, slot, &result), nullptr);
    measureUnfiltered();
    for (const double metres : {100, 700, 800, 3000}) {
        SCOPED_TRACE(metres);
        result = resultAt(metres);
        std::ranges::fill(result.dry, 0.F);
        ASSERT_STREQ(earshot_openal_apply(&adapter, source, slot, &result), nullptr);
        expectGains(result.wet);
    }
}

INSTANTIATE_TEST_SUITE_P(AtRate, Filter, testing::Values(22050, 48000, 96000));

} // namespace
