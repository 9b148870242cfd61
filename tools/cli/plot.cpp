#include "picture/plot.h"
#include "cli/commands.h"
#include "cli/terminal.h"
#include "scene/output_file.h"
#include "scene/scene_file.h"
#include "scene/timeline.h"

#include <algorithm>

namespace earshot::cli {
namespace {

struct PlotArguments {
    std::string scene, output, listener;
    std::string show = "all";
    std::vector<std::string> sources;
    std::optional<double> distance;
    double time = 0;
    int width = 900;
};

std::vector<size_t> sourcesToPlot(const PlotArguments& given, const scene::Player& player) {
    const size_t count = given.sources.empty() ? player.sources().size() : given.sources.size();
    if (count > picture::mostPlottedSources) {
        warn(given.scene + ": only the first " + std::to_string(picture::mostPlottedSources) +
             " of " + std::to_string(count) + " sources are plotted; choose others with --source");
    }
    std::vector<size_t> chosen(std::min(count, picture::mostPlottedSources));
    for (size_t index = 0; index < chosen.size(); ++index) {
        chosen[index] = given.sources.empty() ? index : player.sourceIndex(given.sources[index]);
    }
    return chosen;
}

void runPlot(const PlotArguments& given) {
    const picture::Format format = picture::formatOf(given.output);
    ProgressBar progress("Loading the level");
    scene::Scene played = scene::loadScene(given.scene);
    scene::refuseToOverwrite(played, given.output);
    if (played.sources.empty()) {
        throw scene::Error(given.scene + ": sources: there is none to plot");
    }
    const bool moves = scene::lastFrameOf(played) > 0 && !played.listeners.empty();
    if (given.show == "time" && !moves) {
        throw scene::Error(given.scene + ": --show time needs a duration and a listener");
    }
    if (given.show == "echogram" && played.listeners.empty()) {
        throw scene::Error(given.scene + ": --show echogram needs a listener");
    }
    scene::OutputFile output(given.output);
    scene::Player player(std::move(played), {1, true, warn, true});
    progress.stage("Playing the scene");
    const std::vector<size_t> sources = sourcesToPlot(given, player);
    const bool all = given.show == "all";
    const bool echogram =
        given.show == "echogram" ||
        (all && !player.listeners().empty() && picture::anyReflects(player.scene(), sources));
    const picture::PlotOptions options{
        given.scene.substr(given.scene.rfind('/') + 1),
        sources,
        given.listener.empty() ? std::nullopt : std::optional(player.listenerIndex(given.listener)),
        all || given.show == "curves",
        (all || given.show == "time") && moves,
        echogram ? std::optional(given.time) : std::nullopt,
        given.distance,
        given.width,
        [&](double done) { progress.set(done); }};
    output.write(picture::encode(picture::drawPlot(player, options), format));
    output.commit();
}

std::function<void()> bindPlot(Arguments& arguments) {
    const auto given = std::make_shared<PlotArguments>();
    arguments.required("SCENE", given->scene, "A scene file");
    arguments.required("-o,--output", given->output, "A .png or .svg file to write");
    arguments.choice("--show", given->show, {"all", "curves", "time", "echogram"},
                     "The attenuation curves, the scene's time, one moment's echogram, or all");
    arguments.number("--time", given->time, 0, 1e9, "The echogram's moment, in seconds");
    arguments.list("--source", given->sources, "Which to plot; by default the first twelve");
    arguments.text("--listener", given->listener, "Who hears; by default the first listener");
    arguments.number("--distance", given->distance, 0.01, 1e7,
                     "Metres at which the curves end; by default past every maximum distance");
    arguments.integer("--width", given->width, 640, 4096, "In pixels");
    return [given] { runPlot(*given); };
}

} // namespace

Command plotCommand() {
    return {"plot", "Plot attenuation curves, levels over time, and echograms",
            "  earshot plot house.json -o walk.png\n"
            "  earshot plot house.json -o kitchen.png --source tap --show echogram --time 18\n"
            "  earshot plot house.json -o radio.svg --source radio --show curves --distance 30",
            bindPlot};
}

} // namespace earshot::cli
