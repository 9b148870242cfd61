// The struct behind the opaque EarshotWorld pointer, and helpers for the calls that take one.
#pragma once

#include "api/boundary.h"
#include "api/watch.h"
#include "world/world.h"

namespace earshot::detail {
class DebugDrawList;

// The callback that earshot_private_watch was given. If there is none, tell() costs one test.
struct Watcher {
    void tell(std::uint16_t subject, std::uint16_t kind, std::uint64_t id, double value = 0) const {
        if (watch != nullptr) {
            send(subject, kind, id, value, {});
        }
    }
    void tell(std::uint16_t subject, std::uint16_t kind, std::uint64_t id, const Pose& pose) const {
        if (watch != nullptr) {
            send(subject, kind, id, 0, pose);
        }
    }
    void send(std::uint16_t subject, std::uint16_t kind, std::uint64_t id, double value,
              const Pose& pose) const;

    EarshotWatchFn watch = nullptr;
    void* user = nullptr;
    Conventions* host = nullptr;
};

} // namespace earshot::detail

struct EarshotWorld {
    explicit EarshotWorld(const EarshotWorldDef& def) : heap{def.allocate, def.free, def.user} {}

    mutable earshot::detail::Heap heap;
    std::optional<earshot::detail::World> world; // made once the heap is in scope
    // As given, with lengths that were left at EARSHOT_DEFAULT filled in.
    EarshotSettings settings{};
    std::shared_ptr<earshot::detail::DebugDrawList> drawList; // made by the first debug drawing
    earshot::detail::Watcher watcher;
};

namespace earshot::detail {

// Runs body(World&) on the world's heap. Handle is EarshotWorld, const or not.
template <class Handle, class Body>
EarshotStatus withWorld(const char* function, Handle* handle, const Body& body) noexcept {
    return guarded(function, [&] {
        const HeapScope scope(&required(handle, "world").heap);
        body(*handle->world); // NOLINT(bugprone-unchecked-optional-access): set on creation
    });
}

// Implements a `_list` call.
template <class T, class Id>
void listIds(const Pool<T>& pool, Id* ids, std::uint32_t capacity, std::uint32_t* count) {
    requireArray(ids, capacity, "ids");
    required(count, "count") = pool.count();
    std::uint32_t written = 0;
    pool.forEach([&](std::uint64_t id, const T&) {
        if (written < capacity) {
            ids[written++].id = id;
        }
    });
}

// Checks every id of a batch first, so that a bad id leaves everything unchanged.
template <class T, class Id>
void requireIds(const Pool<T>& pool, const Id* ids, std::uint32_t count, const char* name) {
    requireArray(ids, count, name);
    for (std::uint32_t index = 0; index < count; ++index) {
        pool.get(ids[index].id);
    }
}

// Checks the array that `count` results will be written to. `stride` is the caller's
// sizeof(EarshotResult).
void requireResults(const EarshotResult* results, std::size_t count, std::size_t stride);

inline void storeResult(EarshotResult* results, std::size_t index, std::size_t stride,
                        const EarshotResult& result) {
    storeStruct(reinterpret_cast<std::byte*>(results) + index * stride, stride, result);
}

} // namespace earshot::detail
