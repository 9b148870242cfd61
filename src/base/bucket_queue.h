// A priority queue of indices, keyed by a cost in metres, for a search whose costs only rise. It
// returns a whole bucket at a time, so that the caller can prefetch. Buckets are 6 cm wide up to
// 256 m, and widen beyond.
#pragma once

#include <algorithm>
#include <bit>
#include <span>
#include <utility>

#include "base/memory.h"

namespace earshot::detail {

class BucketQueue {
public:
    void push(float cost, std::uint32_t index) {
        const std::size_t bucket = std::max(next_, bucketOf(cost));
        if (bucket >= heads_.size()) {
            heads_.resize(bucket + 256, none);
        }
        if (unused_ == none) {
            unused_ = static_cast<std::uint32_t>(entries_.size());
            entries_.push_back({0, none});
        }
        const std::uint32_t at = unused_;
        unused_ = std::exchange(entries_[at], {index, heads_[bucket]}).next;
        heads_[bucket] = at;
    }

    // Removes the cheapest bucket and returns its indices in no order, or an empty span if the
    // queue is empty. The span lasts until the next call.
    std::span<const std::uint32_t> pop() {
        popped_.clear();
        for (; next_ < heads_.size() && popped_.empty(); ++next_) {
            for (std::uint32_t at = heads_[next_]; at != none;) {
                popped_.push_back(entries_[at].index);
                const std::uint32_t next = std::exchange(entries_[at].next, unused_);
                unused_ = std::exchange(at, next);
            }
        }
        return popped_;
    }

    // A lower bound on the cost of every index that is queued or was in the last popped bucket.
    float floor() const {
        const auto bucket = static_cast<std::uint32_t>(next_ > 0 ? next_ - 1 : 0);
        return std::bit_cast<float>(std::bit_cast<std::uint32_t>(base) + (bucket << shift)) - base;
    }

private:
    static constexpr float base = 256;
    static constexpr unsigned shift = 11;
    static constexpr std::uint32_t none = ~0U;

    // Positive floats sort in the same order as their bits, so the top bits can name the bucket.
    static std::size_t bucketOf(float cost) {
        return (std::bit_cast<std::uint32_t>(cost + base) - std::bit_cast<std::uint32_t>(base)) >>
               shift;
    }

    struct Entry {
        std::uint32_t index;
        std::uint32_t next;
    };
    Vector<std::uint32_t> heads_;
    Vector<Entry> entries_;
    std::uint32_t unused_ = none; // the head of the free list of entries

    Vector<std::uint32_t> popped_;
    std::size_t next_ = 0;
};

} // namespace earshot::detail
