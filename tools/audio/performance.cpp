#include "audio/performance.h"

#include "scene/scene_file.h"
#include "scene/timeline.h"

#include <algorithm>
#include <map>

namespace earshot::audio {
namespace {

constexpr double surroundingsInterval = 0.2;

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
      renderer_(makeRenderer(options_.output, player.sources().size(), options_.sofa)) {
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
        EarshotVoiceDef def;
        scene::check(earshot_voice_def_init(&def, sizeof def));
        def.propagation_delay = source.propagationDelay ? 1 : 0;
        def.max_delay = static_cast<float>(std::min(options_.seconds + 1, 20.0));
        EarshotVoice voice{};
        scene::check(earshot_voice_create(renderer_.get(), &def, &voice), scene.path);
        parts_.push_back({index, voice, Playhead(sound, source.loop)});
    }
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
        part.playhead.setPlaying(playing);
        // A source that has stopped keeps its last result, for the sound that is still on its way.
        if (playing) {
            scene::check(earshot_voices_set_results(renderer_.get(), &part.voice, 1,
                                                    &results_[part.source], sizeof(EarshotResult)));
        }
    }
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
    for (Part& part : parts_) {
        inputs_.push_back({part.voice, part.playhead.next(frames)});
    }
    scene::check(earshot_renderer_process(renderer_.get(), inputs_.data(),
                                          static_cast<uint32_t>(inputs_.size()), output,
                                          static_cast<uint32_t>(frames)));
    framesRendered_ += static_cast<int64_t>(frames);
}

} // namespace earshot::audio
