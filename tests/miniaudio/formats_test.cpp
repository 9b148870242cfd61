// Any data goes in, and any loudspeakers come out.
#include <cstdio>
#include <string>

#include "game.h"

namespace {

TEST_F(Miniaudio, PlaysAnyFormatChannelCountAndRate) {
    open();
    struct Data {
        ma_format format;
        ma_uint32 channels;
        int rate;
    };
    for (const Data data :
         {Data{ma_format_u8, 1, 8000}, Data{ma_format_s16, 2, 44100}, Data{ma_format_s24, 6, 96000},
          Data{ma_format_s32, 254, 22050}, Data{ma_format_f32, 3, 0}}) {
        SCOPED_TRACE(data.rate);
        std::vector<float> samples;
        for (const float sample : tone(500, 0.1, data.rate != 0 ? data.rate : rate)) {
            samples.insert(samples.end(), data.channels, sample);
        }
        std::vector<float> bytes(samples.size());
        ma_pcm_convert(bytes.data(), data.format, samples.data(), ma_format_f32, samples.size(),
                       ma_dither_mode_none);
        ma_audio_buffer_ref buffer;
        ma_audio_buffer_ref_init(data.format, data.channels, bytes.data(),
                                 samples.size() / data.channels, &buffer);
        buffer.sampleRate = data.rate;
        sound.data_source = &buffer;
        sound.position = {0, 0, -1};
        mix.clear();
        const EarshotSource source = start();
        run(0.2);
        ASSERT_FALSE(earshot_miniaudio_is_playing(node, source));

        EXPECT_NEAR(decibelsOfEnergy(energy(0, 1) / (0.1 * tonePower)), 0, 0.3);
        // A frame that is dropped or repeated would break the period of 96 frames.
        for (std::size_t frame = rate / 25; frame < rate / 11; ++frame) {
            ASSERT_NEAR(mix[2 * frame], mix[2 * (frame + 96)], 0.005) << frame;
        }
    }
}

TEST_F(Miniaudio, PlaysAFileAsTheMeanOfItsChannels) {
    // A stereo WAV file of 16 bits at 32 kHz, with 3,200 frames and nothing on the right.
    std::vector<std::uint32_t> words{0x46464952, 12836,  0x45564157, 0x20746D66, 16,   0x20001,
                                     32000,      128000, 0x100004,   0x61746164, 12800};
    for (const float sample : tone(500, 0.1, 32000)) {
        words.push_back(static_cast<std::uint16_t>(std::lround(sample * 32767)));
    }
    const std::string path = testing::TempDir() + "earshot_miniaudio_tone.wav";
    std::FILE* file = std::fopen(path.c_str(), "wb");
    ASSERT_NE(file, nullptr);
    std::fwrite(words.data(), sizeof words[0], words.size(), file);
    std::fclose(file);

    open();
    play(path.c_str(), {0, 0, -1});
    std::remove(path.c_str());
    run(0.2);
    EXPECT_NEAR(decibelsOfEnergy(energy(0, 1) / (0.1 * tonePower)), -6, 0.3);
}

TEST_F(Miniaudio, WaitsForAStreamThatRunsDry) {
    // It has nothing for its first five reads, and then ten reads of a steady 0.5.
    struct Stream {
        ma_data_source_base base;
        int reads = 0;
        double given = 0; // seconds
    } stream{};
    ma_data_source_vtable vtable{};
    vtable.onRead = [](ma_data_source* data, void* out, ma_uint64 frames, ma_uint64* read) {
        auto& self = *static_cast<Stream*>(data);
        ++self.reads;
        *read = self.reads > 5 && self.reads <= 15 ? frames : 0;
        std::fill_n(static_cast<float*>(out), *read, 0.5F);
        self.given += static_cast<double>(*read) / rate;
        return self.reads <= 5 ? MA_BUSY : self.reads <= 15 ? MA_SUCCESS : MA_AT_END;
    };
    ma_data_source_config config = ma_data_source_config_init();
    config.vtable = &vtable;
    ma_data_source_init(&config, &stream);
    sound.data_source = &stream;
    sound.position = {0, 0, -1};
    open();
    EXPECT_STREQ(earshot_miniaudio_start(node, &sound, nullptr),
                 "the data source has no format: if it is still loading, wait until it has");

    vtable.onGetDataFormat = [](ma_data_source*, ma_format* format, ma_uint32* count,
                                ma_uint32* hertz, ma_channel*, size_t) {
        *format = ma_format_f32;
        *count = 1;
        *hertz = rate;
        return MA_SUCCESS;
    };
    const EarshotSource source = start();
    run(0.3);
    EXPECT_FALSE(earshot_miniaudio_is_playing(node, source));
    EXPECT_GT(stream.given, 0);
    EXPECT_NEAR(energy(0, 1), 0.25 * stream.given, 0.01 * stream.given);
}

TEST_F(Miniaudio, EachLoudspeakerPlaysWhatComesFromItsSide) {
    struct Speaker {
        int channel;
        double degreesLeft, degreesUp = 0;
    };
    struct Layout {
        std::uint32_t channels;
        std::vector<ma_channel> map; // empty: miniaudio's default
        std::vector<Speaker> speakers;
    };
    const ma_channel fl = MA_CHANNEL_FRONT_LEFT, fr = MA_CHANNEL_FRONT_RIGHT,
                     fc = MA_CHANNEL_FRONT_CENTER, bl = MA_CHANNEL_BACK_LEFT,
                     br = MA_CHANNEL_BACK_RIGHT, lfe = MA_CHANNEL_LFE;
    const std::vector<Layout> layouts{
        {1, {}, {{0, 70}}},
        {2, {}, {{0, 90}, {1, -90}}},
        {2, {fr, fl}, {{1, 90}}},
        {3, {MA_CHANNEL_AUX_0, MA_CHANNEL_AUX_1, MA_CHANNEL_AUX_2}, {{1, -90}}},
        {4, {}, {{0, 30}, {2, 0}}},
        {4, {fl, fr, bl, br}, {{1, -45}, {2, 135}}},
        {5, {}, {{2, 0}, {3, 110}, {4, -110}}},
        {6, {}, {{0, 30}, {2, 0}, {4, 110}, {5, -110}}},
        {6, {fl, fr, bl, br, fc, lfe}, {{2, 110}, {4, 0}}}, // ALSA's order
        {7, {}, {{5, 110}}},
        {8, {}, {{1, -30}, {4, 150}, {5, -150}, {6, 90}, {7, -90}}},
        {12,
         {MA_CHANNEL_TOP_BACK_RIGHT, MA_CHANNEL_TOP_BACK_LEFT, MA_CHANNEL_TOP_FRONT_RIGHT,
          MA_CHANNEL_TOP_FRONT_LEFT, MA_CHANNEL_SIDE_RIGHT, MA_CHANNEL_SIDE_LEFT, br, bl, lfe, fc,
          fr, fl},
         {{0, -135, 45}, {3, 45, 45}, {5, 90}}}};
    for (const Layout& layout : layouts) {
        def.channel_map = layout.map.empty() ? nullptr : layout.map.data();
        open(layout.channels);
        load("tone", tone(2000, 0.02));
        for (const Speaker& speaker : layout.speakers) {
            const double left = speaker.degreesLeft * pi / 180, up = speaker.degreesUp * pi / 180;
            mix.clear();
            play("tone",
                 {-std::sin(left) * std::cos(up), std::sin(up), -std::cos(left) * std::cos(up)});
            run(0.04);
            EXPECT_NEAR(decibelsOfEnergy(energy(0, 1, speaker.channel) / (0.02 * tonePower)), 0,
                        0.3)
                << speaker.channel << " of " << layout.channels;
        }
    }
}

TEST_F(Miniaudio, FollowsTheOrderOfTheEnginesDevice) {
    ma_channel swapped[] = {MA_CHANNEL_FRONT_RIGHT, MA_CHANNEL_FRONT_LEFT};
    ma_device_config config = ma_device_config_init(ma_device_type_playback);
    config.sampleRate = rate;
    config.playback.channels = 2;
    config.playback.pChannelMap = swapped;
    const ma_backend silent = ma_backend_null;
    ma_device made;
    ASSERT_EQ(ma_device_init_ex(&silent, 1, nullptr, &config, &made), MA_SUCCESS);
    device = &made;
    open();
    play(load("tone", tone(2000, 0.1)), {-1, 0, 0});
    run(0.1);
    EXPECT_NEAR(level(0.05, 0.1, 1), 0, 0.3);
    close();
    ma_device_uninit(std::exchange(device, nullptr));
}

TEST_F(Miniaudio, FourChannelsHaveOneBehindByDefault) {
    open(4);
    play(load("tone", tone(2000, 0.1)), {0, 0, 1});
    run(0.1);
    EXPECT_NEAR(level(0.05, 0.1, 3), 0, 0.3);
    EXPECT_NEAR(level(0.05, 0.1, 0), -6, 0.3);
    EXPECT_NEAR(level(0.05, 0.1, 1), -6, 0.3);
}

TEST_F(Miniaudio, HeadphonesHearWithBothEars) {
    def.headphones = 1;
    open(6);
    play(load("tone", tone(250, 0.2)), {-1, 0, 0});
    run(0.2);
    // A head hardly shades the bass, which loudspeakers would pan wholly to the left.
    EXPECT_NEAR(leftOverRight(0.1, 0.2), 2, 2);
    EXPECT_NEAR(energy(0, 1, 0) + energy(0, 1, 1), energy(0, 1), 1e-12);
}

TEST_F(Miniaudio, IsANodeOfAPlainGraph) {
    ma_node_graph plain;
    const ma_node_graph_config config = ma_node_graph_config_init(2);
    ASSERT_EQ(ma_node_graph_init(&config, nullptr, &plain), MA_SUCCESS);
    def.engine = nullptr;
    def.graph = graph = &plain;
    def.sample_rate = rate;
    ASSERT_STREQ(earshot_miniaudio_create(&def, &node), nullptr);
    EXPECT_STREQ(earshot_miniaudio_play(node, "step.wav", {}),
                 "playing a `file` needs a resource manager");

    const std::vector<float> samples = tone(1000, 0.2);
    ma_audio_buffer_ref buffer;
    ma_audio_buffer_ref_init(ma_format_f32, 1, samples.data(), samples.size(), &buffer);
    sound.data_source = &buffer;
    sound.position = {0, 0, -2};
    start();
    ma_node_set_output_bus_volume(node, 0, 0.5F);
    update();
    for (const std::size_t frames : {1, 7, 255, 257, 9080}) {
        pull(frames);
    }
    EXPECT_NEAR(level(0.05, 0.15), -12, 0.2);

    earshot_miniaudio_destroy(std::exchange(node, nullptr));
    ma_node_graph_uninit(std::exchange(graph, nullptr), nullptr);
}

} // namespace
