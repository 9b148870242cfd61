// One playing of an AudioStream, as mono samples.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>

#include "engine/variant.h"

namespace earshot::godot {

// Godot's audio server always mixes this many frames at a time.
constexpr uint32_t blockFrames = 512;
using Block = std::array<float, blockFrames>;

class Stream {
public:
    // Takes an AudioStream, and a playback of it that has been started.
    Stream(Variant stream, Variant playback);

    const Variant& playback() const { return playback_; }
    bool hasEnded() const { return ended_.load(std::memory_order_relaxed); }

    // For the audio thread. Asking twice for one block gives the same samples, since a sound that
    // changes its bus is heard on both for a moment. Godot's time is added to `decodeSeconds`.
    const Block& read(uint64_t blockNumber, float pitch, double& decodeSeconds);

private:
    Variant stream_; // a generator's playback uses its stream, and does not keep it alive
    Variant playback_;
    GDExtensionObjectPtr object_;
    std::atomic<bool> ended_ = false;
    uint64_t blockNumber_ = 0;
    Block samples_{};
};

} // namespace earshot::godot
