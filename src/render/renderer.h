#pragma once

#include <earshot/render.h>

#include "render/mixer.h"
#include "render/voices/mailbox.h"

namespace earshot::detail {

struct RendererOptions {
    Output output;
    float rate;
    std::size_t maxVoices;
    std::size_t maxReverbs;
    std::span<const char> sofa;
};

// Owns the voices, and is where the two threads meet. Only `process` is the audio thread's.
class Renderer {
public:
    explicit Renderer(const RendererOptions& options);

    std::uint64_t createVoice(float longestTravel);
    // Throws unless the voice is alive, as the next two need it to be.
    void requireVoice(std::uint64_t id) const;
    void destroyVoice(std::uint64_t id);
    void post(std::uint64_t id, const Sound& sound);

    const MixSettings& settings() const { return settings_; }
    void post(const MixSettings& settings);

    void process(std::span<const EarshotVoiceInput> inputs, float* output, std::size_t frames);

private:
    struct Occupant {
        // `longestTravel` is in frames.
        Occupant(const Panner& panner, float longestTravel)
            : voice(panner, longestTravel), travel{longestTravel} {}
        Voice voice;
        Mailbox<PannedSound> sounds;
        // The game thread's.
        Travel travel;
        std::optional<Sound> latest;
    };
    // The game thread fills a slot and then sets its id. The audio thread clears the id once the
    // voice has faded, and leaves the memory for the game thread to free.
    struct Slot {
        std::atomic<std::uint64_t> id{0};
        std::atomic<bool> destroyed{false};
        std::atomic<std::uint32_t> posts{0}; // how many sounds it was given, repeats too
        std::shared_ptr<Occupant> occupant;
        // The audio thread's.
        std::uint32_t postsSeen = 0;
        const float* samples = nullptr;
    };

    // A voice that was given a sound since the last block.
    struct News {
        Occupant* occupant;
        const PannedSound* sound; // null for a repeat
    };

    Slot& slotOf(std::uint64_t id) { return slots_[id % slotLimit]; }
    void startBlock(std::span<const EarshotVoiceInput> inputs, std::size_t frames);
    void aimVoices(std::size_t frames);
    void prefetchAfter(std::size_t index, std::size_t frames) const;
    void finishBlock();

    static constexpr std::uint64_t slotLimit = 1U << 16U;

    Panner panner_;
    Vector<Slot> slots_;
    std::atomic<std::size_t> slotsUsed_{0};
    Mailbox<MixSettings> postedSettings_;

    // The game thread's.
    MixSettings settings_;
    std::uint64_t serial_;
    std::size_t nextSlot_ = 0;

    // The audio thread's.
    Mixer mixer_;
    Vector<Slot*> playing_;
    Vector<News> news_;
};

} // namespace earshot::detail
