// Coroutines for long work that pauses between steps, so that it can share a thread or be
// cancelled.
#pragma once

#include <coroutine>
#include <exception>
#include <utility>

#include "base/memory.h"

namespace earshot::detail {

struct Pause {};

// The return type of a coroutine. Inside one, `co_yield Pause{}` ends a step, which should take
// about a millisecond at most, and `co_yield other()` takes all the steps of another coroutine.
// Nothing runs until next() is called, and arguments taken by reference must outlive the work.
class [[nodiscard]] Steps {
public:
    struct Promise;
    using promise_type = Promise;

    Steps() = default;
    Steps(Steps&& other) noexcept : handle_(std::exchange(other.handle_, nullptr)) {}
    Steps& operator=(Steps&& other) noexcept {
        std::swap(handle_, other.handle_);
        return *this;
    }
    ~Steps() {
        if (handle_) {
            handle_.destroy();
        }
    }

    // Runs one step, and rethrows any exception from it. Returns false once the work has ended.
    bool next();
    void finish() {
        while (next()) {
        }
    }

private:
    explicit Steps(std::coroutine_handle<Promise> handle) : handle_(handle) {}

    std::coroutine_handle<Promise> handle_;
};

// C++ requires these member names of a coroutine's promise type.
struct Steps::Promise {
    Steps inner;
    std::exception_ptr failure;

    static void* operator new(std::size_t bytes) {
        return allocateBytes(bytes, alignof(std::max_align_t));
    }
    static void operator delete(void* memory) { freeBytes(memory); }

    Steps get_return_object() { return Steps(std::coroutine_handle<Promise>::from_promise(*this)); }
    static std::suspend_always initial_suspend() noexcept { return {}; }
    static std::suspend_always final_suspend() noexcept { return {}; }
    static std::suspend_always yield_value(Pause /*unused*/) noexcept { return {}; }
    std::suspend_always yield_value(Steps&& steps) noexcept {
        inner = std::move(steps);
        return {};
    }
    static void return_void() noexcept {}
    void unhandled_exception() noexcept { failure = std::current_exception(); }
};

// NOLINTNEXTLINE(misc-no-recursion): as deep as the coroutines are nested
inline bool Steps::next() {
    if (!handle_ || handle_.done()) {
        return false;
    }
    Promise& promise = handle_.promise();
    if (promise.inner.next()) {
        return true;
    }
    promise.inner = Steps();
    handle_.resume();
    if (promise.failure) {
        std::rethrow_exception(promise.failure);
    }
    return !handle_.done();
}

// Counts units of work. add() returns true once in every `perStep` units, when it is time to pause.
class StepCounter {
public:
    explicit StepCounter(std::size_t perStep) : perStep_(perStep) {}

    bool add(std::size_t work = 1) {
        const std::size_t before = total_ / perStep_;
        total_ += work;
        return total_ / perStep_ != before;
    }
    std::size_t total() const { return total_; }

private:
    std::size_t perStep_;
    std::size_t total_ = 0;
};

} // namespace earshot::detail
