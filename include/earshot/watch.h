/* Private to Earshot's own libraries: it may change in any release, and earshot.h leaves it out.
 * It tells the recorder in earshot/scene.h of each change to a world as it is made. */
#ifndef EARSHOT_WATCH_H
#define EARSHOT_WATCH_H

#include <earshot/base.h>

#ifdef __cplusplus
extern "C" {
#endif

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

/* LOSING_MESH and the world's DESTROYED are reported just before they happen, and the others just
 * after. Skip the kinds and subjects that you do not know. */
enum {
    EARSHOT_CHANGE_CREATED = 0, /* for the world, `value` is the number of updates so far */
    EARSHOT_CHANGE_SET = 1,
    EARSHOT_CHANGE_DESTROYED = 2,
    EARSHOT_CHANGE_MOVED = 3,
    EARSHOT_CHANGE_TELEPORTED = 4,
    EARSHOT_CHANGE_PLAYING = 5,        /* `value` is 0 or 1 */
    EARSHOT_CHANGE_OPENNESS = 6,       /* in `value` */
    EARSHOT_CHANGE_UPDATED = 7,        /* `value` is the seconds */
    EARSHOT_CHANGE_PROGRESS_ASKED = 8, /* earshot_world_get_progress, which starts mapping air */
    EARSHOT_CHANGE_LOSING_MESH = 9     /* the object is about to go, or to take another mesh */
};

typedef struct EarshotChange {
    uint32_t size;
    uint16_t subject; /* EARSHOT_SUBJECT_* */
    uint16_t kind;    /* EARSHOT_CHANGE_* */
    uint64_t id;      /* 0 for the world, its settings and its volume */
    double value;
    /* Of an object, listener or source that is created, set, moved or teleported. The position is
     * the world's own: in a scene's metres and axes, from the first origin. The rotation is as
     * the host gave it. */
    EarshotPose pose;
} EarshotChange;

/* Called within the call that makes the change. It may call the `_get` and `_list` functions of
 * the subjects above, and no others. They then give positions from the first origin, so a watcher
 * never sees it shift. */
typedef void (*EarshotWatchFn)(void* user, const EarshotChange* change);

/* Reports the world and all that it holds as created, oldest first, and then each change. A batch
 * that repeats a value reports nothing. A world has room for one watcher. A null `watch` removes
 * the one that was given the same `user`, and no other. */
EARSHOT_API EarshotStatus earshot_world_watch(EarshotWorld* world, EarshotWatchFn watch,
                                              void* user);

#ifdef __cplusplus
}
#endif
#endif
