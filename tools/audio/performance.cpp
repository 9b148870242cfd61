#include "audio/performance.h"

#include "scene/scene_file.h"
#include "scene/timeline.h"

#include <algorithm>
#include <map>
#include <utility>

namespace earshot::audio {
namespace {

constexpr double surroundingsInterval = 0.2;
// All that a renderer can have, since a source may start again while its last sound is on its way.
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
        parts_.push_back({index, sound});
    }
}

void Performance::start(Part& part) {
    const scene::Source& source = player_.scene().sources[part.source];
    EarshotVoiceDef def;
    scene::check(earshot_voice_def_init(&def, sizeof def));
    def.propagation_delay = source.propagationDelay ? 1 : 0;
    def.max_delay = static_cast<float>(std::min(options_.seconds + 1, 20.0));
    scene::check(earshot_voice_create(renderer_.get(), &def, &part.voice), player_.scene().path);
    voices_.push_back({part.voice, Playhead(part.sound, source.loop)});
    voices_.back().playhead.setPlaying(true);
}

void Performance::stop(Part& part) {
    std::ranges::find(voices_, part.voice.id, [](const Voice& voice) {
        return voice.id.id;
    })->playhead.setPlaying(false);
    scene::check(earshot_voice_finish(renderer_.get(), std::exchange(part.voice, {})));
}

void Performance::updateReverb(double time) {
    const scene::Listener& listener = player_.scene().listeners[options_.listener];
    const double before = static_cast<double>(updates_ - 1) / player_.scene().rate;
    if (updates_ > 0 && scene::teleportsBetween(listener, before, time)) {
        scene::check(earshot_renderer_cut_reverb(renderer_.get()));
        surroundingsDue_ = time;
    }
    if (time < surroundingsDue_) {
        return;
    }
    surroundingsDue_ = time + surroundingsInterval;
    EarshotSurroundings surroundings;
    scene::check(earshot_surroundings_init(&surroundings, sizeof surroundings));
    scene::check(earshot_listener_get_surroundings(
        player_.world(), player_.listeners()[options_.listener], &surroundings));
    scene::check(earshot_renderer_set_surroundings(renderer_.get(), &surroundings, 1));
}

void Performance::updateWorld(double time) {
    player_.advanceTo(time);
    player_.getResults(options_.listener, results_);
    for (Part& part : parts_) {
        const bool playing = scene::playingAt(player_.scene().sources[part.source], time);
        if (playing != (part.voice.id != 0)) {
            playing ? start(part) : stop(part);
        }
        if (playing) {
            scene::check(earshot_voices_set_results(renderer_.get(), &part.voice, 1,
                                                    &results_[part.source], sizeof(EarshotResult)));
        }
    }
    // What is still on its way, or ringing, follows the listener even while no source plays.
    if (!results_.empty()) {
        scene::check(earshot_renderer_set_listener(renderer_.get(), results_.data()));
    }
    std::erase_if(voices_, [&](const Voice& voice) {
        int32_t done = 0;
        scene::check(earshot_voice_is_done(renderer_.get(), voice.id, &done));
        return done != 0;
    });
    if (options_.wet > 0) {
        updateReverb(time);
    }
}

void Performance::render(float* output, size_t frames) {
    const double rate = player_.scene().rate;
    while (static_cast<double>(updates_) * sampleRate <=
           static_cast<double>(framesRendered_) * rate) {
        updateWorld(static_cast<double>(updates_) / rate);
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
