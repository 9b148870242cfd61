// For the tests' allocation hooks, since Windows has no std::aligned_alloc.
#pragma once

#include <cstdlib>

#ifdef _WIN32
#include <malloc.h>

inline void* allocateAligned(std::size_t bytes, std::size_t alignment) {
    return _aligned_malloc(bytes, alignment);
}
inline void freeAligned(void* memory) { _aligned_free(memory); }
#else
inline void* allocateAligned(std::size_t bytes, std::size_t alignment) {
    return std::aligned_alloc(alignment, (bytes / alignment + 1) * alignment);
}
inline void freeAligned(void* memory) { std::free(memory); }
#endif
