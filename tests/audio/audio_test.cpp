// The tools' sound files, built-in sounds and scene playback.
#include "audio/performance.h"
#include "audio/sound_writer.h"
#include "scene/files.h"
#include "scene/format.h"
#include "scene/scene_file.h"
#include "scene/support.h"

#include <cfloat>
#include <cmath>
#include <cstring>
#include <map>
#include <numbers>
#include <sndfile.h>

namespace earshot::test {
namespace {

using audio::Samples;

float sine(double hertz, size_t n, double rate) {
    return static_cast<float>(
        std::sin(2 * std::numbers::pi * hertz * static_cast<double>(n) / rate));
}

double peakOf(const Samples& samples, double from = 0, double to = 1e3) {
    double peak = 0;
    for (auto n = static_cast<size_t>(from * 48000);
         n < std::min(samples.size(), static_cast<size_t>(to * 48000)); ++n) {
        peak = std::max<double>(peak, std::abs(samples[n]));
    }
    return peak;
}

// Sun's AU format, which is a few big-endian words and then 16-bit samples.
std::string soundFile(uint32_t rate, const Samples& samples) {
    std::string bytes = ".snd";
    for (const uint32_t word : {24U, ~0U, 3U, rate, 1U}) {
        for (const uint32_t shift : {24, 16, 8, 0}) {
            bytes += static_cast<char>(word >> shift);
        }
    }
    for (const float sample : samples) {
        const auto value = static_cast<uint16_t>(std::lround(16384 * sample));
        bytes += {static_cast<char>(value >> 8U), static_cast<char>(value)};
    }
    return bytes;
}

Samples perform(scene::Scene played, double seconds, std::optional<size_t> listener = {}) {
    scene::Player player(std::move(played), {1, true, {}, true});
    audio::Performance performance(player, {EARSHOT_OUTPUT_MONO, "", listener, 1, 1, seconds, {}});
    Samples output(static_cast<size_t>(seconds * 48000));
    for (size_t at = 0; at + 200 <= output.size(); at += 200) {
        performance.render(&output[at], 200);
    }
    return output;
}

Samples perform(const std::string& text, double seconds) {
    return perform(scene::parseScene(text, "s.json"), seconds);
}

TEST(SoundFiles, EachFormatComesBackWithItsChannelsAveraged) {
    const Folder folder;
    Samples stereo;
    for (size_t n = 0; n < 9600; ++n) {
        stereo.insert(stereo.end(), {0.6F * sine(500, n, 48000), 0.2F * sine(500, n, 48000)});
    }
    for (const char* name : {"a.wav", "a.FLAC", "a.ogg"}) {
        audio::SoundWriter writer(folder.path(name), audio::outputKinds()[1], 9600);
        writer.write(stereo.data(), 9600);
        writer.commit();
        const Samples mono = audio::readSound(folder.path(name), true, 1, {});
        ASSERT_EQ(mono.size(), 9600U) << name;
        for (size_t n = 1000; n < 8000; ++n) {
            ASSERT_NEAR(mono[n], 0.4 * sine(500, n, 48000), 0.01) << name;
        }
    }
}

TEST(SoundFiles, AWavSaysWhichLoudspeakersItIsFor) {
    const Folder folder;
    const std::map<std::string_view, uint32_t> masks{
        {"quad", 0x33}, {"5.1", 0x60F}, {"7.1", 0x63F}, {"7.1.4", 0x2D63F}};
    for (const audio::OutputKind& kind : audio::outputKinds()) {
        audio::SoundWriter writer(folder.path("a.wav"), kind, 1);
        writer.write(Samples(16).data(), 1);
        writer.commit();
        const std::string bytes = scene::readFile(folder.path("a.wav"), 1000);
        const auto number = [&](size_t at, size_t size) {
            uint32_t value = 0;
            std::memcpy(&value, &bytes[bytes.find("fmt ") + 8 + at], size);
            return value;
        };
        constexpr uint32_t plainFloat = 3, extensible = 0xFFFE;
        EXPECT_EQ(number(2, 2), static_cast<uint32_t>(kind.channels));
        EXPECT_EQ(number(0, 2), masks.contains(kind.name) ? extensible : plainFloat) << kind.name;
        EXPECT_TRUE(!masks.contains(kind.name) || number(20, 4) == masks.at(kind.name))
            << kind.name;
    }
    EXPECT_TRUE(contains(
        errorOf([&] { audio::SoundWriter(folder.path("a.flac"), audio::outputKinds().back(), 1); }),
        "write a .wav"));
}

TEST(SoundFiles, AResampledLoopKeepsItsPitchAndHasNoSeam) {
    const Folder folder;
    for (const uint32_t rate : {8000, 44100, 96000}) {
        Samples cycle;
        for (size_t n = 0; n < rate / 100; ++n) {
            cycle.push_back(sine(100, n + rate / 400, rate));
        }
        const Samples loop =
            audio::readSound(folder.write("a.au", soundFile(rate, cycle)), true, 9, {});
        for (size_t n = 0; n < loop.size() + 100; ++n) {
            ASSERT_NEAR(loop[n % loop.size()], 0.5 * sine(100, n + 120, 48000), 0.003) << rate;
        }
    }
}

// Silent mono MP3 frames of 1,152 samples at 48 kHz, at 32 or 320 kbit/s.
std::string mp3Frames(size_t count, size_t kilobits) {
    std::string frame = {'\xFF', '\xFB', kilobits == 32 ? '\x14' : '\xE4', '\xC0'};
    frame.resize(3 * kilobits);
    std::string bytes;
    while (count-- > 0) {
        bytes += frame;
    }
    return bytes;
}

struct Decoded {
    Decoded(const std::string& name, const std::string& bytes) {
        const Folder folder;
        frames =
            audio::readSound(folder.write(name, bytes), false, 99, [&](const std::string& text) {
                warnings += text;
            }).size();
    }
    size_t frames = 0;
    std::string warnings;
};

TEST(SoundFiles, AnMp3ThatStatesNoLengthPlaysWhole) {
    const std::string tag = "TAG" + std::string(125, ' ');
    for (const std::string& bytes :
         {mp3Frames(5, 320) + mp3Frames(95, 32), mp3Frames(5, 32) + mp3Frames(95, 320),
          mp3Frames(100, 32), mp3Frames(100, 32) + tag, mp3Frames(100, 32) + std::string(5000, 0),
          mp3Frames(50, 32) + tag + mp3Frames(50, 320)}) {
        const Decoded sound("a.mp3", bytes);
        EXPECT_EQ(sound.frames, 100U * 1152);
        EXPECT_EQ(sound.warnings, "");
    }
}

TEST(SoundFiles, AnMp3ShorterThanItStatesIsSaidToEndEarly) {
    // After the frame's header and side information: a flag, and a count of 100 frames.
    const std::string xing = mp3Frames(1, 32).replace(21, 12, "Xing\0\0\0\1\0\0\0\x64", 12);
    EXPECT_EQ(Decoded("a.mp3", xing + mp3Frames(100, 32)).warnings, "");
    EXPECT_TRUE(contains(Decoded("a.mp3", xing + mp3Frames(60, 32)).warnings, "ends early"));
    const Decoded midFrame("a.mp3", mp3Frames(61, 32).substr(0, 60 * 96 + 40));
    EXPECT_EQ(midFrame.frames, 60U * 1152);
    EXPECT_TRUE(contains(midFrame.warnings, "ends early"));
}

TEST(SoundFiles, AnMp3PlaysOnPastDamageWithAWarning) {
    const Decoded sound("a.mp3", mp3Frames(50, 32) + std::string(3000, 0) + mp3Frames(50, 32));
    EXPECT_EQ(sound.frames, 100U * 1152);
    EXPECT_TRUE(contains(sound.warnings, "a.mp3: has a damaged part"));
}

TEST(SoundFiles, AFlacThatStatesNoLengthIsNotSaidToEndEarly) {
    const Folder folder;
    audio::SoundWriter writer(folder.path("a.flac"), audio::outputKinds()[0], 9600);
    writer.write(Samples(9600).data(), 9600);
    writer.commit();
    constexpr size_t lengthAt = 22; // the low 32 bits of STREAMINFO's count of samples
    const Decoded sound("a.flac", folder.read("a.flac").replace(lengthAt, 4, 4, '\0'));
    EXPECT_EQ(sound.frames, 9600U);
    EXPECT_EQ(sound.warnings, "");
}

TEST(SoundFiles, AWavShorterThanItStatesIsSaidToEndEarly) {
    const Folder folder;
    audio::SoundWriter writer(folder.path("a.wav"), audio::outputKinds()[0], 9600);
    writer.write(Samples(9600).data(), 9600);
    writer.commit();
    const std::string whole = folder.read("a.wav");
    EXPECT_EQ(Decoded("a.wav", whole).warnings, "");
    const Decoded cut("a.wav", whole.substr(0, whole.size() - 10 * sizeof(float)));
    EXPECT_EQ(cut.frames, 9590U);
    EXPECT_TRUE(contains(cut.warnings, "a.wav: ends early"));
    // As it is written to a pipe.
    const Decoded piped("a.wav", std::string(whole).replace(whole.find("data") + 4, 4, 4, '\xFF'));
    EXPECT_EQ(piped.frames, 9600U);
    EXPECT_EQ(piped.warnings, "");
}

TEST(SoundFiles, AnAiffOrACompressedWavThatIsCutIsSaidToEndEarly) {
    const Folder folder;
    for (const int format :
         {SF_FORMAT_AIFF | SF_FORMAT_PCM_16, SF_FORMAT_AIFF | SF_FORMAT_IMA_ADPCM,
          SF_FORMAT_AIFF | SF_FORMAT_FLOAT, SF_FORMAT_WAV | SF_FORMAT_IMA_ADPCM,
          SF_FORMAT_WAV | SF_FORMAT_MS_ADPCM, SF_FORMAT_WAV | SF_FORMAT_GSM610,
          SF_FORMAT_WAV | SF_FORMAT_PCM_U8, SF_FORMAT_WAV | SF_FORMAT_PCM_16 | SF_ENDIAN_BIG}) {
        SCOPED_TRACE(format);
        const std::string name =
            (format & SF_FORMAT_TYPEMASK) == SF_FORMAT_WAV ? "a.wav" : "a.aiff";
        SF_INFO info{0, 8000, 1, format, 0, 0};
        SNDFILE* file = sf_open(folder.path(name).c_str(), SFM_WRITE, &info);
        ASSERT_NE(file, nullptr);
        sf_set_string(file, SF_STR_TITLE, "odd"); // a chunk to step over
        sf_writef_float(file, Samples(2001, 0.25F).data(), 2001);
        sf_close(file);
        const std::string whole = folder.read(name);
        EXPECT_EQ(Decoded(name, whole).warnings, "");
        const Decoded cut(name, whole.substr(0, whole.size() * 3 / 4));
        EXPECT_TRUE(contains(cut.warnings, name + ": ends early"));
    }
}

TEST(SoundFiles, SamplesThatWouldOverflowTheResamplerArePlayedAsZero) {
    const Folder folder;
    SF_INFO info{0, 8000, 1, SF_FORMAT_WAV | SF_FORMAT_FLOAT, 0, 0};
    SNDFILE* file = sf_open(folder.path("a.wav").c_str(), SFM_WRITE, &info);
    const Samples samples{FLT_MAX, FLT_MAX, -FLT_MAX, FLT_MAX, NAN, INFINITY, 0, 0};
    sf_writef_float(file, samples.data(), std::ssize(samples));
    sf_close(file);
    std::string warnings;
    EXPECT_EQ(audio::readSound(folder.path("a.wav"), false, 1,
                               [&](const std::string& text) { warnings += text; }),
              Samples(48));
    EXPECT_TRUE(contains(warnings, "played as 0"));
}

TEST(SoundFiles, WrongOnesAreRefusedByName) {
    const Folder folder;
    const auto refusal = [&](const std::string& bytes) {
        return errorOf([&] { audio::readSound(folder.write("a.au", bytes), true, 1, {}); });
    };
    EXPECT_TRUE(contains(refusal("this is not a sound at all"), "a.au: "));
    EXPECT_TRUE(contains(refusal(soundFile(48000, {})), "a.au: holds no samples"));
    EXPECT_TRUE(contains(refusal(soundFile(5, {1})), "its sample rate is 5 Hz"));
    EXPECT_TRUE(contains(
        errorOf([&] { audio::SoundWriter(folder.path("a.mp3"), audio::outputKinds()[0], 1); }),
        ".flac"));
}

TEST(BuiltInSounds, AllThatTheFormatNamesAreHeardAndLeaveHeadroom) {
    for (const auto name : scene::format::builtInSounds) {
        const double peak = peakOf(audio::builtInSound(std::string(name)).value_or(Samples()));
        EXPECT_GT(peak, 0.1) << name;
        EXPECT_LT(peak, 0.8) << name;
    }
}

TEST(Performance, AOneShotPlaysWholeEachTimeItsSourceStarts) {
    const Samples heard = perform(sceneWith(R"("sound": "clicks", "loop": false, "playing": false,
        "keyframes": [{"time": 0.2, "playing": true}, {"time": 0.3, "playing": false},
                      {"time": 0.4, "playing": true}])"),
                                  1.2);
    EXPECT_EQ(peakOf(heard, 0, 0.2), 0);
    EXPECT_GT(peakOf(heard, 0.2, 0.201), 0.1);
    EXPECT_NEAR(peakOf(heard, 0.4, 0.401), peakOf(heard, 0.2, 0.201), 1e-5);
    EXPECT_LT(peakOf(heard, 0.5), 1e-5);
}

TEST(Performance, ARecordedSourceThatRestartsWithinAFramePlaysAgain) {
    const Folder folder;
    folder.write("play", "earshot recording 1\nadd 0 settings\nadd 1 volume\nadd 2 source\n"
                         "update 0\nplay 2 0\nplay 2 1\nupdate 0.2\nend");
    const std::string text =
        sceneWith(R"("sound": "clicks", "loop": false, "track": 2)", R"("recording": "play")");
    const Samples heard = perform(scene::loadScene(folder.write("s.json", text)), 0.3);
    EXPECT_GT(peakOf(heard, 0, 0.001), 0.1);
    EXPECT_NEAR(peakOf(heard, 0.2, 0.201), peakOf(heard, 0, 0.001), 1e-3);
}

TEST(Performance, ItFollowsARecordedListenerThatIsMadeAnewUnlessOneIsNamed) {
    const Folder folder;
    const scene::Scene game = scene::loadScene(writeRespawn(folder));
    // The tone's peak is 0.25 at 1 m.
    const Samples heard = perform(game, 1);
    EXPECT_NEAR(peakOf(heard, 0.2, 0.4), 0.25 / 2, 0.002);
    EXPECT_NEAR(peakOf(heard, 0.8, 1), 0.25 / 4, 0.002);
    EXPECT_EQ(peakOf(perform(game, 1, 0), 0.8, 1), 0);
}

TEST(Performance, ADelayedSoundArrivesAfterItsSourceHasStopped) {
    const Samples heard = perform(sceneWith(R"("sound": "tone", "position": [171.5, 0, 0],
        "propagation_delay": true, "attenuation": {"model": "none"},
        "keyframes": [{"time": 0.1, "playing": false}])",
                                            R"("settings": {"air_absorption": false})"),
                                  0.8);
    EXPECT_EQ(peakOf(heard, 0, 0.499), 0);
    EXPECT_NEAR(peakOf(heard, 0.55, 0.6), 0.25, 0.005);
    EXPECT_LT(peakOf(heard, 0.65), 1e-4);
}

} // namespace
} // namespace earshot::test
