#pragma once

#include <cstddef>

namespace earshot::detail {

// Starts to bring memory into the cache.
inline void prefetch([[maybe_unused]] const void* start, [[maybe_unused]] std::size_t bytes) {
#ifdef __GNUC__
    constexpr std::size_t cacheLine = 64;
    for (std::size_t offset = 0; offset < bytes; offset += cacheLine) {
        __builtin_prefetch(static_cast<const char*>(start) + offset);
    }
    if (bytes > 1) {
        __builtin_prefetch(static_cast<const char*>(start) + bytes - 1);
    }
    // GCC takes a function that only prefetches for one with no effect, and drops the calls to it.
    asm volatile("");
#endif
}

} // namespace earshot::detail
