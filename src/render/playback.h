// The audio thread's side of a renderer. Nothing here allocates, locks or waits.
#pragma once

#include <earshot/render.h>

#include "render/mixer.h"
#include "render/reverb/send_queue.h"
#include "render/voice_slots.h"

namespace earshot::detail {

// What the game thread hands over, besides the voices.
struct SharedState {
    Mailbox<MixSettings> settings;
    std::atomic<SendQueue*> sends{nullptr}; // made with the first separate voice
    std::atomic<std::uint64_t> frame{0};    // rendered so far; written by the audio thread
};

class Playback {
public:
    // `longestLead` is the frames by which a separate voice may run ahead of process().
    Playback(const OutputDesign& design, std::size_t environmentReverbs, std::size_t mostVoices,
             std::size_t longestLead, VoiceSlots& slots, SharedState& shared);

    std::uint32_t channelCount() const { return mixer_.channelCount(); }

    void process(std::span<const EarshotVoiceInput> inputs, const Destination& destination,
                 std::size_t frames);
    // Renders one separate voice. Returns false if it was so far ahead that its reverb send was
    // dropped. Throws Failure if the voice is not separate.
    bool processVoice(std::uint64_t id, const float* samples, const Destination& destination,
                      std::size_t frames);

private:
    // A voice that was given a sound since the last block.
    struct News {
        Occupant* occupant;
        const PostedSounds* sounds; // null if the last sound was given again
    };

    void takeSettings();
    void listVoices(std::size_t frames);
    void aimVoices(std::size_t frames);
    void aim(const News& news, std::size_t frames);
    void startBlock(VoiceSlot& slot, std::size_t frames);
    void prefetchAfter(std::size_t index, std::size_t done, std::size_t frames) const;
    void finishBlock(VoiceSlot& slot);

    VoiceSlots& slots_;
    SharedState& shared_;
    std::uint32_t outputCount_;
    std::size_t longestLead_;
    Mixer mixer_;
    Vector<VoiceSlot*> playing_;
    Vector<News> news_;
    ReverbSet reverbsInUse_ = 0;
    std::uint64_t frame_ = 0;
    std::size_t blocks_ = 0;
};

} // namespace earshot::detail
