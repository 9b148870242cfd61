// Chooses the instruction sets that the Highway SIMD library compiles for. Include this before any
// Highway header. Earshot uses only Highway's headers, so no platform has to link Highway.
#pragma once

#include "base/instruction_sets.h"

// Highway's assertions would call into its compiled library, so turn them off.
#ifndef HWY_IS_DEBUG_BUILD
#define HWY_IS_DEBUG_BUILD 0
#endif

// Only x86 has a choice to make at run time.
#if !EARSHOT_X86 && !defined(HWY_COMPILE_ONLY_STATIC)
#define HWY_COMPILE_ONLY_STATIC
#endif

// The kernels keep vectors in arrays, which the scalable instruction sets do not allow.
#ifndef HWY_DISABLED_TARGETS
#define HWY_DISABLED_TARGETS                                                                       \
    (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV | (HWY_AVX2 - 1) | HWY_SSSE3)
#endif

// A pointer to the fastest version of a function that this processor can run.
#define EARSHOT_FASTEST(function)                                                                  \
    fastestOf(&HWY_STATIC_DISPATCH(function), HWY_CHOOSE_SSE4(function), HWY_CHOOSE_AVX2(function))
