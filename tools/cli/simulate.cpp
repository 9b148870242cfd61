#include "cli/commands.h"
#include "cli/result_printer.h"
#include "cli/stats_report.h"
#include "cli/terminal.h"
#include "scene/files.h"
#include "scene/output_file.h"
#include "scene/scene_file.h"
#include "scene/timeline.h"

#include <climits>
#include <cstdio>

namespace earshot::cli {
namespace {

struct SimulateOptions {
    std::string scene, format, output;
    int every = 1;
    int threads = 1;
    bool stats = false;
};

std::string chosenFormat(const SimulateOptions& options) {
    if (!options.format.empty()) {
        return options.format;
    }
    if (options.output.empty()) {
        return outputIsTerminal() ? "table" : "jsonl";
    }
    const std::string extension = scene::extensionOf(options.output);
    return extension == ".csv" ? "csv" : extension == ".txt" ? "table" : "jsonl";
}

void simulate(const SimulateOptions& options, StatsReport& stats) {
    ProgressBar progress("Loading the level");
    scene::Scene loaded = scene::loadScene(options.scene);
    std::optional<scene::OutputFile> file;
    if (!options.output.empty()) {
        scene::refuseToOverwrite(loaded, options.output);
        file.emplace(options.output);
    }
    scene::Player player(std::move(loaded),
                         {static_cast<uint32_t>(options.threads), true, warn, true});
    const auto printer = ResultPrinter::create(chosenFormat(options), player);
    const size_t flushAt = !file && outputIsTerminal() ? 1 : 1 << 16;
    const int64_t last = scene::lastFrameOf(player.scene());
    std::string text = printer->header();
    progress.stage("Mapping the air");
    for (int64_t frame = 0; frame <= last; ++frame) {
        player.playFrame(frame);
        if (options.stats) {
            stats.record(player.world());
        }
        if (frame % options.every == 0) {
            printer->appendFrame(text);
        }
        if (text.size() >= flushAt || frame == last) {
            file ? file->write(text) : print(text);
            text.clear();
        }
        if (frame == 0) {
            progress.stage("Simulating");
        }
        progress.set(static_cast<double>(frame + 1) / static_cast<double>(last + 1));
    }
    if (file) {
        file->commit();
    }
}

std::function<void()> bindSimulate(Arguments& arguments) {
    const auto options = std::make_shared<SimulateOptions>();
    arguments.required("SCENE", options->scene, "A scene file");
    arguments.choice("--format", options->format, {"table", "jsonl", "csv"},
                     "By default a table on a terminal, csv for a .csv file, or else jsonl");
    arguments.text("-o,--output", options->output, "Write this file, not standard output");
    arguments.integer("--every", options->every, 1, INT_MAX,
                      "Print only every Nth frame; all are simulated");
    arguments.integer("--threads", options->threads, 1, 64,
                      "Threads that share an update; the results are the same");
    arguments.flag("--stats", options->stats, "Print counters and stage times on standard error");
    return [options] {
        StatsReport stats;
        simulate(*options, stats);
        if (options->stats) {
            std::fputs(stats.text().c_str(), stderr);
        }
    };
}

} // namespace

Command simulateCommand() {
    return {"simulate", "Play a scene and print what each listener hears",
            "  earshot simulate house.json --every 30\n"
            "  earshot simulate house.json -o walk.csv\n"
            "  earshot simulate house.json --format jsonl | jq .occlusion\n"
            "  earshot simulate house.json --threads 2 --stats > /dev/null",
            bindSimulate};
}

} // namespace earshot::cli
