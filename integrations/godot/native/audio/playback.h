// The two classes through which Godot's audio server takes an output's frames.
#pragma once

#include "audio/mixer.h"

namespace earshot::godot {

// Plays the front left and right channels of an output.
class Playback {
public:
    static constexpr const char* name = "EarshotNativePlayback";
    static constexpr const char* parent = "AudioStreamPlayback";
    static GDExtensionClassCallVirtual findVirtual(GDExtensionConstStringNamePtr method);

    // Once, before it is played.
    void attach(std::shared_ptr<Mixer> mixer, std::shared_ptr<Output> output);
    // How many times the audio server has asked it for frames.
    uint64_t mixCount() { return mixCount_; }

private:
    friend class SurroundEffect;

    void mix(std::span<Vector2> frames);

    // What the audio server's playback and effects share.
    struct Tap {
        std::shared_ptr<Mixer> mixer;
        std::shared_ptr<Output> output;
        std::span<const float> lastTaken;
        uint32_t nextPair = 0;
    };
    std::shared_ptr<Tap> tap_;
    std::atomic<uint64_t> mixCount_ = 0;
};

// A playback can only be stereo. A bus, though, runs one instance of an effect for each pair of
// loudspeakers, in order, so on a bus of its own this writes each pair of an output.
class SurroundEffect {
public:
    static constexpr const char* name = "EarshotNativeEffect";
    static constexpr const char* parent = "AudioEffectInstance";
    static GDExtensionClassCallVirtual findVirtual(GDExtensionConstStringNamePtr method);

    // Once, before it is used.
    void attach(const Variant& playback);

private:
    void process(std::span<Vector2> frames);

    std::shared_ptr<Playback::Tap> tap_;
};

} // namespace earshot::godot
