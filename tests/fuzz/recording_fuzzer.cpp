// Recording files. One that is read is replayed while a recorder listens, and what that recorder
// saves must open, and play to the same results.
#include "fuzz/checks.h"
#include "fuzz/mutations.h"
#include "scene/recording_file.h"
#include "scene/scene_file.h"
#include "scene/timeline.h"

#include <cmath>
#include <cstdio>
#include <earshot/scene.h>
#include <filesystem>
#include <sstream>

namespace earshot::fuzz {
namespace {

using namespace scene;

constexpr int64_t mostFrames = 12;

// A scene with an entry for each thing that the recording adds.
Scene sceneFor(const std::string& text) {
    Scene scene;
    scene.path = scratchPath("scene.json");
    scene.recordingPath = writeScratch("scene.recording", text);
    scene.volume = {Box{{-4, -2, -4}, {4, 2, 4}}, 1.0F, 1};
    uint32_t track = 0;
    const auto add = [&](auto& entries, const std::string& name) -> auto& {
        auto& entry = entries.emplace_back();
        entry.name = entries.size() == 1 ? name : name + std::to_string(track);
        entry.recorded.track = track;
        return entry;
    };
    std::istringstream lines(text);
    for (std::string line; std::getline(lines, line);) {
        if (!line.starts_with("add ")) {
            continue;
        }
        if (line.ends_with("material")) {
            add(scene.materials, "cloth").obstruction = 0.5F;
        } else if (line.ends_with("object")) {
            Object& object = add(scene.objects, "curtain");
            object.box = {{1, -1, -1}, {1.25, 1, 1}};
            object.door = track % 2 == 1;
        } else if (line.ends_with("environment")) {
            add(scene.environments, "hall").shape.box = {{-3, -3, -3}, {3, 3, 3}};
        } else if (line.ends_with("listener")) {
            add(scene.listeners, "player");
        } else if (line.ends_with("source")) {
            Source& source = add(scene.sources, "bell");
            source.position = {3, 0, 0};
            source.occlusion.mode = EARSHOT_OCCLUSION_SINGLE_RAY;
        }
        ++track;
    }
    return scene;
}

// An input must not choose which files are opened.
bool namesOtherFiles(const Recording& recording) {
    for (const Track& track : recording.tracks) {
        for (const Revision& revision : track.revisions) {
            const auto* object = std::get_if<Object>(&revision.values);
            if (object && !object->mesh.empty() && object->mesh != scratchPath(levelMesh())) {
                return true;
            }
        }
    }
    return false;
}

// As the viewer plays a recording: with absent things kept, and jumping back and forth.
void scrub(const Scene& scene) {
    Player player(scene);
    for (const double share : {1.0, 0.0, 0.5, 1.0}) {
        player.applyKeyframes(share * durationOf(scene), true);
    }
}

// The sum of all dry gains in each frame.
std::vector<double> playFrames(Player& player, int64_t frames) {
    std::vector<double> sums(frames);
    for (int64_t frame = 0; frame < frames; ++frame) {
        player.playFrame(frame);
        checkResults(player);
        for (size_t listener = 0; listener < player.listeners().size(); ++listener) {
            for (const size_t source : player.presentSources()) {
                sums[frame] += player.resultOf(listener, source).dry[0];
            }
        }
    }
    return sums;
}

void recordAgain(const Scene& scene) {
    const PlayerOptions options{1, true, {}, true};
    const int64_t frames = std::min(lastFrameOf(scene) + 1, mostFrames);
    std::filesystem::remove_all(scratchPath("again"));
    std::filesystem::create_directory(scratchPath("again"));
    const std::string path = scratchPath("again/scene.json");
    std::vector<double> heard;
    const bool played = accepts([&] {
        Player player(scene, options);
        EarshotRecorder* recorder = nullptr;
        require(earshot_recorder_create(player.world(), nullptr, &recorder) == EARSHOT_OK,
                "a world can be recorded");
        const std::unique_ptr<EarshotRecorder, void (*)(EarshotRecorder*)> owner(
            recorder, earshot_recorder_destroy);
        heard = playFrames(player, frames);
        const EarshotStatus status = earshot_recorder_save(recorder, path.c_str());
        require(status == EARSHOT_OK, earshot_scene_last_error());
    });
    if (!played) {
        return;
    }
    Player player(loadScene(path), options);
    require(lastFrameOf(player.scene()) + 1 == frames, "a recording has each update");
    const std::vector<double> replayed = playFrames(player, frames);
    for (int64_t frame = 0; frame < frames; ++frame) {
        require(std::abs(replayed[frame] - heard[frame]) <= 1e-4 * (1 + heard[frame]),
                "a replay gives the game's results");
    }
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    Scene scene = sceneFor({data, data + size});
    if (!accepts([&] { attachRecording(scene); }) || namesOtherFiles(*scene.recording)) {
        return 0;
    }
    accepts([&] { scrub(scene); });
    if (!mapsMuchAir(scene)) {
        recordAgain(scene);
    }
    return 0;
}

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t most, unsigned seed) {
    return mutateAsText(data, size, most, seed);
}

} // namespace earshot::fuzz
