// A mixer with some voices playing, each of which gets new gains and a new direction every block.
#pragma once

#include <cmath>
#include <cstdint>
#include <memory>
#include <vector>

namespace bench {

inline constexpr int sampleRate = 48000;
inline constexpr int blockFrames = 512;

class Load {
public:
    virtual ~Load() = default;
    // The game's own work, which is not timed: decides the values for this block.
    virtual void prepare(int block) = 0;
    // Hands them over, and renders.
    virtual void render() = 0;
};

struct Voices {
    int32_t output = 0; // EARSHOT_OUTPUT_*
    uint32_t arrivals = 1;
    uint32_t environments = 0; // among which the voices are shared; 0: no wet signal
    bool delayed = false;
    bool reflections = false; // each voice has its own reverb, with a decay time from 0.4 to 2.4 s
    uint32_t echoes = 0;
    bool separate = false;
};

std::unique_ptr<Load> earshotLoad(int voiceCount, const Voices& voices);
// HRTF through the loopback device, with no reverb. Null if OpenAL cannot give that.
std::unique_ptr<Load> openAlLoad(int voiceCount, bool filtered);

// From -1 to 1, smoothly: a different wave for each voice and quantity.
inline float wave(int block, int voice, int quantity) {
    return std::sin(0.02F * static_cast<float>(block) +
                    static_cast<float>(voice * 7 + quantity * 2));
}

inline std::vector<float> noise(size_t count) {
    std::vector<float> samples(count);
    uint32_t state = 1;
    for (float& sample : samples) {
        state = state * 1664525U + 1013904223U;
        sample = static_cast<float>(state >> 8U) / (1 << 24) - 0.5F;
    }
    return samples;
}

} // namespace bench
