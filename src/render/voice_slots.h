// The places of a renderer's voices, which is where the two threads meet.
#pragma once

#include <atomic>

#include "render/control/voice_control.h"
#include "render/output/output_stage.h"
#include "render/voices/voice.h"

namespace earshot::detail {

// What a voice that is rendered alone needs besides.
struct SeparateOutput {
    explicit SeparateOutput(const OutputDesign& design) : stage(design) {}

    OutputStage stage;
    std::uint64_t sentUntil = 0; // the renderer's frame that it has been rendered up to
};

struct Occupant {
    Occupant(const VoiceOptions& options, const OutputDesign& design, const ControlContext& context)
        : voice(design.rate, design.layout->channelCount()), control(options, context) {
        if (options.separate) {
            separate = makeShared<SeparateOutput>(design);
        }
    }

    // The audio thread's.
    std::shared_ptr<SeparateOutput> separate;
    const PostedSounds* waiting = nullptr; // one whose later sound has not been played
    Voice voice;

    Mailbox<PostedSounds> sounds;

    // The game thread's.
    VoiceControl control;
};

enum class VoiceState : std::uint8_t { playing, finished, destroyed };

// The game thread fills a slot and then sets its id. The audio thread clears the id once the voice
// is over, and leaves the memory for the game thread to free.
struct VoiceSlot {
    std::atomic<std::uint64_t> id{0};
    std::atomic<VoiceState> state{VoiceState::playing};
    std::atomic<std::uint32_t> posts{0};     // how many sounds it was given, repeats too
    std::atomic<std::uint32_t> jumps{0};     // how many of those were its first, or had a new epoch
    std::atomic<std::uint64_t> nextFrame{0}; // of its own, at which its next block starts
    std::shared_ptr<Occupant> occupant;
    // The audio thread's.
    bool separate = false;
    bool draining = false; // it was finished before this block
    bool ended = false;
    std::uint32_t postsSeen = 0, jumpsSeen = 0;
    const float* samples = nullptr;
};

class VoiceSlots {
public:
    explicit VoiceSlots(std::size_t count);

    // Those that have ever had a voice.
    std::span<VoiceSlot> used() { return {slots_.data(), used_.load(std::memory_order_acquire)}; }
    // Null if the id holds no place, or no longer does.
    VoiceSlot* find(std::uint64_t id) {
        VoiceSlot* slot =
            id != 0 && id % idsApart < slots_.size() ? &slots_[id % idsApart] : nullptr;
        return slot != nullptr && slot->id.load(std::memory_order_acquire) == id ? slot : nullptr;
    }

    // For the game thread. The first throws if no slot is free.
    VoiceSlot& vacant();
    std::uint64_t fill(VoiceSlot& slot, std::shared_ptr<Occupant> occupant);

private:
    static constexpr std::uint64_t idsApart = 1U << 16U; // an id is a serial number and an index

    Vector<VoiceSlot> slots_;
    std::atomic<std::size_t> used_{0};
    std::uint64_t serial_;
    std::size_t nextTried_ = 0;
};

} // namespace earshot::detail
