#pragma once

#include "audio/playhead.h"
#include "audio/renderers.h"
#include "scene/player.h"

namespace earshot::audio {

struct PerformanceOptions {
    int32_t output = EARSHOT_OUTPUT_STEREO;
    std::string sofa;
    size_t listener = 0;
    float dry = 1, wet = 1;
    double seconds = 0; // how much will be rendered
    scene::Warn warn;
};

// Plays a scene from its start as a game would, but on one thread: the world is updated at the
// scene's rate, and each block takes the latest results. Every failure throws scene::Error.
class Performance {
public:
    // Reads the sounds. The player has made no update yet.
    Performance(scene::Player& player, PerformanceOptions options);

    // Writes the next block's interleaved frames.
    void render(float* output, size_t frames);

private:
    // A source that has a sound. It gets a voice each time that it starts.
    struct Part {
        size_t source;
        std::shared_ptr<const Samples> sound;
        EarshotVoice voice{}; // 0 while it is stopped
    };
    struct Voice {
        EarshotVoice id;
        Playhead playhead;
    };

    void start(Part& part);
    void stop(Part& part);
    void updateWorld(double time);
    void updateReverb(double time);

    scene::Player& player_;
    PerformanceOptions options_;
    RendererHandle renderer_;
    std::vector<Part> parts_;
    std::vector<Voice> voices_;
    std::vector<EarshotResult> results_;
    std::vector<EarshotVoiceInput> inputs_;
    int64_t framesRendered_ = 0;
    int64_t updates_ = 0;
    double surroundingsDue_ = 0;
};

} // namespace earshot::audio
