// A direct-mapped cache for the results of a pure function.
#pragma once

#include <bit>
#include <initializer_list>

#include "base/memory.h"
#include "base/scramble.h"

namespace earshot::detail {

inline std::uint64_t hashOf(std::uint64_t seed, std::initializer_list<double> numbers) {
    for (const double number : numbers) {
        seed = std::rotl(seed * 0x9E3779B97F4A7C15ULL, 29) + std::bit_cast<std::uint64_t>(number);
    }
    return scramble(seed);
}

// Remembers the latest values of a pure function, by a 64-bit hash of its arguments.
template <class Value, std::size_t Size> class Memo {
public:
    // The reference lasts until the next call.
    template <class Compute> const Value& get(std::uint64_t key, const Compute& compute) {
        entries_.resize(Size);
        Entry& entry = entries_[key % Size];
        if (entry.key != key) {
            entry = {key, compute()};
        }
        return entry.value;
    }

private:
    struct Entry {
        std::uint64_t key = 0;
        Value value{};
    };
    Vector<Entry> entries_;
};

} // namespace earshot::detail
