// The slots that hold a renderer's voices. The game thread and the audio thread share them through
// atomics, with no lock.
#pragma once

#include <atomic>

#include "render/control/voice_control.h"
#include "render/output/output_stage.h"
#include "render/voices/voice.h"

namespace earshot::detail {

// The extra state of a separate voice, which the host renders into a buffer of its own.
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

    // Only the audio thread uses the next three members.
    std::shared_ptr<SeparateOutput> separate;
    const PostedSounds* waiting = nullptr; // set while its `later` sound has yet to be played
    Voice voice;

    Mailbox<PostedSounds> sounds;

    // Only the game thread uses this.
    VoiceControl control;
};

enum class VoiceState : std::uint8_t { playing, finished, destroyed };

// The game thread fills a slot and then sets its id. The audio thread clears the id once the voice
// is over, and leaves the memory for the game thread to free.
struct VoiceSlot {
    std::atomic<std::uint64_t> id{0};
    std::atomic<VoiceState> state{VoiceState::playing};
    std::atomic<std::uint32_t> posts{0}; // how many sounds the voice was given, including repeats
    std::atomic<std::uint32_t> jumps{0}; // how many of those were to be cut to, not glided to
    std::atomic<std::uint64_t> nextFrame{0}; // where its next block starts, by its own count
    std::shared_ptr<Occupant> occupant;
    // The audio thread uses the rest, which fill() sets up before it publishes the id.
    bool separate = false;
    bool draining = false; // the voice was finished before this block
    bool ended = false;
    std::uint32_t postsSeen = 0, jumpsSeen = 0;
    const float* samples = nullptr;
};

class VoiceSlots {
public:
    explicit VoiceSlots(std::size_t count);

    // The slots that have ever held a voice.
    std::span<VoiceSlot> used() { return {slots_.data(), used_.load(std::memory_order_acquire)}; }
    // Returns null if the id is unknown, or its voice is over.
    VoiceSlot* find(std::uint64_t id) {
        VoiceSlot* slot =
            id != 0 && id % idsApart < slots_.size() ? &slots_[id % idsApart] : nullptr;
        return slot != nullptr && slot->id.load(std::memory_order_acquire) == id ? slot : nullptr;
    }

    // Only the game thread may call these two. vacant() throws if no slot is free.
    VoiceSlot& vacant();
    std::uint64_t fill(VoiceSlot& slot, std::shared_ptr<Occupant> occupant);

private:
    static constexpr std::uint64_t idsApart = 1U << 16U; // id = serial * idsApart + slot index

    Vector<VoiceSlot> slots_;
    std::atomic<std::size_t> used_{0};
    std::uint64_t serial_;
    std::size_t nextTried_ = 0;
};

} // namespace earshot::detail
