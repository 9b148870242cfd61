#include "audio/performance.h"

#include "scene/scene_file.h"
#include "scene/timeline.h"

#include <algorithm>
#include <utility>

namespace earshot::audio {
namespace {

constexpr double surroundingsInterval = 0.2;
// The renderer's limit. A source can need several voices, since it may restart while its earlier
// sound is still travelling.
constexpr size_t mostVoices = 65536;

Samples soundOfSource(const scene::Scene& scene, size_t index, const PerformanceOptions& options) {
    const scene::Source& source = scene.sources[index];
    if (std::optional<Samples> samples = builtInSound(source.sound)) {
        return std::move(*samples);
    }
    try {
        return readSound(scene::resolvePath(scene, source.sound), source.loop, options.seconds,
                         options.warn);
    } catch (const scene::Error& error) {
        throw scene::Error(scene.path + ": sources[" + std::to_string(index) +
                           "].sound: " + error.what());
    }
}

} // namespace

Performance::Performance(scene::Player& player, PerformanceOptions options)
    : player_(player), options_(std::move(options)),
      renderer_(makeRenderer(options_.output, mostVoices, options_.sofa)) {
    scene::check(earshot_renderer_set_gains(renderer_.get(), options_.dry, options_.wet));
    const scene::Scene& scene = player.scene();
    sounds_.resize(scene.sources.size());
    std::map<std::pair<std::string, bool>, std::shared_ptr<const Samples>> sounds;
    for (size_t index = 0; index < scene.sources.size(); ++index) {
        const scene::Source& source = scene.sources[index];
        if (source.sound.empty()) {
            continue;
        }
        std::shared_ptr<const Samples>& sound = sounds[{source.sound, source.loop}];
        if (sound == nullptr) {
            sound = std::make_shared<const Samples>(soundOfSource(scene, index, options_));
        }
        sounds_[index] = sound;
    }
}

EarshotVoice Performance::start(size_t index) {
    const scene::Source& source = player_.scene().sources[index];
    EarshotVoiceDef def;
    scene::check(earshot_voice_def_init(&def, sizeof def));
    def.propagation_delay = source.propagationDelay ? 1 : 0;
    def.max_delay = static_cast<float>(std::min(options_.seconds + 1, 20.0));
    EarshotVoice voice{};
    scene::check(earshot_voice_create(renderer_.get(), &def, &voice), player_.scene().path);
    voices_.push_back({voice, Playhead(sounds_[index], source.loop)});
    voices_.back().playhead.setPlaying(true);
    return voice;
}

void Performance::stop(EarshotVoice voice) {
    std::ranges::find(voices_, voice.id, [](const Voice& each) {
        return each.id.id;
    })->playhead.setPlaying(false);
    scene::check(earshot_voice_finish(renderer_.get(), voice));
}

void Performance::updateReverb(double time, bool teleported) {
    if (teleported) {
        scene::check(earshot_renderer_cut_reverb(renderer_.get()));
        surroundingsDue_ = time;
    }
    if (time < surroundingsDue_) {
        return;
    }
    surroundingsDue_ = time + surroundingsInterval;
    EarshotSurroundings surroundings;
    scene::check(earshot_surroundings_init(&surroundings, sizeof surroundings));
    scene::check(earshot_listener_get_surroundings(player_.world(), player_.listeners()[listener_],
                                                   &surroundings));
    scene::check(earshot_renderer_set_surroundings(renderer_.get(), &surroundings, 1));
}

void Performance::updateWorld() {
    const double before = player_.time();
    player_.playFrame(updates_);
    const double time = player_.time();
    const size_t lastListener =
        std::exchange(listener_, options_.listener.value_or(player_.presentListener(listener_)));
    const bool heard = player_.listeners().at(listener_).id != 0;
    const std::set<size_t>& present = player_.presentSources();
    // A recording's sources and its listener may have gone, or a source may have started again.
    for (auto each = playing_.begin(); each != playing_.end();) {
        if (heard && present.contains(each->first) &&
            !scene::stopsBetween(player_.scene().sources[each->first], before, time)) {
            ++each;
        } else {
            stop(each->second);
            each = playing_.erase(each);
        }
    }
    for (const size_t source : present) {
        const auto found = playing_.find(source);
        if (heard && sounds_[source] && scene::playingAt(player_.scene().sources[source], time)) {
            const EarshotVoice voice =
                found != playing_.end() ? found->second : (playing_[source] = start(source));
            const EarshotResult result = player_.resultOf(listener_, source);
            scene::check(
                earshot_voices_set_results(renderer_.get(), &voice, 1, &result, sizeof result));
        } else if (found != playing_.end()) {
            stop(found->second);
            playing_.erase(found);
        }
    }
    // Delayed sounds and reverb tails must follow the listener even while no source plays.
    if (heard && !present.empty()) {
        const EarshotResult any = player_.resultOf(listener_, *present.begin());
        scene::check(earshot_renderer_set_listener(renderer_.get(), &any));
    }
    std::erase_if(voices_, [&](const Voice& voice) {
        int32_t done = 0;
        scene::check(earshot_voice_is_done(renderer_.get(), voice.id, &done));
        return done != 0;
    });
    if (heard && options_.wet > 0) {
        const scene::Listener& listener = player_.scene().listeners[listener_];
        const bool replaced = updates_ > 0 && listener_ != lastListener;
        updateReverb(time, replaced || scene::teleportsBetween(listener, before, time));
    }
}

void Performance::render(float* output, size_t frames) {
    // The small margin allows for rounding, so that an update due at a block's start runs first.
    while (scene::timeOfFrame(player_.scene(), updates_) * sampleRate <=
           static_cast<double>(framesRendered_) + 1e-5) {
        updateWorld();
        ++updates_;
    }
    inputs_.clear();
    for (Voice& voice : voices_) {
        inputs_.push_back({voice.id, voice.playhead.next(frames)});
    }
    scene::check(earshot_renderer_process(renderer_.get(), inputs_.data(),
                                          static_cast<uint32_t>(inputs_.size()), output,
                                          static_cast<uint32_t>(frames)));
    framesRendered_ += static_cast<int64_t>(frames);
}

} // namespace earshot::audio
