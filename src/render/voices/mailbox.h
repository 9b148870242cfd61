#pragma once

#include <array>
#include <atomic>
#include <cstdint>

namespace earshot::detail {

// A triple buffer: hands the latest value from one thread to another, and neither ever waits.
template <class T> class Mailbox {
public:
    void post(const T& value) {
        copies_[writing_] = value;
        writing_ = spare_.exchange(writing_ | unread, std::memory_order_acq_rel) & ~unread;
    }

    // Null if nothing was posted since the last call. Valid until the next.
    const T* take() {
        if ((spare_.load(std::memory_order_relaxed) & unread) == 0) {
            return nullptr;
        }
        reading_ = spare_.exchange(reading_, std::memory_order_acq_rel) & ~unread;
        return &copies_[reading_];
    }

private:
    static constexpr std::uint32_t unread = 4;

    std::atomic<std::uint32_t> spare_{0};
    std::uint32_t writing_ = 1;
    std::uint32_t reading_ = 2;
    std::array<T, 3> copies_{};
};

} // namespace earshot::detail
