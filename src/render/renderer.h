// A renderer turns results and mono samples into output channels. The game thread pans each result
// and posts it, without locks, to the audio thread's Playback.
#pragma once

#include "render/playback.h"

namespace earshot::detail {

struct RendererOptions {
    std::int32_t output;
    float rate;
    std::size_t maxVoices;
    std::size_t maxReverbs;
    std::size_t maxVoiceLead; // frames
    std::span<const char> sofa;
};

// Everything except playback() belongs to the game thread.
class Renderer {
public:
    explicit Renderer(const RendererOptions& options);

    Playback& playback() { return playback_; }
    std::uint32_t outputCount() const { return design_.layout->size(); }

    std::uint64_t createVoice(const VoiceOptions& options);
    // Throws Failure if the voice is unknown, finished or destroyed.
    VoiceSlot& requirePlaying(std::uint64_t id);
    // These two throw likewise, except that a finished voice may be destroyed while it still
    // sounds.
    void finishVoice(std::uint64_t id);
    void destroyVoice(std::uint64_t id);
    bool holdsPlace(std::uint64_t id) { return slots_.find(id) != nullptr; }

    void give(VoiceSlot& slot, const GivenSound& given);
    void noteListener(const GivenSound& given);
    // Call after a batch of sounds. Finished voices and the reverbs get no results of their own, so
    // this moves them with the batch's listener.
    void followListener();

    const MixSettings& settings() const { return settings_; }
    void post(const MixSettings& settings);

private:
    OutputDesign design_;
    std::size_t maxVoiceLead_;
    VoiceSlots slots_;
    SharedState shared_;
    Playback playback_;

    ControlContext context_;
    MixSettings settings_;
    std::shared_ptr<SendQueue> sends_;
    Vector<std::uint64_t> finished_;
    std::uint64_t followedAt_ = 0; // the renderer's frame at the last followListener()
};

} // namespace earshot::detail
