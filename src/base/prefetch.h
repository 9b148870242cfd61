// A portable hint to load memory into the cache before it is needed.
#pragma once

#include <cstddef>

namespace earshot::detail {

// Prefetches every cache line of a range. Does nothing unless the compiler is GCC or Clang.
inline void prefetch([[maybe_unused]] const void* start, [[maybe_unused]] std::size_t bytes) {
#ifdef __GNUC__
    constexpr std::size_t cacheLine = 64;
    for (std::size_t offset = 0; offset < bytes; offset += cacheLine) {
        __builtin_prefetch(static_cast<const char*>(start) + offset);
    }
    if (bytes > 1) {
        __builtin_prefetch(static_cast<const char*>(start) + bytes - 1);
    }
    // Without this, GCC decides that the function has no effect, and drops the calls to it.
    asm volatile("");
#endif
}

} // namespace earshot::detail
