#include "render/rig.h"

#include <cmath>
#include <fstream>

namespace rig {

EarshotRendererDef rendererDef(int32_t output, uint32_t rate) {
    EarshotRendererDef def;
    earshot_renderer_def_init(&def, sizeof def);
    def.output = output;
    def.sample_rate = rate;
#ifdef EARSHOT_DEFAULT_SOFA
    if (output == EARSHOT_OUTPUT_BINAURAL) {
        static const std::string sofa = [] {
            std::ifstream file(EARSHOT_DEFAULT_SOFA, std::ios::binary);
            return std::string(std::istreambuf_iterator<char>(file), {});
        }();
        def.sofa = sofa.data();
        def.sofa_size = static_cast<uint32_t>(sofa.size());
    }
#endif
    return def;
}

Studio::Studio(int32_t output, uint32_t rate, bool delayed)
    : Studio(rendererDef(output, rate), delayed) {}

Studio::Studio(const EarshotRendererDef& def, bool delayed) : rate_(def.sample_rate) {
    EXPECT_EQ(earshot_renderer_create(&def, &renderer), EARSHOT_OK) << earshot_last_error();
    earshot_renderer_get_channel_count(renderer, &channels_);
    EarshotVoiceDef voiceDef;
    earshot_voice_def_init(&voiceDef, sizeof voiceDef);
    voiceDef.propagation_delay = delayed ? 1 : 0;
    EXPECT_EQ(earshot_voice_create(renderer, &voiceDef, &voice), EARSHOT_OK);
}

void Studio::set(const EarshotResult& result) {
    EXPECT_EQ(earshot_voices_set_results(renderer, &voice, 1, &result, sizeof result), EARSHOT_OK)
        << earshot_last_error();
}

Heard Studio::play(const Signal& samples, size_t block,
                   const std::function<void(double)>& beforeBlock) {
    Signal output(samples.size() * channels_, NAN);
    for (size_t at = 0; at < samples.size(); at += block) {
        if (beforeBlock) {
            beforeBlock(static_cast<double>(at) / rate_);
        }
        const EarshotVoiceInput input{voice, &samples[at]};
        const auto frames = static_cast<uint32_t>(std::min(block, samples.size() - at));
        EXPECT_EQ(earshot_renderer_process(renderer, &input, 1, &output[at * channels_], frames),
                  EARSHOT_OK);
    }
    Heard heard;
    heard.channels.resize(channels_);
    for (size_t i = 0; i < output.size(); ++i) {
        heard.channels[i % channels_].push_back(output[i]);
    }
    heard.left = heard.channels[0];
    heard.right = channels_ > 1 ? heard.channels[1] : Signal();
    return heard;
}

Gains flat(float gain) {
    Gains gains;
    gains.fill(gain);
    return gains;
}

void addArrival(EarshotResult& result, uint32_t id, const Gains& gains, EarshotDirection from,
                float metres) {
    EarshotArrival& arrival = result.arrivals[result.arrival_count++];
    arrival = {id, metres, from, from, {}};
    for (size_t band = 0; band < gains.size(); ++band) {
        arrival.gains[band] = gains[band];
        result.dry[band] = std::hypot(result.dry[band], gains[band]);
    }
}

EarshotResult drySound(const Gains& gains, EarshotDirection from, float metres) {
    EarshotResult result{};
    result.size = sizeof result;
    result.units_per_metre = 1;
    addArrival(result, 1, gains, from, metres);
    return result;
}

EarshotResult wetSound(float decayTime, float amount) {
    EarshotResult result = drySound(flat(0));
    std::fill_n(result.wet, EARSHOT_BAND_COUNT, 1.F);
    if (decayTime > 0) {
        result.sends[result.send_count++] = {{7}, amount, decayTime};
    }
    return result;
}

EarshotResult ringingSound(const Gains& decayTimes, EarshotDirection from, float spread) {
    EarshotResult result = wetSound(0);
    result.reflections = 1;
    std::fill_n(result.reverb.gains, EARSHOT_BAND_COUNT, 1.F);
    std::copy(decayTimes.begin(), decayTimes.end(), result.reverb.decay_times);
    result.reverb.local = from;
    result.reverb.spread = spread;
    return result;
}

void addEcho(EarshotResult& result, uint32_t id, const Gains& gains, EarshotDirection from,
             float metres) {
    result.reflections = 1;
    EarshotEcho& echo = result.echoes[result.echo_count++];
    echo = {id, metres, from, from, {}, 1, 0};
    std::copy(gains.begin(), gains.end(), echo.gains);
}

EarshotDirection atAzimuth(double radians, double elevation) {
    return {static_cast<float>(std::sin(radians) * std::cos(elevation)),
            static_cast<float>(std::sin(elevation)),
            static_cast<float>(-std::cos(radians) * std::cos(elevation))};
}

Signal tone(double hertz, double seconds, double rate) {
    Signal samples(static_cast<size_t>(seconds * rate));
    for (size_t n = 0; n < samples.size(); ++n) {
        samples[n] = static_cast<float>(std::sin(2 * pi * hertz * static_cast<double>(n) / rate));
    }
    return samples;
}

Signal noise(double seconds) {
    Signal samples(static_cast<size_t>(seconds * 48000));
    uint64_t state = 1;
    for (float& sample : samples) {
        state = state * 6364136223846793005U + 1442695040888963407U;
        sample = static_cast<float>(state >> 40U) / (1 << 23) - 1;
    }
    return samples;
}

Signal impulse(double seconds, double rate) {
    Signal samples(static_cast<size_t>(seconds * rate));
    samples[0] = 1;
    return samples;
}

Signal slice(const Signal& signal, double from, double to, double rate) {
    return {signal.begin() + std::lround(from * rate), signal.begin() + std::lround(to * rate)};
}

double energy(const Signal& signal) {
    double total = 0;
    for (const double sample : signal) {
        total += sample * sample;
    }
    return total;
}

double level(const Signal& signal) {
    return 10 * std::log10(2 * energy(signal) / static_cast<double>(signal.size()) + 1e-40);
}

double responseAt(const Signal& response, double hertz, double rate) {
    double real = 0;
    double imaginary = 0;
    double angle = 0;
    for (const float sample : response) {
        real += sample * std::cos(angle);
        imaginary += sample * std::sin(angle);
        angle += 2 * pi * hertz / rate;
    }
    return 20 * std::log10(std::hypot(real, imaginary));
}

double correlation(const Signal& a, const Signal& b, int lag) {
    double total = 0;
    for (size_t n = std::abs(lag); n + std::abs(lag) < a.size(); ++n) {
        total += a[n + lag] * b[n];
    }
    return total / std::sqrt(energy(a) * energy(b));
}

double pitchOf(const Signal& signal) {
    std::vector<double> crossings;
    for (size_t n = 1; n < signal.size(); ++n) {
        if (signal[n - 1] < 0 && signal[n] >= 0) {
            crossings.push_back(static_cast<double>(n) - signal[n] / (signal[n] - signal[n - 1]));
        }
    }
    return 48000 * static_cast<double>(crossings.size() - 1) / (crossings.back() - crossings[0]);
}

double decayTimeOf(const Signal& response, double rate) {
    const double total = energy(response);
    double remaining = total;
    double frames = 0;
    for (const double sample : response) {
        remaining -= sample * sample;
        frames += remaining < total * 0.3162 && remaining > total * 3.162e-4 ? 1 : 0;
    }
    return 2 * frames / rate;
}

double echoDensity(const Signal& window) {
    const double deviation = std::sqrt(energy(window) / static_cast<double>(window.size()));
    double beyond = 0;
    for (const float sample : window) {
        beyond += std::abs(sample) > deviation ? 1 : 0;
    }
    return beyond / static_cast<double>(window.size()) / 0.3173;
}

double roughness(const Signal& signal, double hertz) {
    const double twiceCosine = 2 * std::cos(2 * pi * hertz / 48000);
    double worst = 0;
    for (size_t n = 2; n < signal.size(); ++n) {
        worst = std::max(worst, std::abs(signal[n] - twiceCosine * signal[n - 1] + signal[n - 2]));
    }
    return worst;
}

} // namespace rig
