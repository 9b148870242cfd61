#include <earshot/scene.h>

#include "scene/library/dump.h"
#include "scene/library/recorder.h"
#include "scene/scene_file.h"
#include "scene/stage.h"
#include "scene/timeline.h"

#include <algorithm>
#include <cstdio>
#include <cstring>

struct EarshotRecorder : earshot::scene::Recorder {
    using Recorder::Recorder;
};

namespace {

using namespace earshot::scene;

// Fixed, so that reporting a lack of memory needs none.
thread_local std::array<char, 2048> lastSceneError;

void requireThat(bool holds, const char* complaint) {
    if (!holds) {
        throw Error(complaint);
    }
}

const char* pathFrom(const char* path) {
    requireThat(path != nullptr && *path != 0, "path is null or empty");
    return path;
}

template <typename Struct> void requireSize(const Struct* given, size_t size) {
    requireThat(given != nullptr, "the struct is null");
    // No struct of this header has grown yet. The upper limit catches one that was never filled.
    requireThat(size >= sizeof(Struct) && size <= 4096,
                "the struct's size is wrong: fill it with its _init function");
}

// Fills a caller's struct, which may be from a newer header.
template <typename Struct> void store(Struct* out, size_t size, Struct value) {
    requireSize(out, size);
    value.size = static_cast<uint32_t>(size);
    std::memset(out, 0, size);
    *out = value;
}

constexpr EarshotRecorderDef recorderDefaults{sizeof(EarshotRecorderDef), 32};

size_t budgetOf(const EarshotRecorderDef& def) {
    requireSize(&def, def.size);
    const auto* bytes = reinterpret_cast<const char*>(&def);
    requireThat(std::all_of(bytes + sizeof def, bytes + def.size, [](char c) { return c == 0; }),
                "def uses a field that is newer than this library");
    requireThat(def.memory_budget >= 1 && def.memory_budget <= 256,
                "memory_budget must be from 1 to 256");
    return size_t{def.memory_budget} << 20;
}

template <typename Work> EarshotStatus guarded(Work work) {
    const auto fail = [](EarshotStatus status, const char* message) {
        std::snprintf(lastSceneError.data(), lastSceneError.size(), "%s", message);
        return status;
    };
    try {
        work();
        return EARSHOT_OK;
    } catch (const StatusError& error) {
        return fail(error.status, error.what());
    } catch (const Error& error) {
        return fail(EARSHOT_INVALID_ARGUMENT, error.what());
    } catch (const std::bad_alloc&) {
        return fail(EARSHOT_OUT_OF_MEMORY, "there is not enough memory");
    } catch (const std::exception& error) {
        return fail(EARSHOT_INTERNAL_ERROR, error.what());
    }
}

Warn logOf(const EarshotWorld* world) {
    EarshotWorldDef def;
    earshot_world_def_init(&def, sizeof def);
    check(earshot_world_get_def(world, &def));
    if (def.log == nullptr) {
        return {};
    }
    return [def](const std::string& message) {
        def.log(def.user, EARSHOT_LOG_WARNING, message.c_str());
    };
}

} // namespace

EarshotStatus earshot_scene_load(EarshotWorld* world, const char* path) {
    return guarded([&] {
        requireThat(world != nullptr, "world is null");
        const Scene scene = loadScene(pathFrom(path));
        Stage stage(world, logOf(world));
        try {
            stage.apply(scene, momentOf(scene, 0));
        } catch (...) {
            stage.clear();
            throw;
        }
        stage.releaseMeshes();
    });
}

EarshotStatus earshot_scene_dump(const EarshotWorld* world, const char* path) {
    return guarded([&] {
        requireThat(world != nullptr, "world is null");
        dumpWorld(world, pathFrom(path));
    });
}

EarshotStatus earshot_recorder_def_init(EarshotRecorderDef* def, size_t size) {
    return guarded([&] { store(def, size, recorderDefaults); });
}

EarshotStatus earshot_recorder_stats_init(EarshotRecorderStats* stats, size_t size) {
    return guarded([&] { store(stats, size, {}); });
}

EarshotStatus earshot_recorder_create(EarshotWorld* world, const EarshotRecorderDef* def,
                                      EarshotRecorder** recorder) {
    return guarded([&] {
        requireThat(world != nullptr, "world is null");
        requireThat(recorder != nullptr, "recorder is null");
        *recorder = new EarshotRecorder(world, budgetOf(def != nullptr ? *def : recorderDefaults),
                                        logOf(world));
    });
}

void earshot_recorder_destroy(EarshotRecorder* recorder) { delete recorder; }

EarshotStatus earshot_recorder_save(const EarshotRecorder* recorder, const char* path) {
    return guarded([&] {
        requireThat(recorder != nullptr, "recorder is null");
        recorder->save(pathFrom(path));
    });
}

EarshotStatus earshot_recorder_get_stats(const EarshotRecorder* recorder,
                                         EarshotRecorderStats* stats) {
    return guarded([&] {
        requireThat(recorder != nullptr, "recorder is null");
        requireThat(stats != nullptr, "stats is null");
        store(stats, stats->size, recorder->stats());
    });
}

const char* earshot_scene_last_error(void) { return lastSceneError.data(); }
