#include "stress/speakers.h"

#include <cmath>
#include <numeric>
#include <vector>

#include <gtest/gtest.h>

Speakers::Speakers() {
    EXPECT_EQ(earshot_renderer_create(nullptr, &renderer_), EARSHOT_OK);
    thread_ = std::thread([this] { render(); });
}

Speakers::~Speakers() {
    stopping_ = true;
    thread_.join();
    earshot_renderer_destroy(renderer_);
}

void Speakers::play(std::span<const EarshotResult> results) {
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

void Speakers::render() {
    constexpr std::size_t frames = 256;
    const std::vector<float> samples(frames, 0.1F);
    std::vector<float> output(2 * frames);
    std::array<EarshotVoiceInput, voiceCount> inputs{};
    while (!stopping_) {
        for (std::size_t index = 0; index < voiceCount; ++index) {
            inputs[index] = {{voices_[index]}, samples.data()};
        }
        ASSERT_EQ(
            earshot_renderer_process(renderer_, inputs.data(), voiceCount, output.data(), frames),
            EARSHOT_OK);
        ASSERT_TRUE(std::isfinite(std::accumulate(output.begin(), output.end(), 0.F)));
        std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
}
