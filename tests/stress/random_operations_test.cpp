// EARSHOT_STRESS_OPERATIONS and EARSHOT_STRESS_SEED make this longer, or different.
#include <array>
#include <atomic>
#include <cmath>
#include <limits>
#include <numeric>
#include <random>
#include <thread>

#include <earshot/render.h>
#include <gtest/gtest.h>

#include "stress/operations.h"
#include "stress/twin.h"

namespace {

class SeededDice : public Dice {
public:
    explicit SeededDice(long seed) : random_(static_cast<std::uint32_t>(seed)) {}

    std::uint32_t below(std::uint32_t count) override {
        return static_cast<std::uint32_t>(random_() % count);
    }
    double about(double least, double greatest) override {
        if (oneIn(500)) {
            return oneIn(2) ? std::nan("") : std::numeric_limits<double>::infinity();
        }
        return least + (greatest - least) * below(1U << 30U) / (1U << 30U);
    }

private:
    std::mt19937 random_;
};

// A renderer with its audio thread, whose voices come and go as they are given results.
class Speakers {
public:
    Speakers() {
        EXPECT_EQ(earshot_renderer_create(nullptr, &renderer_), EARSHOT_OK);
        thread_ = std::thread([this] { render(); });
    }
    ~Speakers() {
        stopping_ = true;
        thread_.join();
        earshot_renderer_destroy(renderer_);
    }

    void play(const std::vector<EarshotResult>& results) {
        for (std::size_t index = 0; index < voices_.size(); ++index) {
            EarshotVoice voice{voices_[index]};
            if (index >= results.size()) {
                earshot_voice_destroy(renderer_, voice);
                voice = {};
            } else if (voice.id != 0 ||
                       earshot_voice_create(renderer_, nullptr, &voice) == EARSHOT_OK) {
                EXPECT_EQ(earshot_voices_set_results(renderer_, &voice, 1, &results[index],
                                                     sizeof(EarshotResult)),
                          EARSHOT_OK)
                    << earshot_last_error();
            }
            voices_[index] = voice.id;
        }
    }

private:
    void render() {
        constexpr std::size_t frames = 256;
        const std::vector<float> samples(frames, 0.1F);
        std::vector<float> output(2 * frames);
        std::array<EarshotVoiceInput, voiceCount> inputs{};
        while (!stopping_) {
            for (std::size_t index = 0; index < voiceCount; ++index) {
                inputs[index] = {{voices_[index]}, samples.data()};
            }
            ASSERT_EQ(earshot_renderer_process(renderer_, inputs.data(), voiceCount, output.data(),
                                               frames),
                      EARSHOT_OK);
            ASSERT_TRUE(std::isfinite(std::accumulate(output.begin(), output.end(), 0.F)));
            std::this_thread::sleep_for(std::chrono::milliseconds(5));
        }
    }

    static constexpr std::size_t voiceCount = 12;
    EarshotRenderer* renderer_ = nullptr;
    std::array<std::atomic<std::uint64_t>, voiceCount> voices_{};
    std::atomic<bool> stopping_{false};
    std::thread thread_;
};

TEST(Stress, RandomOperationsKeepEveryPromiseAndLeaveNothingStale) {
    constexpr long operationsPerWorld = 1000;
    const long worlds =
        numberFromEnvironment("EARSHOT_STRESS_OPERATIONS", 6000) / operationsPerWorld;
    const long firstSeed = numberFromEnvironment("EARSHOT_STRESS_SEED", 1);
    Speakers speakers;
    Comparison comparison;
    for (long seed = firstSeed; seed < firstSeed + worlds; ++seed) {
        SCOPED_TRACE("EARSHOT_STRESS_SEED=" + std::to_string(seed));
        SeededDice dice(seed);
        earshot::WorldDef def;
        def.deterministic = static_cast<std::int32_t>(seed % 2);
        def.threads = 1 + dice.below(3);
        def.handedness = dice.choice(2);
        def.background_slice = seed % 4 == 2 ? 0.001F : 0;
        Operations operations(dice, def);
        for (long count = 0; count < operationsPerWorld && operations.fault.empty(); ++count) {
            operations.step();
            if (count % 8 == 0) {
                speakers.play(operations.results);
            }
        }
        EXPECT_EQ(operations.fault, "");
        // The others are destroyed in the middle of whatever they were doing.
        if (seed % 3 != 0) {
            const std::size_t known = comparison.otherRoutes.size();
            compareWithFresh(operations.world, comparison);
            for (std::size_t index = known; index < comparison.otherRoutes.size(); ++index) {
                std::printf("seed %ld: %s\n", seed, comparison.otherRoutes[index].c_str());
            }
        }
    }
    std::printf("%zu of %d results took other routes than in a fresh world\n",
                comparison.otherRoutes.size(), comparison.results);
    EXPECT_LE(comparison.otherRoutes.size(), 2 + comparison.results / 1000);
}

} // namespace
