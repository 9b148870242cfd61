// Containers that use the host's allocator. Each API call and job sets its world's heap as the
// thread's current one, and each block records its heap, so no container has to store a heap.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

#include <earshot/world.h>

namespace earshot::detail {

// The host's allocator, and the bytes in use. A heap must outlive every block taken from it.
struct Heap {
    EarshotAllocateFn allocate = nullptr;
    EarshotFreeFn free = nullptr;
    void* user = nullptr;
    std::atomic<std::int64_t> bytes{0};
};

// Makes this thread allocate from `heap` until the scope ends. With no scope, it uses malloc.
class HeapScope {
public:
    explicit HeapScope(Heap* heap);
    ~HeapScope();
    HeapScope(const HeapScope&) = delete;
    HeapScope& operator=(const HeapScope&) = delete;

private:
    Heap* outer_;
};

void* allocateBytes(std::size_t bytes, std::size_t alignment); // throws std::bad_alloc
void freeBytes(void* memory) noexcept;

template <class T> struct HostAllocator {
    using value_type = T;

    HostAllocator() = default;
    template <class U> HostAllocator(const HostAllocator<U>&) noexcept {} // NOLINT(*-explicit-*)
    template <class U> bool operator==(const HostAllocator<U>&) const noexcept { return true; }

    T* allocate(std::size_t count) {
        // NOLINTNEXTLINE(bugprone-sizeof-expression): T may itself be a pointer
        return static_cast<T*>(allocateBytes(count * sizeof(T), alignof(T)));
    }
    void deallocate(T* memory, std::size_t) noexcept { freeBytes(memory); }
};

template <class T> using Vector = std::vector<T, HostAllocator<T>>;
using String = std::basic_string<char, std::char_traits<char>, HostAllocator<char>>;
template <class Key, class Value, class Hash = std::hash<Key>>
using HashMap = std::unordered_map<Key, Value, Hash, std::equal_to<Key>,
                                   HostAllocator<std::pair<const Key, Value>>>;

template <class T, class... Arguments> std::shared_ptr<T> makeShared(Arguments&&... arguments) {
    return std::allocate_shared<T>(HostAllocator<T>(), std::forward<Arguments>(arguments)...);
}

} // namespace earshot::detail
