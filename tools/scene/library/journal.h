// What a recorder holds: the most recent changes to a world, and how it stood before them.
#pragma once

#include "scene/library/snapshot.h"

#include <deque>
#include <memory_resource>
#include <unordered_map>

namespace earshot::scene {

// One change. It fills a cache line, and holds no pointer, so that noting a move is one copy.
struct Change {
    // The other kinds are EARSHOT_CHANGE_*. This one gives the carrier's pose for the change before
    // it.
    static constexpr uint8_t carried = 255;

    uint64_t id;
    EarshotPose pose; // as in EarshotChange
    double value;     // seconds, openness or gain
    uint8_t subject, kind;
    bool on;         // playing or enabled
    bool hasCarrier; // a listener's camera, or the pose that a source's probes ride
    bool redefines;  // it owns the next snapshot in its block
};

// A thing between two changes.
struct ThingState {
    // `fresh` is the change's snapshot, if it has one.
    void take(const Change& change, const SharedSnapshot& fresh);

    SharedSnapshot snapshot;
    EarshotPose pose{};
    std::optional<EarshotPose> carrier;
    float level = 0; // openness or gain
    bool on = false;
    uint64_t birth = 0; // rises in the order of creation
};

// By subject, then by id.
template <typename Value>
using ThingTable = std::pmr::vector<std::pmr::unordered_map<uint64_t, Value>>;

class Journal {
public:
    // Changes are kept, and dropped, in blocks of this many.
    static constexpr size_t blockChanges = 256;

    explicit Journal(std::pmr::memory_resource* memory);

    bool isBlockFull() const { return open_ == nullptr || open_->size() == blockChanges; }
    void startBlock();
    // These two need a block that is not full.
    void add(const Change& change) { open_->push_back(change); }
    void add(const Change& change, SharedSnapshot snapshot);
    void addUpdate(double seconds);

    bool isEmpty() const { return blocks_.empty(); }
    // Drops the oldest block, after applying its changes to the starting state.
    void dropOldest();
    // Whether it holds more than one scene file may.
    bool isTooLongToSave() const;

    // How the world stood before the first change that is held.
    const ThingTable<ThingState>& start() const { return start_; }
    bool startsMapped() const { return startsMapped_; }
    // Calls visit(change, snapshot), oldest first. The snapshot is null unless it `redefines`.
    template <typename Visit> void forEach(Visit visit) const {
        for (const Block& block : blocks_) {
            block.forEach(visit);
        }
    }

    struct Span {
        uint64_t updates = 0;
        double seconds = 0;
    };
    Span held() const { return {all_.updates - dropped_.updates, all_.seconds - dropped_.seconds}; }
    Span dropped() const { return dropped_; }

private:
    struct Block {
        template <typename Visit> void forEach(Visit& visit) const {
            const SharedSnapshot none;
            auto next = snapshots.begin();
            for (const Change& change : changes) {
                visit(change, change.redefines ? *next++ : none);
            }
        }

        std::pmr::vector<Change> changes;
        std::pmr::vector<SharedSnapshot> snapshots;
    };

    void moveStartPast(const Change& change, const SharedSnapshot& snapshot);

    std::pmr::memory_resource* memory_;
    std::pmr::deque<Block> blocks_;
    std::pmr::vector<Change>* open_ = nullptr; // the last block's
    ThingTable<ThingState> start_;
    bool startsMapped_ = false;
    uint64_t births_ = 0;
    Span all_, dropped_;
    size_t entries_ = 0;     // things at the start, and those created since
    size_t addedBytes_ = 0;  // of the snapshots of those created after the first update
    size_t firstBirths_ = 0; // those created before it, and not yet in the start
};

} // namespace earshot::scene
