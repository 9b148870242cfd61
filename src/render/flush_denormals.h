// Sets the processor to treat denormal floats as zero, because they can be a hundred times slower.
#pragma once

#include <cstdint>

#if defined(__SSE__) || defined(_M_X64)
#include <xmmintrin.h>
#endif

namespace earshot::detail {

// The mode applies to this thread, and the destructor restores the host's.
class FlushDenormals {
public:
    FlushDenormals() { setMode(hostMode_ | flushBits); }
    ~FlushDenormals() { setMode(hostMode_); }
    FlushDenormals(const FlushDenormals&) = delete;
    FlushDenormals& operator=(const FlushDenormals&) = delete;

private:
#if defined(__SSE__) || defined(_M_X64)
    static constexpr std::uint64_t flushBits = 0x8040; // FTZ and DAZ
    static std::uint64_t mode() { return _mm_getcsr(); }
    static void setMode(std::uint64_t bits) { _mm_setcsr(static_cast<unsigned>(bits)); }
#elif defined(__aarch64__) && defined(__GNUC__)
    static constexpr std::uint64_t flushBits = 1U << 24U; // FZ
    static std::uint64_t mode() {
        std::uint64_t bits = 0;
        __asm__ volatile("mrs %0, fpcr" : "=r"(bits));
        return bits;
    }
    static void setMode(std::uint64_t bits) { __asm__ volatile("msr fpcr, %0" : : "r"(bits)); }
#else
    static constexpr std::uint64_t flushBits = 0;
    static std::uint64_t mode() { return 0; }
    static void setMode(std::uint64_t) {}
#endif

    std::uint64_t hostMode_ = mode();
};

} // namespace earshot::detail
