#include "load.h"

#include <earshot/earshot.h>

#include <algorithm>
#include <stdexcept>

namespace bench {
namespace {

void check(EarshotStatus status) {
    if (status != EARSHOT_OK) {
        throw std::runtime_error(earshot_last_error());
    }
}

class EarshotLoad : public Load {
public:
    EarshotLoad(int voiceCount, const Voices& kind)
        : kind_(kind), samples_(noise(voiceCount * blockFrames)), voices_(voiceCount),
          results_(voiceCount) {
        EarshotRendererDef def;
        check(earshot_renderer_def_init(&def, sizeof def));
        def.output = kind.output;
        def.max_voices = voiceCount;
        check(earshot_renderer_create(&def, &renderer_));
        EarshotVoiceDef voiceDef;
        check(earshot_voice_def_init(&voiceDef, sizeof voiceDef));
        voiceDef.propagation_delay = kind.delayed ? 1 : 0;
        voiceDef.separate = kind.separate ? 1 : 0;
        for (int i = 0; i < voiceCount; ++i) {
            check(earshot_voice_create(renderer_, &voiceDef, &voices_[i]));
            inputs_.push_back({voices_[i], &samples_[i * blockFrames]});
        }
    }
    ~EarshotLoad() override { earshot_renderer_destroy(renderer_); }

    void prepare(int block) override {
        for (size_t i = 0; i < results_.size(); ++i) {
            results_[i] = resultAt(block, static_cast<int>(i));
        }
    }

    void render() override {
        const auto count = static_cast<uint32_t>(voices_.size());
        check(earshot_voices_set_results(renderer_, voices_.data(), count, results_.data(),
                                         sizeof(EarshotResult)));
        for (uint32_t i = 0; kind_.separate && i < count; ++i) {
            check(earshot_voice_process(renderer_, voices_[i], inputs_[i].samples, output_.data(),
                                        blockFrames));
        }
        check(earshot_renderer_process(renderer_, inputs_.data(), count, output_.data(),
                                       blockFrames));
    }

private:
    EarshotResult resultAt(int block, int voice) const {
        EarshotResult result{};
        result.size = sizeof result;
        result.units_per_metre = 1;
        result.arrival_count = kind_.arrivals;
        result.spread = kind_.arrivals > 1 ? 0.3F : 0;
        for (int i = 0; i < static_cast<int>(kind_.arrivals); ++i) {
            EarshotArrival& arrival = result.arrivals[i];
            // All but the first give way to a new one every second or so.
            arrival.id = i == 0 ? 0 : 4 * ((block + voice + 30 * i) / 100) + i;
            arrival.distance = 20 + 3 * wave(block, voice, i);
            arrival.local = {wave(block, voice, i), 0.2F, wave(block, voice, i + 1)};
            for (int band = 0; band < EARSHOT_BAND_COUNT; ++band) {
                arrival.gains[band] = 0.101F + 0.1F * wave(block, voice, i + band);
                result.dry[band] = std::hypot(result.dry[band], arrival.gains[band]);
            }
        }
        if (kind_.environments > 0) {
            std::copy_n(result.dry, EARSHOT_BAND_COUNT, result.wet);
            const uint32_t room = 1 + voice % kind_.environments;
            result.sends[result.send_count++] = {{room}, 1, 0.3F * static_cast<float>(room)};
        }
        if (kind_.reflections) {
            addReflections(block, voice, result);
        }
        return result;
    }

    void addReflections(int block, int voice, EarshotResult& result) const {
        result.reflections = 1;
        const float seconds =
            0.4F * static_cast<float>(1 + voice % 6) * (1 + 0.05F * wave(block, voice, 9));
        for (int band = 0; band < EARSHOT_BAND_COUNT; ++band) {
            result.reverb.gains[band] = result.dry[band];
            // The treble dies in half the time of the bass.
            result.reverb.decay_times[band] = seconds * (1.2F - 0.085F * static_cast<float>(band));
        }
        result.reverb.delay = result.arrivals[0].distance / 343 + 0.02F;
        result.reverb.spread = 0.5F;
        result.reverb.local = {wave(block, voice, 5), 0, wave(block, voice, 6)};
        result.echo_count = kind_.echoes;
        for (int i = 0; i < static_cast<int>(kind_.echoes); ++i) {
            EarshotEcho& echo = result.echoes[i];
            // Each gives way to a new one every three seconds or so.
            echo.id = 8 * ((block + voice + 50 * i) / 300) + i;
            echo.distance = 30 + 5 * static_cast<float>(i) + wave(block, voice, i + 3);
            echo.local = {wave(block, voice, i + 3), 0.2F, wave(block, voice, i + 4)};
            for (int band = 0; band < EARSHOT_BAND_COUNT; ++band) {
                echo.gains[band] = 0.05F + 0.03F * wave(block, voice, i + band);
            }
        }
    }

    Voices kind_;
    std::vector<float> samples_;
    std::vector<float> output_ = std::vector<float>(16 * blockFrames);
    std::vector<EarshotVoice> voices_;
    std::vector<EarshotVoiceInput> inputs_;
    std::vector<EarshotResult> results_;
    EarshotRenderer* renderer_ = nullptr;
};

} // namespace

std::unique_ptr<Load> earshotLoad(int voiceCount, const Voices& voices) {
    return std::make_unique<EarshotLoad>(voiceCount, voices);
}

} // namespace bench
