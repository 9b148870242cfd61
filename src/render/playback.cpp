#include "render/playback.h"

#include "base/failure.h"
#include "render/flush_denormals.h"

namespace earshot::detail {
namespace {

// While voices are aimed, a voice's own state is prefetched `farAhead` voices early, and the memory
// that it points to `nearAhead` voices early.
constexpr std::size_t farAhead = 8, nearAhead = 2;
// With more voices than this, the new results of a game frame are spread over several short blocks,
// up to one chunk in all. Otherwise the first block after the frame would take twice as long as the
// rest.
constexpr std::size_t manyVoices = 128;

// Whether the voice should take a new sound now. A jump is taken at once, but a glide waits for its
// `turn`.
bool takesNews(VoiceSlot& slot, bool turn) {
    const std::uint32_t posts = slot.posts.load(std::memory_order_acquire);
    const std::uint32_t jumps = slot.jumps.load(std::memory_order_acquire);
    if (jumps == slot.jumpsSeen && (posts == slot.postsSeen || !turn)) {
        return false;
    }
    slot.postsSeen = posts;
    slot.jumpsSeen = jumps;
    return true;
}

} // namespace

Playback::Playback(const OutputDesign& design, std::size_t environmentReverbs,
                   std::size_t mostVoices, std::size_t longestLead, VoiceSlots& slots,
                   SharedState& shared)
    : slots_(slots), shared_(shared), outputCount_(design.layout->size()),
      longestLead_(longestLead), mixer_(design, environmentReverbs) {
    playing_.reserve(mostVoices);
    news_.reserve(mostVoices);
}

void Playback::takeSettings() {
    if (const MixSettings* settings = shared_.settings.take()) {
        mixer_.apply(*settings);
    }
}

void Playback::listVoices(std::size_t frames) {
    const std::size_t turns = playing_.size() > manyVoices
                                  ? std::bit_floor(std::max<std::size_t>(chunkFrames / frames, 1))
                                  : 1;
    std::size_t turn = blocks_++;
    playing_.clear();
    news_.clear();
    for (VoiceSlot& slot : slots_.used()) {
        ++turn;
        if (slot.id.load(std::memory_order_acquire) == 0) {
            continue;
        }
        if (slot.separate) {
            // The host may have stopped rendering a separate voice, which then cannot fade or
            // drain, so free its slot here.
            Occupant& occupant = *slot.occupant;
            reverbsInUse_ |= occupant.voice.reverbs();
            if (slot.state.load(std::memory_order_acquire) != VoiceState::playing &&
                occupant.separate->sentUntil + longestLead_ < frame_) {
                slot.id.store(0, std::memory_order_release);
            }
            continue;
        }
        playing_.push_back(&slot);
        slot.samples = nullptr;
        if (takesNews(slot, (turn & (turns - 1)) == 0)) {
            news_.push_back({slot.occupant.get(), nullptr});
        }
    }
}

void Playback::aim(const News& news, std::size_t frames) {
    Occupant& occupant = *news.occupant;
    if (news.sounds != nullptr) {
        occupant.waiting = news.sounds->laterAfter > 0 ? news.sounds : nullptr;
    }
    occupant.voice.aim(news.sounds != nullptr ? &news.sounds->now : nullptr, mixer_.context(),
                       frames);
}

// All sounds are taken first, so that each can be prefetched before its voice is aimed.
void Playback::aimVoices(std::size_t frames) {
    for (std::size_t i = 0; i < news_.size(); ++i) {
        if (i + farAhead < news_.size()) {
            news_[i + farAhead].occupant->sounds.prefetchState();
        }
        news_[i].sounds = news_[i].occupant->sounds.take();
    }
    for (std::size_t i = 0; i < news_.size(); ++i) {
        if (i + farAhead < news_.size()) {
            const News& far = news_[i + farAhead];
            far.occupant->voice.prefetchState();
            if (far.sounds != nullptr) {
                far.sounds->now.prefetchHead();
            }
        }
        if (i + nearAhead < news_.size()) {
            const News& near = news_[i + nearAhead];
            near.occupant->voice.prefetchTaps();
            if (near.sounds != nullptr) {
                const Vector<ChannelGains>& channels = near.sounds->now.channels;
                prefetch(channels.data(), channels.size() * sizeof(ChannelGains));
            }
        }
        aim(news_[i], frames);
    }
}

void Playback::startBlock(VoiceSlot& slot, std::size_t frames) {
    Occupant& occupant = *slot.occupant;
    if (occupant.waiting != nullptr &&
        occupant.voice.sinceFreshSound() > occupant.waiting->laterAfter) {
        occupant.voice.aim(&std::exchange(occupant.waiting, nullptr)->later, mixer_.context(),
                           frames);
    }
    const VoiceState state = slot.state.load(std::memory_order_acquire);
    if (state == VoiceState::destroyed) {
        occupant.voice.release();
    }
    slot.draining = state == VoiceState::finished;
    slot.nextFrame.store(occupant.voice.frame() + frames, std::memory_order_relaxed);
}

// Many voices outgrow the cache, and in a short block, loading a voice takes longer than rendering
// it. So the next few are prefetched in stages: first the state, then the taps, then the samples.
void Playback::prefetchAfter(std::size_t index, std::size_t done, std::size_t frames) const {
    const std::span next = std::span(playing_).subspan(index + 1);
    if (next.size() > 3) {
        next[3]->occupant->voice.prefetchState();
    }
    if (next.size() > 1) {
        next[1]->occupant->voice.prefetchTaps();
    }
    if (!next.empty()) {
        next[0]->occupant->voice.prefetchHistory(frames);
        if (next[0]->samples != nullptr) {
            prefetch(next[0]->samples + done, frames * sizeof(float));
        }
    }
}

void Playback::finishBlock(VoiceSlot& slot) {
    const Occupant& occupant = *slot.occupant;
    reverbsInUse_ |= occupant.voice.reverbs();
    const bool over = occupant.voice.faded() || (slot.draining && occupant.voice.drained());
    if (over && (!slot.separate || occupant.separate->stage.silent())) {
        slot.ended = true;
    }
}

void Playback::process(std::span<const EarshotVoiceInput> inputs, const Destination& destination,
                       std::size_t frames) {
    if (frames == 0) {
        return;
    }
    const FlushDenormals flush;
    const VoiceContext context = mixer_.context();
    takeSettings();
    listVoices(frames);
    aimVoices(frames);
    for (const EarshotVoiceInput& input : inputs) {
        if (VoiceSlot* slot = slots_.find(input.voice.id)) {
            slot->samples = input.samples;
        }
    }

    SendQueue* sends = shared_.sends.load(std::memory_order_acquire);
    for (std::size_t done = 0; done < frames; done += chunkFrames) {
        context.rows.startChunk(std::min(chunkFrames, frames - done));
        for (std::size_t i = 0; i < playing_.size(); ++i) {
            VoiceSlot& slot = *playing_[i];
            prefetchAfter(i, done, context.rows.frames());
            if (done == 0) {
                startBlock(slot, frames);
            }
            slot.occupant->voice.render(slot.samples != nullptr ? slot.samples + done : nullptr,
                                        context);
            if (done + chunkFrames >= frames) {
                finishBlock(slot);
            }
        }
        if (sends != nullptr) {
            sends->get(context.rows, done);
        }
        mixer_.finishChunk(destination, done);
    }
    if (sends != nullptr) {
        sends->advance(frames);
    }

    // Slots are freed only now, because mixing the rows reads the voices' own memory.
    for (VoiceSlot* slot : playing_) {
        if (slot->ended) {
            slot->id.store(0, std::memory_order_release);
        }
    }
    context.reverbs.keepOnly(std::exchange(reverbsInUse_, 0));
    frame_ += frames;
    shared_.frame.store(frame_, std::memory_order_relaxed);
}

bool Playback::processVoice(std::uint64_t id, const float* samples, const Destination& destination,
                            std::size_t frames) {
    VoiceSlot* slot = slots_.find(id);
    if (slot == nullptr || frames == 0) {
        for (std::uint32_t output = 0; output < outputCount_; ++output) {
            for (std::size_t t = 0; t < frames; ++t) {
                destination.channels[output][t * destination.stride] = 0;
            }
        }
        return true;
    }
    if (!slot->separate) {
        fail(EARSHOT_INVALID_ARGUMENT, "the voice was not made with `separate`");
    }
    Occupant& occupant = *slot->occupant;
    SeparateOutput& own = *occupant.separate;
    const auto lead = static_cast<std::size_t>(std::max(own.sentUntil, frame_) - frame_);
    // An engine may skip an idle effect for a while. The sound that was still in the delay line
    // would now be far too late.
    if (own.sentUntil + longestLead_ < frame_) {
        occupant.voice.forgetSound();
    }
    const bool fits = lead + frames <= longestLead_;

    const FlushDenormals flush;
    const VoiceContext context = mixer_.context();
    takeSettings();
    own.stage.setGains(mixer_.settings().dry, mixer_.settings().wet);
    if (takesNews(*slot, true)) {
        aim({&occupant, occupant.sounds.take()}, frames);
    }
    startBlock(*slot, frames);
    SendQueue& sends = *shared_.sends.load(std::memory_order_acquire);
    for (std::size_t done = 0; done < frames; done += chunkFrames) {
        context.rows.startChunk(std::min(chunkFrames, frames - done));
        occupant.voice.render(samples != nullptr ? samples + done : nullptr, context);
        context.rows.flush();
        fits ? sends.put(context.rows, lead + done) : sends.discard(context.rows);
        own.stage.render(context.rows, nullptr, destination, done);
    }
    own.sentUntil = frame_ + std::min(lead + frames, longestLead_);
    finishBlock(*slot);
    if (slot->ended) {
        slot->id.store(0, std::memory_order_release);
    }
    return fits;
}

} // namespace earshot::detail
