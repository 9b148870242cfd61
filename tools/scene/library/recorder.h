// Watches a world, and keeps as much of its recent past as fits a budget.
#pragma once

#include "scene/library/journal.h"

#include <earshot/scene.h>

namespace earshot::scene {

// The heap, with a count of what is taken from it.
class CountedMemory : public std::pmr::memory_resource {
public:
    size_t bytes() const { return bytes_; }

private:
    // About what an allocator adds to each block.
    static constexpr size_t overhead = 16;

    void* do_allocate(size_t size, size_t alignment) override;
    void do_deallocate(void* block, size_t size, size_t alignment) override;
    bool do_is_equal(const memory_resource& other) const noexcept override {
        return this == &other;
    }

    size_t bytes_ = 0;
};

class Recorder {
public:
    // Throws Error, with the status for it, if it cannot start.
    Recorder(EarshotWorld* world, size_t budgetBytes, Warn warn);
    ~Recorder();
    Recorder(const Recorder&) = delete;
    Recorder& operator=(const Recorder&) = delete;

    EarshotRecorderStats stats() const;
    // Throws Error, and then leaves no new file.
    void save(const std::string& path) const;

private:
    // All that counts against the budget.
    struct Held {
        explicit Held(std::pmr::memory_resource* memory)
            : meshes(memory), latest(EARSHOT_SUBJECT_WORLD, memory), journal(memory) {}

        // Declared first to outlive its users.
        std::pmr::unordered_map<uint64_t, std::weak_ptr<KeptMesh>> meshes;
        ThingTable<SharedSnapshot> latest; // of what the world now holds
        Journal journal;
    };

    static void watch(void* user, const EarshotChange* change) noexcept;
    void take(const EarshotChange& change);
    void takeFromWorld(const EarshotChange& change);
    void define(const EarshotChange& change);
    std::shared_ptr<KeptMesh> meshOf(uint64_t object, uint64_t mesh);
    void letGoOfMesh(uint64_t object);
    Journal& openJournal();
    bool makeRoom(size_t bytes);
    void stop(EarshotStatus status, const char* cause) noexcept;

    EarshotWorld* world_; // null once it is destroyed
    size_t budget_;
    Warn warn_;
    SnapshotTaker taker_;
    CountedMemory memory_;
    std::unique_ptr<Held> held_; // null once it has stopped
    EarshotStatus status_ = EARSHOT_OK;
    std::array<char, 256> cause_{}; // why it stopped
    uint64_t updatesBefore_ = 0;    // the world's, when it started
    bool progressAsked_ = false;
    bool meshLost_ = false; // a mesh did not fit, so the history that uses it must be dropped
};

// An Error that has a status of its own.
class StatusError : public Error {
public:
    StatusError(EarshotStatus given, const std::string& message) : Error(message), status(given) {}

    EarshotStatus status;
};

} // namespace earshot::scene
