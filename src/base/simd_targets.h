// The instruction sets that Highway compiles for. Include this before any of its headers.
// Only its headers are used, so that the library has nothing of it to link on any platform.
#pragma once

#include "base/instruction_sets.h"

// Its assertions would call into its library.
#ifndef HWY_IS_DEBUG_BUILD
#define HWY_IS_DEBUG_BUILD 0
#endif

// Only x86 has a choice to make at run time.
#if !EARSHOT_X86 && !defined(HWY_COMPILE_ONLY_STATIC)
#define HWY_COMPILE_ONLY_STATIC
#endif

// Vectors are kept in arrays, which the scalable sets cannot do.
#ifndef HWY_DISABLED_TARGETS
#define HWY_DISABLED_TARGETS                                                                       \
    (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV | (HWY_AVX2 - 1) | HWY_SSSE3)
#endif

// A pointer to the fastest version of a function that this processor can run.
#define EARSHOT_FASTEST(function)                                                                  \
    fastestOf(&HWY_STATIC_DISPATCH(function), HWY_CHOOSE_SSE4(function), HWY_CHOOSE_AVX2(function))
