// Arithmetic on values that have one float for each of the eight octave bands, from 63 Hz to 8 kHz.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstddef>

namespace earshot::detail {

inline constexpr std::size_t bandCount = 8;
inline constexpr std::size_t kilohertzBand = 4;

// A value for each octave. The loops have a fixed length, so compilers turn them into SIMD.
struct Bands {
    std::array<float, bandCount> values{};

    constexpr Bands() = default;
    // NOLINTNEXTLINE(*-explicit-*): scalars broadcast
    constexpr Bands(float all) : values{all, all, all, all, all, all, all, all} {}
    constexpr explicit Bands(const std::array<float, bandCount>& each) : values(each) {}

    bool operator==(const Bands&) const = default;
    constexpr float& operator[](std::size_t band) { return values[band]; }
    constexpr float operator[](std::size_t band) const { return values[band]; }
};

inline constexpr Bands bandHertz{{63, 125, 250, 500, 1000, 2000, 4000, 8000}};

template <class Operation> inline Bands eachBand(const Bands& a, const Bands& b, Operation apply) {
    Bands out;
    for (std::size_t band = 0; band < bandCount; ++band) {
        out[band] = apply(a[band], b[band]);
    }
    return out;
}

// Like eachBand(), for an operation that also works on a whole SIMD vector. The web build is
// optimised for size, so its compiler would not vectorise the loop.
template <class Operation> inline Bands allBands(const Bands& a, const Bands& b, Operation apply) {
#ifdef __wasm_simd128__
    using Lanes = float __attribute__((vector_size(sizeof(Bands))));
    return std::bit_cast<Bands>(apply(std::bit_cast<Lanes>(a), std::bit_cast<Lanes>(b)));
#else
    return eachBand(a, b, apply);
#endif
}

inline Bands operator+(const Bands& a, const Bands& b) {
    return allBands(a, b, [](auto x, auto y) { return x + y; });
}
inline Bands operator-(const Bands& a, const Bands& b) {
    return allBands(a, b, [](auto x, auto y) { return x - y; });
}
inline Bands operator*(const Bands& a, const Bands& b) {
    return allBands(a, b, [](auto x, auto y) { return x * y; });
}
inline Bands operator/(const Bands& a, const Bands& b) {
    return allBands(a, b, [](auto x, auto y) { return x / y; });
}
inline Bands min(const Bands& a, const Bands& b) {
    return allBands(a, b, [](auto x, auto y) { return x < y ? x : y; });
}
inline Bands max(const Bands& a, const Bands& b) {
    return allBands(a, b, [](auto x, auto y) { return x > y ? x : y; });
}
inline Bands sqrt(const Bands& a) {
    return eachBand(a, a, [](float x, float) { return std::sqrt(x); });
}
inline float sum(const Bands& a) {
    return ((a[0] + a[4]) + (a[2] + a[6])) + ((a[1] + a[5]) + (a[3] + a[7]));
}
inline float greatest(const Bands& a) { return *std::ranges::max_element(a.values); }

// 10^(-decibels / 20) for losses of 0 or more, good to a few parts in a million. Losses past
// 300 dB give 0, so that the square of a gain is never denormal.
Bands gainsFromLoss(const Bands& decibels);

} // namespace earshot::detail
