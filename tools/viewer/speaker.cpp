#include "viewer/speaker.h"

#include "scene/scene_file.h"
#include "scene/timeline.h"

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

namespace earshot::viewer {
namespace {

constexpr double longestSound = 600; // seconds

class DeviceLock {
public:
    explicit DeviceLock(SDL_AudioDeviceID device) : device_(device) { SDL_LockAudioDevice(device); }
    ~DeviceLock() { SDL_UnlockAudioDevice(device_); }
    DeviceLock(const DeviceLock&) = delete;
    DeviceLock& operator=(const DeviceLock&) = delete;

private:
    SDL_AudioDeviceID device_;
};

} // namespace

Speaker::Speaker(scene::Warn say) : say_(std::move(say)) {
    SDL_AudioSpec wanted{};
    wanted.freq = audio::sampleRate;
    wanted.format = AUDIO_F32SYS;
    wanted.channels = 2;
    wanted.samples = 1024;
    wanted.callback = fill;
    wanted.userdata = this;
    if (SDL_InitSubSystem(SDL_INIT_AUDIO) == 0) {
        device_ = SDL_OpenAudioDevice(nullptr, 0, &wanted, nullptr, 0);
    }
    if (silent()) {
        say_("There is no audio device, so the viewer runs silent");
    } else {
        SDL_PauseAudioDevice(device_, 0);
    }
}

Speaker::~Speaker() { SDL_CloseAudioDevice(device_); }

void Speaker::fill(void* self, Uint8* bytes, int count) {
    Speaker& speaker = *static_cast<Speaker*>(self);
    const std::span samples(reinterpret_cast<float*>(bytes), count / sizeof(float));
    std::ranges::fill(samples, 0.F);
    if (!speaker.renderer_) {
        return;
    }
    const auto frames = static_cast<uint32_t>(samples.size() / 2);
    speaker.inputs_.clear();
    for (Part& part : speaker.parts_) {
        speaker.inputs_.push_back({part.voice, part.playhead.next(frames)});
    }
    earshot_renderer_process(speaker.renderer_.get(), speaker.inputs_.data(),
                             static_cast<uint32_t>(speaker.inputs_.size()), samples.data(), frames);
    for (float& sample : samples) {
        sample = std::clamp(sample, -1.F, 1.F);
    }
}

// A source that has no sound, or one that cannot be read, plays noise.
std::shared_ptr<const audio::Samples> Speaker::soundOf(const scene::Scene& played,
                                                       const scene::Source& source) {
    std::shared_ptr<const audio::Samples>& sound = sounds_[{source.sound, source.loop}];
    if (sound) {
        return sound;
    }
    std::optional<audio::Samples> samples = audio::builtInSound(source.sound);
    try {
        if (!samples && !source.sound.empty()) {
            samples = audio::readSound(scene::resolvePath(played, source.sound), source.loop,
                                       longestSound, say_);
        }
    } catch (const scene::Error& error) {
        say_(std::string("Playing noise in its place: ") + error.what());
    }
    sound = std::make_shared<const audio::Samples>(
        samples ? std::move(*samples) : audio::builtInSound("noise").value_or(audio::Samples(1)));
    return sound;
}

void Speaker::restart(size_t voices, Mix& mix) {
    capacity_ = voices + 32;
    audio::RendererHandle next{nullptr, earshot_renderer_destroy};
    try {
        // Twice over, as a voice that is replaced keeps its place while it fades.
        next = audio::makeRenderer(mix.binaural ? EARSHOT_OUTPUT_BINAURAL : EARSHOT_OUTPUT_STEREO,
                                   2 * capacity_, "");
    } catch (const scene::Error& error) {
        say_(error.what());
        mix.binaural = false;
        next = audio::makeRenderer(EARSHOT_OUTPUT_STEREO, 2 * capacity_, "");
    }
    binaural_ = mix.binaural;
    const DeviceLock lock(device_);
    std::swap(renderer_, next);
    parts_.clear();
    inputs_.reserve(capacity_);
}

Speaker::Part Speaker::partFor(const std::shared_ptr<const audio::Samples>& sound,
                               const scene::Source& source) {
    EarshotVoiceDef def;
    earshot_voice_def_init(&def, sizeof def);
    def.propagation_delay = source.propagationDelay ? 1 : 0;
    def.max_delay = 10;
    EarshotVoice voice{};
    scene::check(earshot_voice_create(renderer_.get(), &def, &voice));
    return {sound, source.propagationDelay, voice, audio::Playhead(sound, source.loop)};
}

void Speaker::play(const scene::Player& player, const std::vector<EarshotResult>& results,
                   size_t selected, Mix& mix) {
    if (silent()) {
        return;
    }
    const std::vector<scene::Source>& sources = player.scene().sources;
    if (!renderer_ || sources.size() > capacity_ || mix.binaural != binaural_) {
        restart(sources.size(), mix);
    }
    std::vector<std::shared_ptr<const audio::Samples>> sounds; // read before the device is locked
    sounds.reserve(sources.size());
    for (const scene::Source& source : sources) {
        sounds.push_back(soundOf(player.scene(), source));
    }
    const float gain = mix.muted ? 0 : std::pow(10.F, mix.volume / 20);
    scene::check(earshot_renderer_set_gains(renderer_.get(), gain, mix.reverb ? gain : 0));

    const DeviceLock lock(device_);
    for (; parts_.size() > sources.size(); parts_.pop_back()) {
        earshot_voice_destroy(renderer_.get(), parts_.back().voice);
    }
    for (size_t index = 0; index < sources.size(); ++index) {
        const scene::Source& source = sources[index];
        if (index == parts_.size()) {
            parts_.push_back(partFor(sounds[index], source));
        }
        Part& part = parts_[index];
        if (part.sound != sounds[index] || part.delayed != source.propagationDelay) {
            earshot_voice_destroy(renderer_.get(),
                                  std::exchange(part, partFor(sounds[index], source)).voice);
        }
        const bool playing =
            scene::playingAt(source, player.time()) && (!mix.solo || index == selected);
        part.playhead.setPlaying(playing);
        if (playing) {
            scene::check(earshot_voices_set_results(renderer_.get(), &part.voice, 1,
                                                    &results[index], sizeof(EarshotResult)));
        }
    }
}

void Speaker::setSurroundings(const EarshotSurroundings& surroundings) {
    if (renderer_) {
        scene::check(earshot_renderer_set_surroundings(renderer_.get(), &surroundings, 1));
    }
}

} // namespace earshot::viewer
