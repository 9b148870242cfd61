#include "render/renderer.h"

#include "base/failure.h"
#include "render/layouts/outputs.h"

namespace earshot::detail {
namespace {

// Only the game thread writes these counts, so they need no atomic increment.
void countOne(std::atomic<std::uint32_t>& count) {
    count.store(count.load(std::memory_order_relaxed) + 1, std::memory_order_release);
}

double nextFrameOf(const VoiceSlot& slot) {
    return static_cast<double>(slot.nextFrame.load(std::memory_order_relaxed));
}

} // namespace

Renderer::Renderer(const RendererOptions& options)
    : design_(layoutOf(options.output, options.sofa), options.rate),
      maxVoiceLead_(options.maxVoiceLead), slots_(options.maxVoices),
      playback_(design_, options.maxReverbs, options.maxVoices, maxVoiceLead_, slots_, shared_),
      context_(*design_.layout, options.rate) {}

std::uint64_t Renderer::createVoice(const VoiceOptions& options) {
    VoiceSlot& slot = slots_.vacant();
    if (options.separate && sends_ == nullptr) {
        sends_ = makeShared<SendQueue>(playback_.channelCount(), maxVoiceLead_);
        shared_.sends.store(sends_.get(), std::memory_order_release);
    }
    return slots_.fill(slot, makeShared<Occupant>(options, design_, context_));
}

VoiceSlot& Renderer::requirePlaying(std::uint64_t id) {
    VoiceSlot* slot = slots_.find(id);
    if (slot == nullptr || slot->state.load(std::memory_order_relaxed) != VoiceState::playing) {
        fail(EARSHOT_INVALID_ID, "the voice was finished or destroyed, or is not this renderer's");
    }
    return *slot;
}

void Renderer::finishVoice(std::uint64_t id) {
    VoiceSlot& slot = requirePlaying(id);
    if (finished_.size() == finished_.capacity()) {
        std::erase_if(finished_, [&](std::uint64_t other) { return !holdsPlace(other); });
    }
    finished_.push_back(id);
    slot.state.store(VoiceState::finished, std::memory_order_release);
}

void Renderer::destroyVoice(std::uint64_t id) {
    VoiceSlot* slot = slots_.find(id);
    const bool drains =
        slot != nullptr && slot->state.load(std::memory_order_relaxed) == VoiceState::finished;
    (drains ? *slot : requirePlaying(id))
        .state.store(VoiceState::destroyed, std::memory_order_release);
}

void Renderer::give(VoiceSlot& slot, const GivenSound& given) {
    Occupant& occupant = *slot.occupant;
    noteListener(given);
    const bool jumps = occupant.control.jumpsTo(given.sound);
    occupant.control.give(given, nextFrameOf(slot), context_, occupant.sounds);
    countOne(slot.posts);
    if (jumps) {
        countOne(slot.jumps);
    }
}

void Renderer::noteListener(const GivenSound& given) {
    if (given.sound.listener.known) {
        context_.listener = given.sound.listener;
        context_.time = given.time;
    }
}

void Renderer::followListener() {
    const bool turned = settings_.listenerAxes != context_.listener.axes;
    if (turned) {
        settings_.listenerAxes = context_.listener.axes;
        post(settings_);
    }
    // A game may give its voices their results one at a time, so do this only once a block unless
    // the listener has turned.
    const std::uint64_t frame = shared_.frame.load(std::memory_order_relaxed);
    if (std::exchange(followedAt_, frame) == frame && !turned) {
        return;
    }
    std::erase_if(finished_, [&](std::uint64_t id) { return !holdsPlace(id); });
    for (const std::uint64_t id : finished_) {
        // The audio thread may clear the slot meanwhile, but its occupant stays.
        VoiceSlot* slot = slots_.find(id);
        if (slot != nullptr &&
            slot->occupant->control.carryOn(nextFrameOf(*slot), context_, slot->occupant->sounds)) {
            countOne(slot->posts);
        }
    }
}

void Renderer::post(const MixSettings& settings) {
    settings_ = settings;
    shared_.settings.post(settings);
}

} // namespace earshot::detail
