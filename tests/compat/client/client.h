/* A game built against release 1.0. It is frozen: every later 1.x must run it as it is. Its
 * expected values come from the manual's formulas, with the tolerances that the manual allows. */
#ifndef CLIENT_H
#define CLIENT_H

#include <earshot/earshot.h>
#include <math.h>

void check(int holds, const char* what, double value, const char* file, int line);
void check_near(double value, double wanted, double within, const char* what, const char* file,
                int line);
void check_status(EarshotStatus status, const char* call, const char* file, int line);

#define CHECK(holds) check((holds), #holds, 0, __FILE__, __LINE__)
#define NEAR(value, wanted, within) check_near(value, wanted, within, #value, __FILE__, __LINE__)
#define OK(call) check_status(call, #call, __FILE__, __LINE__)
#define DECIBELS(gain) (20 * log10((double)(gain)))

/* A deterministic world with no smoothing and no air absorption. The listener is at the origin,
 * and the source 4 m along X with one ray. */
typedef struct Game {
    EarshotWorld* world;
    EarshotListener listener;
    EarshotSource source;
} Game;

Game start_game(void);
EarshotPose pose_at(double x, double y, double z);
/* Runs a frame. */
EarshotResult next_result(Game game);

void use_distance(void);
void use_routes(void);
void use_materials_and_doors(void);
void use_sources_and_listeners(void);
void use_environments(void);
void use_physics(void);
void use_middleware(void);
void use_renderer(void);
void use_scene(const char* scene, const char* dump);

#endif
