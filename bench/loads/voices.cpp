#include "clock.h"
#include "measure.h"
#include "town.h"
#include "voices/load.h"

#include <earshot/render.hpp>

#include <stdexcept>

namespace bench {
namespace {

constexpr int renderedSeconds = 2; // at each block size

// What a listener heard.
struct Recording {
    std::vector<std::vector<EarshotResult>> frames;
    EarshotSurroundings surroundings{};
};

Recording recordWalk(int sourceCount) {
    constexpr double startSeconds = 5;  // by then the listener is well under way
    constexpr double turnPerSecond = 1; // radians
    Stage stage(/*deterministic=*/true);
    buildTown(stage, {.blocksX = 1, .blocksZ = 1, .sources = sourceCount});
    stage.addListener(stage.walk(0));
    const EarshotListener listener = stage.listeners.front();
    Recording recording;
    for (int frame = 0; frame <= renderedSeconds * framesPerSecond; ++frame) {
        const double seconds = secondsAt(frame);
        stage.world.setPose(listener,
                            poseOf(stage.walk(startSeconds + seconds), turnPerSecond * seconds));
        stage.world.update(frameSeconds);
        recording.frames.push_back(stage.results());
    }
    recording.surroundings = stage.world.surroundings(listener);
    stage.check();
    return recording;
}

// The audio thread's CPU for each block. Handing over results is the game thread's work.
std::vector<double> timeBlocks(const Recording& recording, int frames) {
    const auto count = static_cast<uint32_t>(recording.frames.front().size());
    earshot::RendererDef def;
    def.sample_rate = sampleRate;
    def.max_voices = count;
    earshot::Renderer renderer(def);
    renderer.set(recording.surroundings);

    const std::vector<float> samples = noise(frames);
    earshot::VoiceDef delayed;
    delayed.propagation_delay = 1;
    std::vector<EarshotVoice> voices(count);
    std::vector<EarshotVoiceInput> inputs(count);
    for (uint32_t i = 0; i < count; ++i) {
        voices[i] = renderer.add(delayed);
        inputs[i] = {voices[i], samples.data()};
    }

    std::vector<float> output(2 * frames);
    std::vector<double> times;
    int given = -1;
    for (int done = 0; done < renderedSeconds * sampleRate; done += frames) {
        if (const int due = done / (sampleRate / framesPerSecond); due != given) {
            renderer.set(voices.data(), recording.frames[due].data(), count);
            given = due;
        }
        const double start = threadCpu();
        const bool rendered = renderer.process(inputs.data(), count, output.data(), frames);
        times.push_back(threadCpu() - start);
        if (!rendered || renderer.status() != EARSHOT_OK) {
            throw std::runtime_error(earshot_last_error());
        }
    }
    return times;
}

} // namespace

Figures measureVoices(int voiceCount) {
    const Recording recording = recordWalk(voiceCount);
    return {{Figure::Block64P99, quantile(timeBlocks(recording, 64), 0.99)},
            {Figure::Block128P99, quantile(timeBlocks(recording, 128), 0.99)},
            {Figure::Block512Mean, mean(timeBlocks(recording, 512))}};
}

} // namespace bench
