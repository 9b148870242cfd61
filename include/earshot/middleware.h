/* A result in the terms of Wwise, FMOD and OpenAL EFX. None of this needs a world: any thread. */
#ifndef EARSHOT_MIDDLEWARE_H
#define EARSHOT_MIDDLEWARE_H

#include <earshot/results.h>

#ifdef __cplusplus
extern "C" {
#endif

/* What the middleware does with a value from 0 to 1. */
enum {
    /* Whatever the designer likes: it gets the result's own occlusion and obstruction. These
     * say how blocked a source is, and can be small where it has lost 20 dB or more. */
    EARSHOT_CURVES_ANY = 0,
    /* These two derive the values from the final gains at 1 kHz, so that thickness, doors and
     * diffraction are heard. */
    EARSHOT_CURVES_DECIBELS = 1, /* it takes off that share of the curve's range */
    EARSHOT_CURVES_LINEAR = 2    /* it scales the amplitude by 1 minus the value */
};

typedef struct EarshotMiddlewareDef {
    uint32_t size;
    /* 1 (default): the middleware applies the source's gain, wet_gain, distance, cone and air
     * absorption, and gets only what the level does to the sound. 0: it applies none, and gets
     * everything. */
    int32_t leave_distance;
    int32_t curves; /* EARSHOT_CURVES_*; default any. EFX takes gains, and has no use for it. */
    /* The dB that each curve takes off at 1: 0.1 to 200; default 60. For FMOD, the reverb's curve
     * is occlusion's and the direct sound's is obstruction's. */
    float occlusion_range;
    float obstruction_range;
    uint32_t reserved;
    /* With leave_distance. 1: the middleware applies only distance and air, and gets the source's
     * gain, wet_gain and cone too. Use it for a routed source with a cone, since only Earshot knows
     * which way the sound leaves it. Default 0. */
    int32_t distance_only;
    float wet_rolloff; /* the world's setting, which distance_only takes out; 0 to 4, default 0.5 */
} EarshotMiddlewareDef;

/* Positions below lie in the direction that the sound comes from, at the source's straight
 * distance: the longer way round is already in the gains. They are in the host's world axes.
 * Volumes hold what `def` does not leave to the middleware, and so are 1 by default. */

typedef struct EarshotWwiseArrival {
    EarshotVec3 position;
    float obstruction, occlusion; /* 0 to 1 */
} EarshotWwiseArrival;

typedef struct EarshotWwise {
    uint32_t size;
    uint32_t arrival_count;                             /* at least 1 */
    EarshotVec3 position;                               /* for an emitter with one position */
    float obstruction, occlusion;                       /* 0 to 1, for that position */
    float dry_volume, wet_volume;                       /* gains for the output bus and the sends */
    EarshotWwiseArrival arrivals[EARSHOT_MAX_ARRIVALS]; /* for an emitter with several */
} EarshotWwise;

typedef struct EarshotFmod {
    uint32_t size;
    uint32_t reserved;
    EarshotVec3 position;
    float direct_occlusion, reverb_occlusion; /* 0 to 1; each covers its whole path */
    float dry_volume, wet_volume;             /* gains for the two paths */
} EarshotFmod;

/* Two low-pass filters. All gains are 0 to 1, where 1 is clear: `gain` is the level at 500 Hz, and
 * `gain_hf` the level at 5 kHz relative to it. */
typedef struct EarshotEfx {
    uint32_t size;
    uint32_t reserved;
    EarshotVec3 position;
    float direct_gain, direct_gain_hf;
    float send_gain, send_gain_hf;
} EarshotEfx;

EARSHOT_API EarshotStatus earshot_middleware_def_init(EarshotMiddlewareDef* def, size_t size);
EARSHOT_API EarshotStatus earshot_wwise_init(EarshotWwise* values, size_t size);
EARSHOT_API EarshotStatus earshot_fmod_init(EarshotFmod* values, size_t size);
EARSHOT_API EarshotStatus earshot_efx_init(EarshotEfx* values, size_t size);

/* `listener` is where the middleware has the listener. A null `def` takes the defaults. */
EARSHOT_API EarshotStatus earshot_result_to_wwise(const EarshotResult* result, EarshotVec3 listener,
                                                  const EarshotMiddlewareDef* def,
                                                  EarshotWwise* values);
EARSHOT_API EarshotStatus earshot_result_to_fmod(const EarshotResult* result, EarshotVec3 listener,
                                                 const EarshotMiddlewareDef* def,
                                                 EarshotFmod* values);
EARSHOT_API EarshotStatus earshot_result_to_efx(const EarshotResult* result, EarshotVec3 listener,
                                                const EarshotMiddlewareDef* def,
                                                EarshotEfx* values);

#ifdef __cplusplus
}
#endif
#endif
