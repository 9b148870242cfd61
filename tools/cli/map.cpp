#include "picture/map.h"
#include "cli/commands.h"
#include "cli/number_lists.h"
#include "cli/terminal.h"
#include "picture/draw_flags.h"
#include "picture/starter_scene.h"
#include "scene/output_file.h"
#include "scene/scene_file.h"
#include "scene/text.h"
#include "scene/timeline.h"

#include <algorithm>
#include <thread>

namespace earshot::cli {
namespace {

// These lists are in the order of picture::Quantity's kinds, and of the bands.
const std::vector<std::string> mapQuantities{"level",        "wet",    "occlusion", "obstruction",
                                             "route-length", "reverb", "decay-time"};
const std::vector<std::string> mapBands{"63", "125", "250", "500", "1000", "2000", "4000", "8000"};

struct MapArguments {
    std::string scene, output, source, listener, band, area, range, at;
    std::string show = "level";
    std::string size = "640";
    std::vector<std::string> draw;
    std::optional<double> height;
    double time = 0;
    int threads = static_cast<int>(std::clamp(std::thread::hardware_concurrency(), 1U, 16U));
    bool noArrows = false, exact = false;
};

picture::MapOptions mapOptionsOf(const MapArguments& given) {
    picture::MapOptions options;
    options.title = given.scene.substr(given.scene.rfind('/') + 1);
    options.quantity.kind = static_cast<picture::Quantity::Kind>(
        std::ranges::find(mapQuantities, given.show) - mapQuantities.begin());
    if (!given.band.empty()) {
        if (!options.quantity.hasBands()) {
            throw scene::Error("--band goes only with --show level, wet, reverb or decay-time");
        }
        options.quantity.band = std::ranges::find(mapBands, given.band) - mapBands.begin();
    }
    if (const auto area = numberList("--area", given.area, "X0,Z0,X1,Z1"); !area.empty()) {
        if (area[2] - area[0] < 0.01 || area[3] - area[1] < 0.01) {
            throw scene::Error("--area: X1 must be over X0, and Z1 over Z0, by at least 0.01");
        }
        options.area = {{area[0], area[1]}, {area[2], area[3]}};
    }
    if (const auto range = numberList("--range", given.range, "LOW,HIGH"); !range.empty()) {
        if (range[1] - range[0] < 0.001) {
            throw scene::Error("--range: HIGH must be over LOW, by at least 0.001");
        }
        options.range = {range[0], range[1]};
    }
    const std::array<int, 2> size = pixelSize(given.size, 64, 4096);
    options.columns = size[0];
    options.rows = size[1];
    options.height = given.height;
    options.drawFlags = picture::parseDrawFlags(given.draw);
    options.arrows = !given.noArrows;
    options.everyPixel = given.exact;
    return options;
}

// In a recording, the list's first entry may not exist at that time.
template <typename Entry> size_t firstPresent(const std::vector<Entry>& entries, double time) {
    const auto found = std::ranges::find_if(
        entries, [&](const Entry& each) { return scene::presentAt(each.recorded, time); });
    return found == entries.end() ? 0 : found - entries.begin();
}

void runMap(const MapArguments& given) {
    picture::MapOptions options = mapOptionsOf(given);
    const std::vector<double> at = numberList("--at", given.at, "X,Y,Z");
    const picture::Format format = picture::formatOf(given.output);
    ProgressBar progress("Loading the level");
    scene::Scene level = picture::openSceneOrMesh(given.scene);
    scene::refuseToOverwrite(level, given.output);
    if (level.sources.empty()) {
        throw scene::Error(given.scene + ": sources: there is none to map");
    }
    if (level.listeners.empty() && options.drawFlags != 0) {
        throw scene::Error(given.scene + ": listeners: there is none for --draw to draw for");
    }
    scene::OutputFile output(given.output);
    scene::Player player(level, {static_cast<uint32_t>(given.threads), true, warn});
    options.source = given.source.empty() ? firstPresent(level.sources, given.time)
                                          : player.sourceIndex(given.source);
    options.listener = given.listener.empty() ? firstPresent(level.listeners, given.time)
                                              : player.listenerIndex(given.listener);

    // The other sources do not affect the map, so drop them to save time.
    level.sources = {scene::Source(level.sources[options.source])};
    options.source = 0;
    scene::Source& source = level.sources[0];
    if (!at.empty()) {
        source.position = {at[0], at[1], at[2]};
        source.keyframes.clear();
        source.recorded = {};
        source.area.reset();
        options.height = options.height.value_or(at[1]);
    }
    if (options.quantity.needsReflections() ||
        (options.drawFlags & (EARSHOT_DRAW_ECHOES | EARSHOT_DRAW_ZONES)) != 0) {
        source.reflections = true;
        source.recorded.heldKeys |= maskOf(scene::Subject::Source, "reflections");
    }
    const scene::Step& step = scene::stepAt(source.recorded, given.time);
    if (!step.present) {
        warn(given.scene + ": the game had no source " + scene::inQuotes(source.name) + " at " +
             scene::numberText(given.time) + " s, so it is mapped where it first or last stood");
    }
    std::optional<scene::Source> copy;
    const scene::Source& mapped = scene::revised(source, source.recorded, step, copy);
    if (!mapped.isRouted() && mapped.occlusion.mode == EARSHOT_OCCLUSION_IGNORE &&
        !level.objects.empty()) {
        warn(given.scene + ": the source has no occlusion mode and no pathing, so walls do not "
                           "affect it");
    }
    player.setScene(std::move(level));
    progress.stage("Mapping");
    player.seek(given.time);
    output.write(picture::encode(picture::drawMap(player, options).figure, format));
    output.commit();
}

std::function<void()> bindMap(Arguments& arguments) {
    const auto given = std::make_shared<MapArguments>();
    arguments.required("SCENE", given->scene, "A scene file, or a mesh file");
    arguments.required("-o,--output", given->output, "A .png or .svg file to write");
    arguments.text("--source", given->source, "Whose sound is mapped; by default the first source");
    arguments.text("--at", given->at, "X,Y,Z: put the source there");
    arguments.choice("--show", given->show, mapQuantities, "What the colours stand for");
    arguments.choice("--band", given->band, mapBands, "One octave, in hertz; by default all");
    arguments.number("--height", given->height, -1e9, 1e9,
                     "Of the plan; by default the listener's");
    arguments.number("--time", given->time, 0, 1e9, "The moment in the scene, in seconds");
    arguments.text("--area", given->area, "X0,Z0,X1,Z1: what to cover; by default the walls");
    arguments.text("--size", given->size, "The plan's pixels: its longer side, or WIDTHxHEIGHT");
    arguments.text("--range", given->range, "LOW,HIGH: the ends of the legend");
    arguments.list("--draw", given->draw, picture::drawFlagsHelp);
    arguments.text("--listener", given->listener,
                   "Who is marked and drawn for; by default the first");
    arguments.flag("--no-arrows", given->noArrows, "Leave out the directions");
    arguments.flag("--exact", given->exact, "Listen at every pixel, also where the sound is even");
    arguments.integer("--threads", given->threads, 1, 64, "Threads that share the work");
    return [given] { runMap(*given); };
}

} // namespace

Command mapCommand() {
    return {"map", "Draw a floor plan, coloured by how loud a source is",
            "  earshot map house.json -o map.png --source radio\n"
            "  earshot map house.json -o open.png --time 9 --band 4000 --draw routes\n"
            "  earshot map level.glb -o level.svg --at 3,1.5,-8 --show route-length",
            bindMap};
}

} // namespace earshot::cli
