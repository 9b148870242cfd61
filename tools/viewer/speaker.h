#pragma once

#include "audio/playhead.h"
#include "audio/renderers.h"
#include "scene/player.h"

#include <SDL.h>

#include <map>

namespace earshot::viewer {

struct Mix {
    bool binaural = false;
    bool muted = false;
    bool solo = false; // only the selected source
    float volume = -6; // dB
    bool reverb = true;
};

// Plays a world's results on the audio device. With no device it does nothing.
class Speaker {
public:
    explicit Speaker(scene::Warn say);
    ~Speaker();
    Speaker(const Speaker&) = delete;
    Speaker& operator=(const Speaker&) = delete;

    bool silent() const { return device_ == 0; }
    // Call once an update. If binaural output cannot be had, it is switched off in `mix`.
    void play(const scene::Player& player, const std::vector<EarshotResult>& results,
              size_t selected, Mix& mix);
    // Reads the sound files that have changed on disk again.
    void forgetChangedSounds();
    void setSurroundings(const EarshotSurroundings& surroundings);

private:
    struct Part {
        std::shared_ptr<const audio::Samples> sound;
        bool delayed = false;
        EarshotVoice voice{};
        audio::Playhead playhead;
        uint32_t lastPlayed = 0; // in SDL's milliseconds
    };

    struct Sound {
        std::shared_ptr<const audio::Samples> samples;
        std::string stamp; // of its file, when it was read
    };

    static void fill(void* self, Uint8* bytes, int count);
    std::shared_ptr<const audio::Samples> soundOf(const scene::Scene& played,
                                                  const scene::Source& source);
    void restart(size_t voices, Mix& mix);
    Part partFor(const std::shared_ptr<const audio::Samples>& sound, const scene::Source& source);

    scene::Warn say_;
    SDL_AudioDeviceID device_ = 0;
    bool binaural_ = false;
    size_t capacity_ = 0;
    std::map<std::pair<std::string, bool>, Sound> sounds_; // by path, and whether it loops

    // Shared with the audio thread, and changed only with the device locked.
    audio::RendererHandle renderer_{nullptr, earshot_renderer_destroy};
    std::map<size_t, Part> parts_; // by source: those that play, or have just stopped
    std::vector<EarshotVoiceInput> inputs_;
};

} // namespace earshot::viewer
