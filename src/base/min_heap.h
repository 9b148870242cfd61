#pragma once

#include <algorithm>
#include <bit>
#include <functional>

#include "base/memory.h"

namespace earshot::detail {

// Indices by a cost that is never negative. Such floats sort as their bits do, so an entry is one
// integer, and ties break the same way everywhere.
class MinHeap {
public:
    bool empty() const { return entries_.empty(); }
    void push(float cost, std::uint32_t index) {
        entries_.push_back(std::uint64_t{std::bit_cast<std::uint32_t>(cost)} << 32U | index);
        std::push_heap(entries_.begin(), entries_.end(), std::greater());
    }
    std::uint32_t pop() {
        std::pop_heap(entries_.begin(), entries_.end(), std::greater());
        const auto index = static_cast<std::uint32_t>(entries_.back());
        entries_.pop_back();
        return index;
    }

private:
    Vector<std::uint64_t> entries_;
};

} // namespace earshot::detail
