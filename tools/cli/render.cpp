#include "audio/performance.h"
#include "audio/sound_writer.h"
#include "cli/commands.h"
#include "cli/terminal.h"
#include "scene/files.h"
#include "scene/scene_file.h"
#include "scene/timeline.h"

#include <algorithm>
#include <cmath>
#include <cstdio>

namespace earshot::cli {
namespace {

struct RenderOptions {
    std::string scene, output, sofa, listener, sound;
    std::string stem = "mix";
    std::string channels = "stereo";
    std::optional<double> duration;
    double gain = 0; // decibels
    int block = 256;
    bool bypass = false;
};

// Leaves each source its gain, its distance curve and its cone.
void keepDistanceOnly(scene::Scene& scene) {
    using scene::Subject;
    scene.settings.air_absorption = 0;
    scene.recordedSettings.heldKeys = maskOf(Subject::Settings, "air_absorption");
    for (scene::Source& source : scene.sources) {
        source.occlusion = {};
        source.pathing = false;
        source.reflections = false;
        source.propagationDelay = false;
        for (const char* key : {"occlusion", "pathing", "reflections"}) {
            source.recorded.heldKeys |= maskOf(Subject::Source, key);
        }
    }
}

scene::Scene sceneToRender(const RenderOptions& options) {
    scene::Scene scene = scene::loadScene(options.scene);
    scene::refuseToOverwrite(scene, options.output);
    scene.duration = options.duration.value_or(scene::durationOf(scene));
    if (*scene.duration * audio::sampleRate < 1) {
        throw scene::Error(options.scene + ": duration: it is 0, so there is nothing to render; " +
                           "set it in the scene, or with --duration");
    }
    if (scene.listeners.empty()) {
        throw scene::Error(options.scene + ": listeners: there is none to render for");
    }
    for (scene::Source& source : scene.sources) {
        source.sound = source.sound.empty() ? options.sound : source.sound;
    }
    if (std::ranges::all_of(scene.sources, &std::string::empty, &scene::Source::sound)) {
        warn(options.scene + ": no source has a \"sound\", so all is silent; try --sound noise");
    }
    if (options.bypass) {
        keepDistanceOnly(scene);
    }
    return scene;
}

const audio::OutputKind& kindOf(const RenderOptions& options) {
    const std::span kinds = audio::outputKinds();
    return *std::ranges::find(kinds, options.channels, &audio::OutputKind::name);
}

audio::PerformanceOptions performanceOf(const RenderOptions& options, const scene::Player& player) {
    const auto gain = static_cast<float>(std::pow(10, options.gain / 20));
    return {kindOf(options).output,
            options.sofa,
            options.listener.empty() ? std::nullopt
                                     : std::optional(player.listenerIndex(options.listener)),
            options.stem == "wet" ? 0 : gain,
            options.stem == "dry" || options.bypass ? 0 : gain,
            scene::durationOf(player.scene()),
            warn};
}

struct Peak {
    float value = 0;
    int64_t frame = 0;
};

void warnOfClipping(const RenderOptions& options, const Peak& peak, bool cutOff) {
    const double decibels = 20 * std::log10(peak.value);
    std::array<char, 200> text{};
    std::snprintf(text.data(), text.size(),
                  ": the peak is %.2f (%+.1f dB) at %.2f s, so it %s; --gain %.0f would fit",
                  peak.value, decibels, static_cast<double>(peak.frame) / audio::sampleRate,
                  cutOff ? "was clipped" : "will clip when played",
                  std::floor(options.gain - decibels));
    warn(options.output + text.data());
}

void render(const RenderOptions& options) {
    if (options.bypass && options.stem == "wet") {
        throw scene::Error("--bypass has no reverb, so it cannot go with --stem wet");
    }
    if (!options.sofa.empty() && options.channels != "binaural") {
        throw scene::Error("--sofa needs --channels binaural");
    }
    ProgressBar progress("Loading the level");
    scene::Scene scene = sceneToRender(options);
    const int64_t total = std::llround(scene::durationOf(scene) * audio::sampleRate);
    const int channels = kindOf(options).channels;
    audio::SoundWriter writer(options.output, kindOf(options), total);
    scene::Player player(std::move(scene), {1, true, warn, true});
    progress.stage("Reading the sounds");
    audio::Performance performance(player, performanceOf(options, player));

    progress.stage("Rendering");
    // Small blocks are gathered, since each write is a system call.
    const int64_t batch = int64_t{options.block} * (1 + 4095 / options.block);
    std::vector<float> samples(batch * channels);
    Peak peak;
    for (int64_t done = 0; done < total; done += batch) {
        const int64_t frames = std::min(batch, total - done);
        for (int64_t at = 0; at < frames; at += options.block) {
            performance.render(&samples[at * channels],
                               std::min<int64_t>(options.block, frames - at));
        }
        for (int64_t i = 0; i < frames * channels; ++i) {
            if (std::abs(samples[i]) > peak.value) {
                peak = {std::abs(samples[i]), done + i / channels};
            }
        }
        writer.write(samples.data(), frames);
        progress.set(static_cast<double>(done + frames) / static_cast<double>(total));
    }
    writer.commit();
    if (peak.value > 1) {
        warnOfClipping(options, peak, writer.clips());
    }
}

std::function<void()> bindRender(Arguments& arguments) {
    const auto options = std::make_shared<RenderOptions>();
    arguments.required("SCENE", options->scene, "A scene file");
    arguments.required("-o,--output", options->output, "A .wav, .flac or .ogg file to write");
    arguments.choice("--stem", options->stem, {"mix", "dry", "wet"},
                     "Everything, the sound without reflections, or the echoes and reverb alone");
    std::vector<std::string> kinds;
    for (const audio::OutputKind& kind : audio::outputKinds()) {
        kinds.emplace_back(kind.name);
    }
    arguments.choice("--channels", options->channels, kinds,
                     "Binaural is for headphones, and ambisonics is AmbiX of that order");
    arguments.flag("--bypass", options->bypass,
                   "Distance only, to compare by ear: no walls, air, delay or reverb");
    arguments.text(
        "--sofa", options->sofa,
        "A SOFA file for binaural, or \"model\"; by default libmysofa's own, if installed");
    arguments.text("--listener", options->listener, "Who hears; by default the first listener");
    arguments.choice("--sound", options->sound, {"tone", "noise", "clicks", "melody", "rain"},
                     "What sources with no sound of their own play; by default nothing");
    arguments.number("--duration", options->duration, 0, 86400, "Seconds; by default the scene's");
    arguments.number("--gain", options->gain, -120, 40, "Decibels added to the output");
    arguments.integer("--block", options->block, 1, 1 << 20, "Frames rendered at a time");
    return [options] { render(*options); };
}

} // namespace

Command renderCommand() {
    return {"render", "Write what a listener hears to a sound file",
            "  earshot render house.json -o walk.wav --channels binaural\n"
            "  earshot render house.json -o plain.wav --channels binaural --bypass\n"
            "  earshot render house.json -o reverb.flac --stem wet --duration 5",
            bindRender};
}

} // namespace earshot::cli
