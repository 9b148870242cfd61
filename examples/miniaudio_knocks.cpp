// Someone knocks behind a wall, and is heard round its left end. With --no-device, nothing is
// played: the program reads the mix itself, and says which side is louder.
#include <chrono>
#include <cmath>
#include <cstdio>
#include <earshot/earshot.hpp>
#include <earshot/miniaudio.h>
#include <thread>

int main(int argc, char** /*argv*/) {
    ma_engine_config config = ma_engine_config_init();
    config.noDevice = argc > 1 ? MA_TRUE : MA_FALSE;
    config.channels = 2;
    config.sampleRate = 48000;
    ma_engine engine;
    if (ma_engine_init(&config, &engine) != MA_SUCCESS) {
        return 1;
    }
    float knock[4800]; // a game would pass the path of a file, in place of the name "knock"
    for (int i = 0; i < 4800; ++i) {
        knock[i] = static_cast<float>(std::sin(i / 12.0) * std::exp(i / -600.0));
    }
    ma_resource_manager_register_decoded_data(ma_engine_get_resource_manager(&engine), "knock",
                                              knock, 4800, ma_format_f32, 1, 48000);

    earshot::WorldDef worldDef;
    worldDef.deterministic = config.noDevice ? 1 : 0; // with no device, the loop below never sleeps
    earshot::World world(worldDef);
    world.addBox({-2, -2, -2.2}, {9, 6, -2}, world.addMaterial("brick"));
    EarshotMiniaudioDef def;
    earshot_miniaudio_def_init(&def, sizeof def);
    def.engine = &engine;
    def.world = world.get();
    def.listener = world.addListener({0, 1.7, 0});
    EarshotMiniaudio* node = nullptr;
    const char* error = earshot_miniaudio_create(&def, &node);

    double energy[2] = {};
    for (int frame = 1; frame <= 180 && !error; ++frame) {
        if (frame % 40 == 0) {
            error = earshot_miniaudio_play(node, "knock", {0, 1.7, -4});
        }
        world.update(1.0 / 60);
        error = error ? error : earshot_miniaudio_update(node);
        if (config.noDevice) {
            float mix[2 * 800];
            ma_engine_read_pcm_frames(&engine, mix, 800, nullptr);
            for (int i = 0; i < 2 * 800; ++i) {
                energy[i % 2] += mix[i] * mix[i];
            }
        } else {
            std::this_thread::sleep_for(std::chrono::microseconds(16667));
        }
    }
    if (error) {
        std::puts(error);
    } else if (config.noDevice) {
        std::printf("%.1f dB louder on the left\n", 10 * std::log10(energy[0] / energy[1]));
    }
    earshot_miniaudio_destroy(node);
    ma_engine_uninit(&engine);
    return error ? 1 : 0;
}
