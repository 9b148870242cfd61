#pragma once

#include <array>
#include <atomic>
#include <cstdint>

#include "base/prefetch.h"

namespace earshot::detail {

// A triple buffer: hands the latest value from one thread to another, and neither ever waits.
template <class T> class Mailbox {
public:
    void post(const T& value) {
        draft() = value;
        postDraft();
    }

    // For a value that is written in place. The draft starts as some older value.
    T& draft() { return copies_[writing_]; }
    void postDraft() {
        writing_ = spare_.exchange(writing_ | unread, std::memory_order_acq_rel) & ~unread;
    }

    // Null if nothing was posted since the last call. Valid until another value is taken.
    const T* take() {
        if ((spare_.load(std::memory_order_relaxed) & unread) == 0) {
            return nullptr;
        }
        reading_ = spare_.exchange(reading_, std::memory_order_acq_rel) & ~unread;
        return &copies_[reading_];
    }

    // Starts to fetch what `take` reads.
    void prefetchState() const { prefetch(&spare_, sizeof spare_); }

private:
    static constexpr std::uint32_t unread = 4;

    std::atomic<std::uint32_t> spare_{0};
    std::uint32_t writing_ = 1;
    std::uint32_t reading_ = 2;
    std::array<T, 3> copies_{};
};

} // namespace earshot::detail
