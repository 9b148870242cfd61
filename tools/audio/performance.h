#pragma once

#include "audio/playhead.h"
#include "audio/renderers.h"
#include "scene/player.h"

#include <map>

namespace earshot::audio {

struct PerformanceOptions {
    int32_t output = EARSHOT_OUTPUT_STEREO;
    std::string sofa;
    std::optional<size_t> listener; // by default, the first listener that is present
    float dry = 1, wet = 1;
    double seconds = 0; // how much will be rendered
    scene::Warn warn;
};

// Plays a scene from its start as a game would, but on one thread: the world is updated at each of
// the scene's frames, and each block takes the latest results. Every failure throws scene::Error.
class Performance {
public:
    // Reads the scene's sound files. The player must not have been updated yet.
    Performance(scene::Player& player, PerformanceOptions options);

    // Writes the next block's interleaved frames.
    void render(float* output, size_t frames);

private:
    struct Voice {
        EarshotVoice id;
        Playhead playhead;
    };

    EarshotVoice start(size_t source);
    void stop(EarshotVoice voice);
    void updateWorld();
    void updateReverb(double time, bool teleported);

    scene::Player& player_;
    PerformanceOptions options_;
    RendererHandle renderer_;
    std::vector<std::shared_ptr<const Samples>> sounds_; // by source; null for none
    std::map<size_t, EarshotVoice> playing_; // a source gets a voice each time that it starts
    std::vector<Voice> voices_;
    std::vector<EarshotVoiceInput> inputs_;
    size_t listener_ = 0;
    int64_t framesRendered_ = 0;
    int64_t updates_ = 0;
    double surroundingsDue_ = 0;
};

} // namespace earshot::audio
