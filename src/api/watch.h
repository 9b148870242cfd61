// Tells the recorder in the scene library of each change to a world as it is made. This is private
// to Earshot's two libraries: it is not installed, and may change in any minor release. Only the
// name and the first two parameters of earshot_private_watch must stay, so that a scene library of
// another release still loads and gets its refusal.
#pragma once

#include <earshot/base.h>

inline constexpr uint32_t earshotWatchRelease = EARSHOT_VERSION_MAJOR << 16 | EARSHOT_VERSION_MINOR;

enum {
    EARSHOT_SUBJECT_SETTINGS = 0,
    EARSHOT_SUBJECT_VOLUME = 1,
    EARSHOT_SUBJECT_MATERIAL = 2,
    EARSHOT_SUBJECT_OBJECT = 3,
    EARSHOT_SUBJECT_ENVIRONMENT = 4,
    EARSHOT_SUBJECT_LISTENER = 5,
    EARSHOT_SUBJECT_SOURCE = 6,
    EARSHOT_SUBJECT_WORLD = 7
};

// LOSING_MESH and the world's DESTROYED are reported just before they happen, and the others just
// after.
enum {
    EARSHOT_CHANGE_CREATED = 0, // for the world, `value` is the number of updates so far
    EARSHOT_CHANGE_SET = 1,
    EARSHOT_CHANGE_DESTROYED = 2,
    EARSHOT_CHANGE_MOVED = 3,
    EARSHOT_CHANGE_TELEPORTED = 4,
    EARSHOT_CHANGE_PLAYING = 5,        // `value` is 0 or 1
    EARSHOT_CHANGE_OPENNESS = 6,       // in `value`
    EARSHOT_CHANGE_UPDATED = 7,        // `value` is the seconds
    EARSHOT_CHANGE_PROGRESS_ASKED = 8, // earshot_world_get_progress, which starts mapping air
    EARSHOT_CHANGE_LOSING_MESH = 9     // the object is about to go, or to take another mesh
};

struct EarshotChange {
    uint16_t subject; // EARSHOT_SUBJECT_*
    uint16_t kind;    // EARSHOT_CHANGE_*
    uint64_t id;      // 0 for the world, its settings and its volume
    double value;
    // Of an object, listener or source that is created, set, moved or teleported. The position is
    // the world's own: in a scene's metres and axes, from the first origin. The rotation is as
    // the host gave it.
    EarshotPose pose;
};

// Called within the call that makes the change. It may call the `_get` and `_list` functions of
// the subjects above, and no others. They then give positions from the first origin, so a watcher
// never sees it shift.
using EarshotWatchFn = void (*)(void* user, const EarshotChange* change);

// Reports the world and all that it holds as created, oldest first, and then each change. A batch
// that repeats a value reports nothing. A world has room for one watcher. A null `watch` removes
// the one that was given the same `user`, and no other. `release` is the caller's
// earshotWatchRelease, and any but the library's own is refused.
extern "C" EARSHOT_API EarshotStatus earshot_private_watch(EarshotWorld* world, uint32_t release,
                                                           EarshotWatchFn watch, void* user);
