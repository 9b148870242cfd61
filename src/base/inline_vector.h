// A vector with a fixed capacity, which never allocates. Copies and comparisons touch only the
// items in use.
#pragma once

#include <algorithm>
#include <array>
#include <cassert>
#include <cstddef>

namespace earshot::detail {

template <class T, std::size_t Capacity> class InlineVector {
public:
    static constexpr std::size_t capacity = Capacity;

    InlineVector() = default;
    InlineVector(const InlineVector& other) { *this = other; }
    InlineVector&
    operator=(const InlineVector& other) { // NOLINT(*-self-assignment, cert-oop54-cpp)
        size_ = other.size_;
        for (std::size_t index = 0; index < size_; ++index) {
            items_[index] = other.items_[index];
        }
        return *this;
    }
    ~InlineVector() = default;
    bool operator==(const InlineVector& other) const { return std::ranges::equal(*this, other); }

    std::size_t size() const { return size_; }
    bool empty() const { return size_ == 0; }
    void clear() { size_ = 0; }
    T& add(const T& item) {
        assert(size_ < Capacity);
        return items_[size_++] = item;
    }

    T& operator[](std::size_t index) { return items_[index]; }
    const T& operator[](std::size_t index) const { return items_[index]; }
    T* begin() { return items_.data(); }
    T* end() { return items_.data() + size_; }
    const T* begin() const { return items_.data(); }
    const T* end() const { return items_.data() + size_; }

private:
    std::size_t size_ = 0;
    std::array<T, Capacity> items_{};
};

} // namespace earshot::detail
