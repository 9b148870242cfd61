#include "audio/playback.h"

#include "engine/native_class.h"

namespace earshot::godot {
namespace {

// Copies one pair of channels, and gives the count of frames.
size_t copyPair(std::span<const float> from, uint32_t channels, uint32_t pair,
                std::span<Vector2> to) {
    const size_t left = size_t{2} * pair;
    const size_t count = left < channels ? std::min(from.size() / channels, to.size()) : 0;
    for (size_t frame = 0; frame < count; ++frame) {
        to[frame] = {from[frame * channels + left], from[frame * channels + left + 1]};
    }
    return count;
}

// A virtual method's arguments arrive by address.
std::span<Vector2> framesOf(const void* pointer, const void* count) {
    return {*static_cast<Vector2* const*>(pointer),
            static_cast<size_t>(*static_cast<const int64_t*>(count))};
}

} // namespace

GDExtensionClassCallVirtual Playback::findVirtual(GDExtensionConstStringNamePtr method) {
    using Arguments = const GDExtensionConstTypePtr*;
    if (Name("_mix").equals(method)) {
        return [](void* self, Arguments arguments, void* result) {
            const std::span<Vector2> frames = framesOf(arguments[0], arguments[2]);
            static_cast<Playback*>(self)->mix(frames);
            *static_cast<int64_t*>(result) = static_cast<int64_t>(frames.size());
        };
    }
    if (Name("_is_playing").equals(method)) {
        return [](void*, Arguments, void* result) { *static_cast<bool*>(result) = true; };
    }
    if (Name("_get_playback_position").equals(method)) {
        return [](void*, Arguments, void* result) { *static_cast<double*>(result) = 0; };
    }
    if (Name("_start").equals(method) || Name("_stop").equals(method)) {
        return [](void*, Arguments, void*) {};
    }
    return nullptr;
}

void Playback::attach(std::shared_ptr<Mixer> mixer, std::shared_ptr<Output> output) {
    if (tap_) {
        throw std::logic_error("a playback can have only one output");
    }
    tap_ = std::make_shared<Tap>(Tap{std::move(mixer), std::move(output), {}, 0});
}

void Playback::mix(std::span<Vector2> frames) {
    while (tap_ && !frames.empty()) {
        tap_->lastTaken = tap_->mixer->take(*tap_->output, static_cast<uint32_t>(frames.size()));
        tap_->nextPair = 0;
        if (tap_->lastTaken.empty()) {
            break;
        }
        frames = frames.subspan(copyPair(tap_->lastTaken, tap_->output->channels, 0, frames));
    }
    std::fill(frames.begin(), frames.end(), Vector2{});
    ++mixCount_;
}

GDExtensionClassCallVirtual SurroundEffect::findVirtual(GDExtensionConstStringNamePtr method) {
    if (Name("_process").equals(method)) {
        return [](void* self, const GDExtensionConstTypePtr* arguments, void*) {
            static_cast<SurroundEffect*>(self)->process(framesOf(arguments[1], arguments[2]));
        };
    }
    return nullptr;
}

void SurroundEffect::attach(const Variant& playback) {
    tap_ = NativeClass<Playback>::of(playback).tap_;
}

void SurroundEffect::process(std::span<Vector2> frames) {
    std::fill(frames.begin(), frames.end(), Vector2{});
    if (tap_) {
        copyPair(tap_->lastTaken, tap_->output->channels, tap_->nextPair, frames);
        // Past the last pair it gives silence, as it must once the playback has stopped.
        tap_->nextPair = std::min(tap_->nextPair + 1, tap_->output->channels);
    }
}

} // namespace earshot::godot
