#include "viewer/speaker.h"

#include "scene/files.h"
#include "scene/format.h"
#include "scene/scene_file.h"
#include "scene/timeline.h"

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

namespace earshot::viewer {
namespace {

constexpr double longestSound = 600; // seconds
constexpr float longestDelay = 10;   // seconds
// Milliseconds for which a stopped source keeps its voice, so that what is on its way arrives.
constexpr uint32_t drainingTime = 1000, delayedDrainingTime = 1000 * longestDelay;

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
    for (auto& [source, part] : speaker.parts_) {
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
    const bool builtIn =
        source.sound.empty() || std::ranges::count(scene::format::builtInSounds, source.sound) > 0;
    const std::string path = builtIn ? source.sound : scene::resolvePath(played, source.sound);
    Sound& sound = sounds_[{path, source.loop}];
    if (sound.samples) {
        return sound.samples;
    }
    std::optional<audio::Samples> samples = audio::builtInSound(source.sound);
    try {
        if (!builtIn) {
            sound.stamp = scene::fileStamp(path);
            samples = audio::readSound(path, source.loop, longestSound, say_);
        }
    } catch (const scene::Error& error) {
        say_(std::string("Playing noise in its place: ") + error.what());
    }
    sound.samples = std::make_shared<const audio::Samples>(
        samples ? std::move(*samples) : audio::builtInSound("noise").value_or(audio::Samples(1)));
    return sound.samples;
}

void Speaker::forgetChangedSounds() {
    std::erase_if(sounds_, [](const auto& entry) {
        const std::string& stamp = entry.second.stamp;
        return !stamp.empty() && stamp != scene::fileStamp(entry.first.first);
    });
}

void Speaker::restart(size_t voices, Mix& mix) {
    capacity_ = voices + 32;
    audio::RendererHandle next{nullptr, earshot_renderer_destroy};
    try {
        // Allow twice as many voices, since one that is replaced keeps its place while it fades.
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
    def.max_delay = longestDelay;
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
    // Read before the device is locked. A recording has many sources, of which few play at once.
    std::map<size_t, std::shared_ptr<const audio::Samples>> playing;
    size_t voices = parts_.size();
    for (size_t index = 0; index < sources.size(); ++index) {
        if (scene::playingAt(sources[index], player.time()) && (!mix.solo || index == selected)) {
            playing[index] = soundOf(player.scene(), sources[index]);
            voices += parts_.contains(index) ? 0 : 1;
        }
    }
    if (!renderer_ || voices > capacity_ || mix.binaural != binaural_) {
        restart(2 * voices, mix);
    }
    const float gain = mix.muted ? 0 : std::pow(10.F, mix.volume / 20);
    scene::check(earshot_renderer_set_gains(renderer_.get(), gain, mix.reverb ? gain : 0));

    const uint32_t now = SDL_GetTicks();
    const DeviceLock lock(device_);
    for (auto entry = parts_.begin(); entry != parts_.end();) {
        Part& part = entry->second;
        const auto sound = playing.find(entry->first);
        part.playhead.setPlaying(sound != playing.end());
        const uint32_t drains = part.delayed ? delayedDrainingTime : drainingTime;
        if (sound == playing.end() ? now - part.lastPlayed > drains
                                   : part.sound != sound->second ||
                                         part.delayed != sources[entry->first].propagationDelay) {
            earshot_voice_destroy(renderer_.get(), part.voice);
            entry = parts_.erase(entry);
        } else {
            ++entry;
        }
    }
    for (const auto& [index, sound] : playing) {
        if (!parts_.contains(index)) {
            parts_.emplace(index, partFor(sound, sources[index]));
        }
        Part& part = parts_.at(index);
        part.playhead.setPlaying(true);
        part.lastPlayed = now;
        scene::check(earshot_voices_set_results(renderer_.get(), &part.voice, 1, &results[index],
                                                sizeof(EarshotResult)));
    }
}

void Speaker::setSurroundings(const EarshotSurroundings& surroundings) {
    if (renderer_) {
        scene::check(earshot_renderer_set_surroundings(renderer_.get(), &surroundings, 1));
    }
}

} // namespace earshot::viewer
