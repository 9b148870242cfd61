#include "render/renderer.h"

#include "base/failure.h"
#include "render/flush_denormals.h"

namespace earshot::detail {
namespace {

// How many voices ahead memory is fetched while they are aimed: first what says where the rest is.
constexpr std::size_t farLead = 8, nearLead = 2;

std::optional<Head> headFor(const RendererOptions& options) {
    if (options.output != Output::Binaural) {
        return std::nullopt;
    }
    return Head(readSofa(options.sofa));
}

} // namespace

Renderer::Renderer(const RendererOptions& options)
    : panner_(options.output, options.rate, headFor(options)), slots_(options.maxVoices),
      // Each renderer counts from a place of its own, so that another's ids are not taken for ours.
      serial_(std::uint64_t{reinterpret_cast<std::uintptr_t>(this)} * 0x9E3779B97F4A7C15U >> 17U),
      mixer_(options.output, options.rate, options.maxReverbs) {
    playing_.reserve(options.maxVoices);
    news_.reserve(options.maxVoices);
}

std::uint64_t Renderer::createVoice(float longestTravel) {
    const std::size_t used = slotsUsed_.load(std::memory_order_relaxed);
    std::size_t index = used;
    for (std::size_t tried = 0; tried < used && index == used; ++tried) {
        nextSlot_ = nextSlot_ + 1 < used ? nextSlot_ + 1 : 0;
        index = slots_[nextSlot_].id.load(std::memory_order_acquire) == 0 ? nextSlot_ : used;
    }
    if (index == slots_.size()) {
        fail(EARSHOT_LIMIT_EXCEEDED, "all %u voices are playing or fading out: raise max_voices",
             static_cast<unsigned>(used));
    }
    Slot& slot = slots_[index];
    slot.occupant = makeShared<Occupant>(panner_, std::ceil(longestTravel * panner_.rate()));
    slot.posts.store(0, std::memory_order_relaxed);
    slot.postsSeen = 0;
    slot.destroyed.store(false, std::memory_order_relaxed);
    const std::uint64_t id = ++serial_ * slotLimit + index;
    slot.id.store(id, std::memory_order_release);
    slotsUsed_.store(std::max(used, index + 1), std::memory_order_release);
    return id;
}

void Renderer::requireVoice(std::uint64_t id) const {
    const std::size_t index = id % slotLimit;
    if (id == 0 || index >= slots_.size() ||
        slots_[index].id.load(std::memory_order_relaxed) != id ||
        slots_[index].destroyed.load(std::memory_order_relaxed)) {
        fail(EARSHOT_INVALID_ID, "the voice was destroyed, or is not this renderer's");
    }
}

void Renderer::destroyVoice(std::uint64_t id) {
    slotOf(id).destroyed.store(true, std::memory_order_release);
}

// Sounds are panned here. On the audio thread, that work would all land in the one block after a
// game's frame, however short that block is.
void Renderer::post(std::uint64_t id, const Sound& sound) {
    Slot& slot = slotOf(id);
    Occupant& occupant = *slot.occupant;
    if (occupant.latest != sound) {
        const FlushDenormals flush;
        occupant.latest = sound;
        panner_.pan(sound, occupant.travel, occupant.sounds.draft());
        occupant.sounds.postDraft();
    }
    slot.posts.store(slot.posts.load(std::memory_order_relaxed) + 1, std::memory_order_release);
}

void Renderer::post(const MixSettings& settings) {
    settings_ = settings;
    postedSettings_.post(settings);
}

void Renderer::startBlock(std::span<const EarshotVoiceInput> inputs, std::size_t frames) {
    if (const MixSettings* settings = postedSettings_.take()) {
        mixer_.apply(*settings);
    }
    playing_.clear();
    news_.clear();
    for (Slot& slot : std::span(slots_.data(), slotsUsed_.load(std::memory_order_acquire))) {
        if (slot.id.load(std::memory_order_acquire) == 0) {
            continue;
        }
        playing_.push_back(&slot);
        slot.samples = nullptr;
        if (const std::uint32_t posts = slot.posts.load(std::memory_order_acquire);
            posts != slot.postsSeen) {
            slot.postsSeen = posts;
            news_.push_back({slot.occupant.get(), nullptr});
        }
    }
    aimVoices(frames);
    for (Slot* slot : playing_) {
        if (slot->destroyed.load(std::memory_order_acquire)) {
            slot->occupant->voice.release();
        }
    }
    for (const EarshotVoiceInput& input : inputs) {
        const std::uint64_t id = input.voice.id;
        if (id % slotLimit < slots_.size() && slotOf(id).id.load(std::memory_order_relaxed) == id) {
            slotOf(id).samples = input.samples;
        }
    }
}

// All sounds are taken first, so that each can be fetched before its voice is aimed.
void Renderer::aimVoices(std::size_t frames) {
    for (std::size_t i = 0; i < news_.size(); ++i) {
        if (i + farLead < news_.size()) {
            news_[i + farLead].occupant->sounds.prefetchState();
        }
        news_[i].sound = news_[i].occupant->sounds.take();
    }
    for (std::size_t i = 0; i < news_.size(); ++i) {
        if (i + farLead < news_.size()) {
            news_[i + farLead].occupant->voice.prefetchState();
        }
        if (i + nearLead < news_.size()) {
            const News& later = news_[i + nearLead];
            later.occupant->voice.prefetchTaps();
            if (later.sound != nullptr) {
                later.sound->prefetchUsualFeeds();
            }
        }
        news_[i].occupant->voice.aim(news_[i].sound, mixer_.reverbs(), frames);
    }
}

// Many voices outgrow the cache, and in a short block fetching one takes longer than rendering it.
// So the next few are fetched meanwhile, each one step further than the voice after it.
void Renderer::prefetchAfter(std::size_t index, std::size_t frames) const {
    const std::span next = std::span(playing_).subspan(index + 1);
    if (next.size() > 2) {
        next[2]->occupant->voice.prefetchState();
    }
    if (next.size() > 1) {
        next[1]->occupant->voice.prefetchTaps();
    }
    if (!next.empty()) {
        next[0]->occupant->voice.prefetchHistory(frames);
    }
}

void Renderer::finishBlock() {
    ChannelSet inUse = 0;
    for (Slot* slot : playing_) {
        inUse |= slot->occupant->voice.channels();
        if (slot->occupant->voice.finished()) {
            slot->id.store(0, std::memory_order_release);
        }
    }
    mixer_.reverbs().keepOnly(inUse);
}

void Renderer::process(std::span<const EarshotVoiceInput> inputs, float* output,
                       std::size_t frames) {
    const FlushDenormals flush;
    startBlock(inputs, frames);
    for (std::size_t done = 0; done < frames; done += chunkFrames) {
        Chunk chunk = mixer_.startChunk(std::min(chunkFrames, frames - done));
        for (std::size_t i = 0; i < playing_.size(); ++i) {
            const Slot* slot = playing_[i];
            prefetchAfter(i, chunk.frames);
            slot->occupant->voice.render(slot->samples != nullptr ? slot->samples + done : nullptr,
                                         chunk);
        }
        mixer_.finishChunk(chunk, output + done * mixer_.outputCount());
    }
    finishBlock();
}

} // namespace earshot::detail
