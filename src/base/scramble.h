// Mixes the bits of a number by xor-shifts and a multiplication, for hashing.
#pragma once

#include <cstdint>

namespace earshot::detail {

inline std::uint64_t scramble(std::uint64_t value) {
    value = (value ^ (value >> 31U)) * 0x9E3779B97F4A7C15U;
    return value ^ (value >> 29U);
}

} // namespace earshot::detail
