#include "audio/sound_decoder.h"
#include "audio/sounds.h"
#include "scene/files.h"

#include <cmath>
#include <samplerate.h>

namespace earshot::audio {
namespace {

constexpr int lowestFileRate = 1000, highestFileRate = 768000;
// A gigabyte: over 90 minutes at 48 kHz.
constexpr size_t mostSoundFrames = size_t{1} << 28U;
// Full scale is 1, though some programs write floats in the range of 32-bit integers. A sample past
// this is damage, and could overflow the resampler's sums.
constexpr float largestSample = 1e10F;

Samples resampled(const Samples& input, size_t frames, double ratio, const std::string& path) {
    Samples output(frames);
    SRC_DATA data{};
    data.data_in = input.data();
    data.input_frames = static_cast<long>(input.size());
    data.data_out = output.data();
    data.output_frames = static_cast<long>(frames);
    data.src_ratio = ratio;
    if (const int error = src_simple(&data, SRC_SINC_MEDIUM_QUALITY, 1); error != 0) {
        throw scene::Error(path + ": cannot be resampled: " + src_strerror(error));
    }
    return output;
}

// The loop is repeated past both ends, so that the resampler sees no edge. It is also stretched, by
// under half a frame a second, so that its new length is a whole number of frames.
Samples resampledLoop(const Samples& loop, int rate, const std::string& path) {
    const size_t period = loop.size() * (1 + (rate - 1) / loop.size());
    const size_t margin = rate / 10;
    Samples input(period + 2 * margin);
    for (size_t n = 0; n < input.size(); ++n) {
        input[n] = loop[(n + period - margin) % loop.size()];
    }
    const double frames = std::round(static_cast<double>(period) * sampleRate / rate);
    const double ratio = frames / static_cast<double>(period);
    const auto lead = std::lround(static_cast<double>(margin) * ratio);
    Samples output = resampled(input, static_cast<size_t>(frames) + lead, ratio, path);
    output.erase(output.begin(), output.begin() + lead);
    return output;
}

} // namespace

Samples readSound(const std::string& path, bool loops, double seconds, const scene::Warn& warn) {
    if (!scene::fileExists(path)) {
        throw scene::Error(path + ": there is no such file (the built-in sounds are tone, noise, "
                                  "clicks, melody and rain)");
    }
    const std::unique_ptr<SoundDecoder> decoder = openSound(path);
    const int rate = decoder->rate, channels = decoder->channels;
    if (rate < lowestFileRate || rate > highestFileRate) {
        throw scene::Error(path + ": its sample rate is " + std::to_string(rate) +
                           " Hz, but must be from 1,000 to 768,000");
    }

    constexpr size_t batch = 1024;
    const double ratio = static_cast<double>(sampleRate) / rate;
    const double wanted = (seconds + 1) * rate;
    const auto checkLength = [&](double length) {
        if (length * std::max(ratio, 1.0) > mostSoundFrames) {
            throw scene::Error(path + ": is too long: the limit is 268 million frames");
        }
    };
    checkLength(std::min(wanted, static_cast<double>(decoder->expectedFrames)));
    Samples frames(batch * channels);
    Samples mono;
    bool damaged = false;
    bool ended = false;
    while (!ended && static_cast<double>(mono.size()) < wanted) {
        const size_t count = decoder->read(frames);
        checkLength(static_cast<double>(mono.size()));
        for (size_t frame = 0; frame < count; ++frame) {
            float mean = 0;
            for (int channel = 0; channel < channels; ++channel) {
                mean += frames[frame * channels + channel] / static_cast<float>(channels);
            }
            const bool isSound = std::abs(mean) <= largestSample;
            damaged = damaged || !isSound;
            mono.push_back(isSound ? mean : 0);
        }
        ended = count == 0;
    }
    if (mono.empty()) {
        throw scene::Error(path + ": holds no samples");
    }
    if (decoder->skippedDamage && warn) {
        warn(path + ": has a damaged part, which is skipped");
    } else if (ended && decoder->isCutShort(mono.size()) && warn) {
        warn(path + ": ends early, and may be cut short");
    }
    if (damaged && warn) {
        warn(path + ": has samples that are not finite or are over 1e10, which are played as 0");
    }
    if (rate == sampleRate) {
        return mono;
    }
    if (loops && ended) {
        return resampledLoop(mono, rate, path);
    }
    const double length = std::ceil(static_cast<double>(mono.size()) * ratio);
    return resampled(mono, static_cast<size_t>(length), ratio, path);
}

} // namespace earshot::audio
