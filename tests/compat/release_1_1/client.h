/* Frozen: a game that uses every function and field that release 1.1 added to the C API and to the
 * C++ wrapper. Its expected values come from geometry and from textbook acoustics. */
#ifndef CLIENT_1_1_H
#define CLIENT_1_1_H

#include <earshot/earshot.h>

#include "../check.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A deterministic world with no smoothing and no air absorption. The listener is at the origin,
 * and the source 4 m along X. */
typedef struct Game {
    EarshotWorld* world;
    EarshotListener listener;
    EarshotSource source;
    EarshotSourceDef sound; /* edit it, and next_result sets it */
} Game;

Game start_game(void);
/* Runs a frame of a quarter of a second. */
EarshotResult next_result(const Game* game);

void use_middleware(void);
void use_renderer(void);
void use_wrapper(void);
void use_scene_library(const char* recording);

#ifdef __cplusplus
}
#endif
#endif
