#include <earshot/scene.h>

#include "scene/library/dump.h"
#include "scene/scene_file.h"
#include "scene/stage.h"

#include <cstdio>

namespace {

using namespace earshot::scene;

// Fixed, so that reporting a lack of memory needs none.
thread_local std::array<char, 2048> lastSceneError;

template <typename Work>
EarshotStatus guarded(const EarshotWorld* world, const char* path, Work work) {
    const auto fail = [](EarshotStatus status, const char* message) {
        std::snprintf(lastSceneError.data(), lastSceneError.size(), "%s", message);
        return status;
    };
    if (world == nullptr || path == nullptr || *path == 0) {
        return fail(EARSHOT_INVALID_ARGUMENT,
                    world == nullptr ? "world is null" : "path is null or empty");
    }
    try {
        work();
        return EARSHOT_OK;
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
    return guarded(world, path, [&] {
        const Scene scene = loadScene(path);
        Stage stage(world, logOf(world));
        try {
            stage.apply(scene, 0);
        } catch (...) {
            stage.clear();
            throw;
        }
        stage.releaseMeshes();
    });
}

EarshotStatus earshot_scene_dump(const EarshotWorld* world, const char* path) {
    return guarded(world, path, [&] { dumpWorld(world, path); });
}

const char* earshot_scene_last_error(void) { return lastSceneError.data(); }
