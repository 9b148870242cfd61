#pragma once

#include <algorithm>
#include <bit>
#include <span>

#include "base/memory.h"

namespace earshot::detail {

// Indices by a cost in metres, for a search whose costs only rise. It hands them out a bucket at a
// time, which lets the caller prefetch. Buckets are 6 cm wide up to 256 m, and widen beyond.
class BucketQueue {
public:
    void push(float cost, std::uint32_t index) {
        const std::size_t bucket = std::max(next_, bucketOf(cost));
        if (bucket >= heads_.size()) {
            heads_.resize(bucket + 256, none);
        }
        entries_.push_back({cost, index, heads_[bucket]});
        heads_[bucket] = static_cast<std::uint32_t>(entries_.size() - 1);
    }

    // The cheapest bucket, in order; empty if there is none. It lasts until the next call.
    std::span<const std::uint32_t> pop() {
        sorted_.clear();
        for (; next_ < heads_.size() && sorted_.empty(); ++next_) {
            for (std::uint32_t at = heads_[next_]; at != none; at = entries_[at].next) {
                const std::uint64_t bits = std::bit_cast<std::uint32_t>(entries_[at].cost);
                sorted_.push_back(bits << 32U | entries_[at].index);
            }
        }
        std::ranges::sort(sorted_);
        popped_.resize(sorted_.size());
        std::ranges::transform(sorted_, popped_.begin(),
                               [](std::uint64_t key) { return static_cast<std::uint32_t>(key); });
        return popped_;
    }

private:
    static constexpr std::uint32_t none = ~0U;

    // Positive floats sort as their bits do.
    static std::size_t bucketOf(float cost) {
        constexpr float base = 256;
        return (std::bit_cast<std::uint32_t>(cost + base) - std::bit_cast<std::uint32_t>(base)) >>
               11U;
    }

    struct Entry {
        float cost;
        std::uint32_t index;
        std::uint32_t next;
    };
    Vector<std::uint32_t> heads_;
    Vector<Entry> entries_;
    Vector<std::uint64_t> sorted_;
    Vector<std::uint32_t> popped_;
    std::size_t next_ = 0;
};

} // namespace earshot::detail
