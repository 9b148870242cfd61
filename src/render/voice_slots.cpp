#include "render/voice_slots.h"

#include "base/failure.h"

namespace earshot::detail {

VoiceSlots::VoiceSlots(std::size_t count)
    : slots_(count),
      // Each renderer starts its serial numbers from a hash of its address, so that it rejects
      // another renderer's ids.
      serial_(std::uint64_t{reinterpret_cast<std::uintptr_t>(this)} * 0x9E3779B97F4A7C15U >> 17U) {}

VoiceSlot& VoiceSlots::vacant() {
    const std::size_t count = used().size();
    for (std::size_t tried = 0; tried < count; ++tried) {
        nextTried_ = nextTried_ + 1 < count ? nextTried_ + 1 : 0;
        if (slots_[nextTried_].id.load(std::memory_order_acquire) == 0) {
            return slots_[nextTried_];
        }
    }
    if (count == slots_.size()) {
        fail(EARSHOT_LIMIT_EXCEEDED, "all %u voices are playing or fading out: raise max_voices",
             static_cast<unsigned>(count));
    }
    return slots_[count];
}

std::uint64_t VoiceSlots::fill(VoiceSlot& slot, std::shared_ptr<Occupant> occupant) {
    const auto index = static_cast<std::size_t>(&slot - slots_.data());
    slot.separate = occupant->separate != nullptr;
    slot.occupant = std::move(occupant);
    slot.posts.store(0, std::memory_order_relaxed);
    slot.jumps.store(0, std::memory_order_relaxed);
    slot.nextFrame.store(0, std::memory_order_relaxed);
    slot.postsSeen = slot.jumpsSeen = 0;
    slot.draining = slot.ended = false;
    slot.state.store(VoiceState::playing, std::memory_order_relaxed);
    const std::uint64_t id = ++serial_ * idsApart + index;
    slot.id.store(id, std::memory_order_release);
    used_.store(std::max(used().size(), index + 1), std::memory_order_release);
    return id;
}

} // namespace earshot::detail
