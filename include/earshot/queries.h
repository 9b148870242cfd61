/* Questions that need no source or listener. They see the level as of the last update. */
#ifndef EARSHOT_QUERIES_H
#define EARSHOT_QUERIES_H

#include <earshot/results.h>
#include <earshot/sources.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The shortest route from one point to another, by A*. Waits for the air if it is not mapped. */
EARSHOT_API EarshotStatus earshot_path_find(EarshotWorld* world, EarshotVec3 from, EarshotVec3 to,
                                            EarshotPath* path);

/* The same in the background, while updates go on. Polling gives EARSHOT_PATH_PENDING until the
 * answer is in, and then the answer, until the query is cancelled. Cancel every query, finished or
 * not, to free it. */
EARSHOT_API EarshotStatus earshot_path_request(EarshotWorld* world, EarshotVec3 from,
                                               EarshotVec3 to, EarshotPathQuery* query);
EARSHOT_API EarshotStatus earshot_path_poll(EarshotWorld* world, EarshotPathQuery query,
                                            EarshotPath* path);
EARSHOT_API EarshotStatus earshot_path_cancel(EarshotWorld* world, EarshotPathQuery query);

/* Who hears a sound: one search from `sound` serves every ear, and each gets the result that an
 * unrotated listener there would settle on. Unless the world is deterministic, an ear in deep
 * shadow gets its loudest route alone, estimated. `sound` is read as for earshot_source_create, and
 * `results` are written as for earshot_results_get. The search runs on the caller's thread. While
 * EarshotProgress.air is under 1 it does not wait for the air (EARSHOT_PATH_NOT_READY); at 1, it
 * maps whatever more it needs. A sound with reflections has its reverb at each ear, and no echoes.
 * That takes milliseconds, and away from every listener it is an estimate unless the world is
 * deterministic. */
EARSHOT_API EarshotStatus earshot_hear(EarshotWorld* world, const EarshotSourceDef* sound,
                                       const EarshotVec3* ears, uint32_t count, size_t ear_stride,
                                       EarshotResult* results, size_t result_stride);

/* The same in the background, while updates go on. The sound and the ears are copied. Polling sets
 * `done` to 0 and writes no result until the answer is in; `count` is the number of ears. Cancel
 * every query, finished or not, to free it. */
EARSHOT_API EarshotStatus earshot_hear_request(EarshotWorld* world, const EarshotSourceDef* sound,
                                               const EarshotVec3* ears, uint32_t count,
                                               size_t ear_stride, EarshotHearQuery* query);
EARSHOT_API EarshotStatus earshot_hear_poll(EarshotWorld* world, EarshotHearQuery query,
                                            EarshotResult* results, uint32_t count, size_t stride,
                                            int32_t* done);
EARSHOT_API EarshotStatus earshot_hear_cancel(EarshotWorld* world, EarshotHearQuery query);

#ifdef __cplusplus
}
#endif
#endif
