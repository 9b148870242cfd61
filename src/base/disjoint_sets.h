// Union-find with path halving. The root of each set is its least member.
#pragma once

#include <numeric>

#include "base/memory.h"

namespace earshot::detail {

class DisjointSets {
public:
    explicit DisjointSets(std::size_t count) : parents_(count) {
        std::iota(parents_.begin(), parents_.end(), 0U);
    }

    std::uint32_t find(std::uint32_t member) {
        while (parents_[member] != member) {
            member = parents_[member] = parents_[parents_[member]];
        }
        return member;
    }
    void join(std::uint32_t a, std::uint32_t b) {
        a = find(a);
        b = find(b);
        parents_[a < b ? b : a] = a < b ? a : b;
    }

    // Returns, for each member, the least member of its set.
    Vector<std::uint32_t> labels() && {
        for (std::uint32_t& parent : parents_) {
            parent = parents_[parent]; // a parent has a lower index, so its label is final
        }
        return std::move(parents_);
    }

private:
    Vector<std::uint32_t> parents_;
};

} // namespace earshot::detail
