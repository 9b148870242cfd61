// A triple buffer, which hands the latest value from one thread to another. Neither thread ever
// waits.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>

#include "base/prefetch.h"

namespace earshot::detail {

template <class T> class Mailbox {
public:
    void post(const T& value) {
        draft() = value;
        postDraft();
    }

    // To post without a copy, write to draft() and then call postDraft(). The draft starts as some
    // older value.
    T& draft() { return copies_[writing_]; }
    void postDraft() {
        writing_ = spare_.exchange(writing_ | unread, std::memory_order_acq_rel) & ~unread;
    }

    // Returns null if nothing was posted since the last call. The pointer is valid until another
    // value is taken.
    const T* take() {
        if ((spare_.load(std::memory_order_relaxed) & unread) == 0) {
            return nullptr;
        }
        reading_ = spare_.exchange(reading_, std::memory_order_acq_rel) & ~unread;
        return &copies_[reading_];
    }

    // Prefetches the state that take() reads.
    void prefetchState() const { prefetch(&spare_, sizeof spare_); }

private:
    static constexpr std::uint32_t unread = 4;

    std::atomic<std::uint32_t> spare_{0};
    std::uint32_t writing_ = 1;
    std::uint32_t reading_ = 2;
    std::array<T, 3> copies_{};
};

} // namespace earshot::detail
