#include "scene/library/journal.h"

#include "scene/input_limits.h"

#include <cassert>

namespace earshot::scene {

static_assert(sizeof(Change) == 64);

void ThingState::take(const Change& change, const SharedSnapshot& fresh) {
    switch (change.kind) {
    case EARSHOT_CHANGE_CREATED:
    case EARSHOT_CHANGE_SET:
        snapshot = fresh ? fresh : snapshot;
        pose = change.pose;
        level = static_cast<float>(change.value);
        on = change.on;
        carrier = change.hasCarrier ? carrier : std::nullopt;
        break;
    case EARSHOT_CHANGE_MOVED:
    case EARSHOT_CHANGE_TELEPORTED:
        pose = change.pose;
        break;
    case EARSHOT_CHANGE_PLAYING:
        on = change.value != 0;
        break;
    case EARSHOT_CHANGE_OPENNESS:
        level = static_cast<float>(change.value);
        break;
    case Change::carried:
        carrier = change.pose;
        break;
    default:
        break;
    }
}

Journal::Journal(std::pmr::memory_resource* memory)
    : memory_(memory), blocks_(memory), start_(EARSHOT_SUBJECT_WORLD, memory) {}

void Journal::startBlock() {
    Block block{std::pmr::vector<Change>(memory_), std::pmr::vector<SharedSnapshot>(memory_)};
    block.changes.reserve(blockChanges);
    open_ = &blocks_.emplace_back(std::move(block)).changes;
}

void Journal::add(const Change& change, SharedSnapshot snapshot) {
    assert(!isBlockFull() && change.redefines);
    if (change.kind == EARSHOT_CHANGE_CREATED) {
        ++entries_;
        if (all_.updates == 0) {
            ++firstBirths_;
        } else {
            addedBytes_ += snapshot->bytes.size();
        }
    }
    blocks_.back().snapshots.push_back(std::move(snapshot));
    add(change);
}

void Journal::addUpdate(double seconds) {
    add({0, {}, seconds, EARSHOT_SUBJECT_WORLD, EARSHOT_CHANGE_UPDATED, false, false, false});
    ++all_.updates;
    all_.seconds += seconds;
}

void Journal::moveStartPast(const Change& change, const SharedSnapshot& snapshot) {
    if (change.kind == EARSHOT_CHANGE_UPDATED) {
        ++dropped_.updates;
        dropped_.seconds += change.value;
    } else if (change.kind == EARSHOT_CHANGE_PROGRESS_ASKED) {
        startsMapped_ = true;
    } else if (change.kind == EARSHOT_CHANGE_DESTROYED) {
        start_[change.subject].erase(change.id);
        --entries_;
    } else {
        ThingState& state = start_[change.subject][change.id];
        state.take(change, snapshot);
        if (change.kind == EARSHOT_CHANGE_CREATED) {
            state.birth = births_++;
            if (firstBirths_ > 0) {
                --firstBirths_;
            } else {
                addedBytes_ -= snapshot->bytes.size();
            }
        }
    }
}

void Journal::dropOldest() {
    const auto pass = [&](const Change& change, const SharedSnapshot& snapshot) {
        moveStartPast(change, snapshot);
    };
    blocks_.front().forEach(pass);
    blocks_.pop_front();
    open_ = blocks_.empty() ? nullptr : open_;
}

bool Journal::isTooLongToSave() const {
    // Each byte of a snapshot becomes at most 3 bytes of the scene file, and a quarter of a JSON
    // value. So this bound leaves over half of the file's limits for the level itself.
    constexpr size_t mostAddedBytes = size_t{6} << 20;
    return addedBytes_ > mostAddedBytes || (addedBytes_ > 0 && entries_ > limits::listEntries) ||
           held().seconds > limits::seconds - 1;
}

} // namespace earshot::scene
