// What recording costs a game, and how a replay's time grows with its length.
#include "clock.h"
#include "scene/scene_file.h"
#include "scene/timeline.h"
#include "table.h"
#include "world/game.h"
#include "world/office.h"

#include <earshot/scene.h>

#include <deque>
#include <filesystem>
#include <unistd.h>

namespace bench {
namespace {

using earshot::scene::check;
using OwnedRecorder = std::unique_ptr<EarshotRecorder, void (*)(EarshotRecorder*)>;

void checkScene(EarshotStatus status) {
    if (status != EARSHOT_OK) {
        throw std::runtime_error(earshot_scene_last_error());
    }
}

OwnedRecorder record(EarshotWorld* world, uint32_t megabytes) {
    EarshotRecorderDef def;
    earshot_recorder_def_init(&def, sizeof def);
    def.memory_budget = megabytes;
    EarshotRecorder* recorder = nullptr;
    checkScene(earshot_recorder_create(world, &def, &recorder));
    return {recorder, earshot_recorder_destroy};
}

EarshotRecorderStats statsOf(const OwnedRecorder& recorder) {
    EarshotRecorderStats stats;
    earshot_recorder_stats_init(&stats, sizeof stats);
    checkScene(earshot_recorder_get_stats(recorder.get(), &stats));
    return stats;
}

// What a game does in a frame beside the workload's own moves.
enum class Extra { None, MoveAll, FadeTenth };

class BusyGame {
public:
    BusyGame(const Workload& workload, Extra extra)
        : game(workload, {}), extra_(extra), ids_(workload.scene.sources.size()) {
        game.settle();
        uint32_t count = 0;
        check(earshot_source_list(game.world(), ids_.data(), static_cast<uint32_t>(ids_.size()),
                                  &count));
        for (const earshot::scene::Source& source : workload.scene.sources) {
            poses_.push_back(poseAt(source, 0));
        }
    }

    // The thread's CPU seconds for the frame's calls and its update.
    double timeFrame(int frame) {
        const double start = threadCpu();
        if (extra_ == Extra::MoveAll) {
            for (EarshotPose& pose : poses_) {
                pose.position.x += frame % 2 == 0 ? 0.01 : -0.01;
            }
            check(earshot_sources_set_poses(game.world(), ids_.data(),
                                            static_cast<uint32_t>(ids_.size()), poses_.data(), 0,
                                            0));
        }
        for (size_t i = 0; extra_ == Extra::FadeTenth && i < ids_.size(); i += 10) {
            earshot::SourceDef def;
            check(earshot_source_get(game.world(), ids_[i], &def));
            def.gain = 1 - static_cast<float>(frame % 100) / 200;
            check(earshot_source_set(game.world(), ids_[i], &def));
        }
        game.play(frame % game.frameCount());
        return threadCpu() - start;
    }

    Game game;

private:
    Extra extra_;
    std::vector<EarshotSource> ids_;
    std::vector<EarshotPose> poses_;
};

// Two deterministic worlds do the same work, frame by frame, and one of them is recorded. They
// swap halfway, which cancels any difference in how their memory happens to lie.
Cells recordingCost(const Workload& workload, Extra extra) {
    constexpr int framesToFill = 180, framesTimed = 360;
    std::array games{BusyGame(workload, extra), BusyGame(workload, extra)};
    std::vector<double> plain;
    double added = 0;
    int frame = 0;
    for (const size_t recorded : {0, 1}) {
        // So small that the timed frames also pay for dropping the oldest.
        const OwnedRecorder recorder = record(games[recorded].game.world(), 1);
        std::vector<double> differences;
        for (int i = -framesToFill; i < framesTimed; ++i, ++frame) {
            std::array<double, 2> cpu{};
            const size_t first = frame / 2 % 2;
            cpu[first] = games[first].timeFrame(frame);
            cpu[1 - first] = games[1 - first].timeFrame(frame);
            if (i >= 0) {
                plain.push_back(cpu[1 - recorded]);
                differences.push_back(cpu[recorded] - cpu[1 - recorded]);
            }
        }
        checkScene(statsOf(recorder).status);
        // The mean of the middle four fifths: a frame that the system interrupts is left out.
        std::sort(differences.begin(), differences.end());
        added +=
            mean({differences.begin() + framesTimed / 10, differences.end() - framesTimed / 10}) /
            2;
    }
    return {figure(1e3 * median(plain), " ms"), figure(1e6 * added, " µs"),
            figure(100 * added / median(plain), "%")};
}

// In each frame a sound starts and lasts half a second, and in every fourth a crate comes or goes.
Cells replayTime(int frames) {
    Game game({routedScene({}, {}), {}}, {});
    const OwnedRecorder recorder = record(game.world(), 64);
    earshot::ObjectDef crate;
    check(earshot_mesh_create_box(game.world(), {0, 0, 0}, {1, 1, 1}, &crate.mesh));
    std::deque<EarshotSource> sounds;
    std::deque<EarshotObject> crates;
    Dice dice;
    const auto anyPose = [&] {
        return EarshotPose{{dice.between(-20, 20), 0, dice.between(-20, 20)}, {0, 0, 0, 1}};
    };
    for (int frame = 0; frame < frames; ++frame) {
        earshot::SourceDef def;
        def.occlusion_mode = EARSHOT_OCCLUSION_MULTI_RAY;
        def.pose = anyPose();
        check(earshot_source_create(game.world(), &def, &sounds.emplace_back()));
        if (frame % 4 == 0) {
            crate.pose = anyPose();
            check(earshot_object_create(game.world(), &crate, &crates.emplace_back()));
        }
        for (; sounds.size() > 30; sounds.pop_front()) {
            check(earshot_source_destroy(game.world(), sounds.front()));
        }
        for (; crates.size() > 30; crates.pop_front()) {
            check(earshot_object_destroy(game.world(), crates.front()));
        }
        for (const EarshotSource sound : sounds) {
            const EarshotPose pose = anyPose();
            check(earshot_sources_set_poses(game.world(), &sound, 1, &pose, 0, 0));
        }
        game.idle();
    }
    const auto folder =
        std::filesystem::temp_directory_path() / ("earshot-bench-" + std::to_string(getpid()));
    std::filesystem::create_directory(folder);
    const std::string path = (folder / "play.json").string();
    const double start = threadCpu();
    checkScene(earshot_recorder_save(recorder.get(), path.c_str()));
    const double saved = threadCpu();
    earshot::scene::Player player(earshot::scene::loadScene(path), {1, true, {}, true});
    const double opened = threadCpu();
    for (int frame = 0; frame < frames; ++frame) {
        player.playFrame(frame);
    }
    const double played = threadCpu();
    player.seek(player.time() / 2);
    const double sought = threadCpu();
    std::filesystem::remove_all(folder);
    return {std::to_string(player.sources().size()),
            std::to_string(player.objects().size()),
            figure(static_cast<double>(statsOf(recorder).memory) / (1 << 20), " MB"),
            figure(saved - start, " s"),
            figure(opened - saved, " s"),
            figure(played - opened, " s"),
            figure(1e3 * (sought - played), " ms")};
}

Workload withDistanceOnly(Workload workload) {
    for (earshot::scene::Source& source : workload.scene.sources) {
        source.pathing = false;
        source.occlusion = {};
    }
    workload.walls.clear();
    return withNothingMoving(std::move(workload));
}

void printTables(Filter& filter, const std::vector<std::string>& /*files*/) {
    Table cost(filter, "recording", {"a frame", "recording adds", "share (target 5%)"});
    cost.add("walk", [] { return recordingCost(makeOffice({}), Extra::None); });
    cost.add("walk, and a tenth of the gains change",
             [] { return recordingCost(makeOffice({}), Extra::FadeTenth); });
    cost.add("every source moves", [] { return recordingCost(makeOffice({}), Extra::MoveAll); });
    cost.add("nothing moves",
             [] { return recordingCost(withNothingMoving(makeOffice({})), Extra::None); });
    cost.add("every source moves, with no rays or routes",
             [] { return recordingCost(withDistanceOnly(makeOffice({})), Extra::MoveAll); });
    Table growth(filter, "replay",
                 {"sources", "objects", "memory", "save", "open", "play", "seek back"});
    growth.add("30 s", [] { return replayTime(1800); });
    growth.add("300 s", [] { return replayTime(18'000); });
}

} // namespace
} // namespace bench

int main(int argc, char** argv) {
    return bench::runTables(argc, argv, "usage: bench_record [--only WORD]...", bench::printTables);
}
