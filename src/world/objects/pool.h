// Stores the things that the host names by id, in reusable slots. From its top bits down, an id
// holds the world's tag, the slot's generation, the kind of thing, and the slot's index.
#pragma once

#include <optional>
#include <utility>

#include "base/failure.h"
#include "base/memory.h"
#include "world/objects/api_limits.h"

namespace earshot::detail {

enum class Kind : std::uint8_t {
    material = 1,
    mesh,
    object,
    source,
    listener,
    environment,
    pathQuery,
    hearQuery
};

inline constexpr unsigned kindShift = 20;
inline constexpr unsigned generationShift = 24;
inline constexpr unsigned tagShift = 48;
static_assert(limits::things < (1U << kindShift));

inline std::uint32_t slotOf(std::uint64_t id) { return id & ((1U << kindShift) - 1); }
// Removes the world's tag, which leaves an id that is the same in every run, however many worlds
// came before.
inline std::uint64_t untagged(std::uint64_t id) {
    return id & ((std::uint64_t{1} << tagShift) - 1);
}

// Returns a tag that repeats only after 65,536 worlds.
std::uint16_t nextWorldTag();
const char* nameOf(Kind kind);
// Throws a Failure that says why `id` is not in the pool whose ids begin with `prefix`.
[[noreturn]] void refuseId(std::uint64_t id, std::uint64_t prefix);

template <class T> class Pool {
public:
    Pool(std::uint16_t worldTag, Kind kind, std::size_t limit = limits::things)
        : prefix_(std::uint64_t{worldTag} << tagShift | std::uint64_t(kind) << kindShift),
          limit_(limit), kind_(kind) {}

    // Adding may move the other things in memory.
    std::uint64_t add(T thing) {
        if (free_ == none) {
            grow();
        }
        const std::uint32_t index = free_;
        Slot& slot = slots_[index];
        free_ = slot.newer;
        slot.thing.emplace(std::move(thing));
        slot.older = newest_;
        slot.newer = none;
        (newest_ == none ? oldest_ : slots_[newest_].newer) = index;
        newest_ = index;
        ++count_;
        return slot.id;
    }

    void remove(std::uint64_t id) {
        get(id);
        Slot& slot = slots_[slotOf(id)];
        (slot.older == none ? oldest_ : slots_[slot.older].newer) = slot.newer;
        (slot.newer == none ? newest_ : slots_[slot.newer].older) = slot.older;
        slot.thing.reset();
        --count_;
        const std::uint64_t next = id + (std::uint64_t{1} << generationShift);
        if (next >> tagShift == id >> tagShift) { // otherwise the slot has run out of ids
            slot.id = next;
            slot.newer = free_;
            free_ = slotOf(id);
        }
    }

    const T* find(std::uint64_t id) const {
        const std::uint32_t index = slotOf(id);
        return index < slots_.size() && slots_[index].id == id ? at(index) : nullptr;
    }
    T* find(std::uint64_t id) { return const_cast<T*>(std::as_const(*this).find(id)); }

    const T& get(std::uint64_t id) const {
        const T* thing = find(id);
        if (thing == nullptr) {
            refuseId(id, prefix_);
        }
        return *thing;
    }
    T& get(std::uint64_t id) { return const_cast<T&>(std::as_const(*this).get(id)); }

    std::uint32_t count() const { return count_; }
    std::size_t slotCount() const { return slots_.size(); }
    std::uint64_t idAt(std::size_t index) const { return slots_[index].id; }
    // Null for an empty slot.
    const T* at(std::size_t index) const {
        const std::optional<T>& thing = slots_[index].thing;
        return thing ? &*thing : nullptr;
    }

    // Calls visit(id, thing), oldest first.
    template <class Visit> void forEach(const Visit& visit) const { walk(*this, visit); }
    template <class Visit> void forEach(const Visit& visit) { walk(*this, visit); }

private:
    static constexpr std::uint32_t none = ~0U;

    struct Slot {
        std::uint64_t id = 0;
        std::uint32_t older = none;
        std::uint32_t newer = none; // in an empty slot, the next empty one
        std::optional<T> thing;
    };

    template <class Self, class Visit> static void walk(Self& self, const Visit& visit) {
        for (std::uint32_t index = self.oldest_; index != none; index = self.slots_[index].newer) {
            if (auto& slot = self.slots_[index]; slot.thing) {
                visit(slot.id, *slot.thing);
            }
        }
    }

    void grow() {
        if (count_ >= limit_ || slots_.size() >= limits::things) {
            fail(EARSHOT_LIMIT_EXCEEDED, "this world has reached its %s limit of %u", nameOf(kind_),
                 static_cast<unsigned>(limit_));
        }
        const auto index = static_cast<std::uint32_t>(slots_.size());
        slots_.emplace_back().id = prefix_ | index;
        free_ = index;
    }

    Vector<Slot> slots_;
    std::uint64_t prefix_;
    std::size_t limit_;
    Kind kind_;
    std::uint32_t count_ = 0;
    std::uint32_t free_ = none;
    std::uint32_t oldest_ = none;
    std::uint32_t newest_ = none;
};

// The ids that the next update must look at. Noting one never allocates, so that a batch of changes
// cannot fail halfway.
class ChangeList {
public:
    // Call before adding a thing to a pool that already holds `count`.
    void makeRoom(std::size_t count) {
        if (ids_.capacity() <= ids_.size() + count) {
            ids_.reserve(2 * (ids_.size() + count + 1));
        }
    }

    // `noted` is the thing's own flag, which prevents duplicates. The code that drains the list
    // clears it.
    void note(std::uint64_t id, bool& noted) {
        if (!noted) {
            noted = true;
            ids_.push_back(id);
        }
    }

    // If `take` throws, that id and the rest wait for the next time.
    template <class Take> void drain(const Take& take) {
        std::size_t taken = 0;
        try {
            for (; taken < ids_.size(); ++taken) {
                take(ids_[taken]);
            }
        } catch (...) {
            ids_.erase(ids_.begin(), ids_.begin() + static_cast<std::ptrdiff_t>(taken));
            throw;
        }
        ids_.clear();
    }

private:
    Vector<std::uint64_t> ids_;
};

} // namespace earshot::detail
