// The instruction sets that Highway compiles for. Include this before any of its headers.
#pragma once

// Vectors are kept in arrays, which the scalable sets cannot do. GCC for Windows does not align
// the stack for AVX (its bug 54412).
#ifndef HWY_DISABLED_TARGETS
#define EARSHOT_SCALABLE (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
#if defined(__MINGW32__) && !defined(__clang__)
#define HWY_DISABLED_TARGETS (EARSHOT_SCALABLE | (HWY_SSE4 - 1))
#else
#define HWY_DISABLED_TARGETS (EARSHOT_SCALABLE | (HWY_AVX2 - 1) | HWY_SSSE3)
#endif
#endif
