// A layout describes one kind of output: its channels, and how sound from a direction is shared
// among them.
#pragma once

#include <span>

#include "base/inline_vector.h"
#include "base/memory.h"
#include "base/vec.h"
#include "render/signal.h"

namespace earshot::detail {

struct Panning {
    struct Entry {
        std::uint32_t channel;
        float lag; // seconds by which this channel follows the first to hear the sound
        // The channel's share of the energy. In an ambisonic layout, its amplitude relative to
        // channel 0.
        Bands weight;
    };
    InlineVector<Entry, mostOutputs> entries;
    float side = 0; // the share of the energy that goes to the side channel
};

class Layout {
public:
    struct Output {
        std::uint32_t decorrelator = 0; // the decorrelator between the side channel and this output
        float sideGain = 0;             // the gain of the side channel in this output
        float reverbGain = 0; // the gain of diffuse reverb; each output gets its own signal
    };

    Layout() = default;
    virtual ~Layout() = default;
    Layout(const Layout&) = delete;
    Layout& operator=(const Layout&) = delete;

    // Adds to an empty panning. The direction is a unit vector, with x right, y up and z behind.
    // `diffuse` runs from 0, for a point, to 1, for a sound from all round.
    virtual void pan(const Vec3f& direction, float diffuse, Panning& panning) const = 0;
    // How much of the energy that all outputs have in common goes to the side channel instead.
    virtual float commonToSide(float /*spread*/) const { return 0; }

    std::uint32_t size() const { return static_cast<std::uint32_t>(outputs.size()); }
    // The number of channels that pan() may use.
    std::uint32_t channelCount() const { return hasPinnae ? 2 * size() : size(); }

    InlineVector<Output, mostOutputs> outputs;
    // If true, channel 0 is the whole sound, and the others are gains relative to it. Otherwise the
    // channels' powers add.
    bool ambisonic = false;
    // Each output has a second channel, size() further on, for the pinna's detail.
    bool hasPinnae = false;
    float longestLag = 0; // seconds
};

// A layout with a left and a right output. The side channel is added to one and subtracted from the
// other.
class PairLayout : public Layout {
public:
    PairLayout();
    float commonToSide(float spread) const override;
};

// Azimuth is in degrees to the left of ahead, and elevation in degrees up.
struct Loudspeaker {
    float azimuth = 0, elevation = 0;
    bool lowFrequency = false; // the LFE channel, which stays silent
};

class Head;

std::shared_ptr<const Layout> stereoLayout();
std::shared_ptr<const Layout> binauralLayout(Head head);
// Loudspeakers of equal elevation form a ring.
std::shared_ptr<const Layout> loudspeakerLayout(std::span<const Loudspeaker> loudspeakers);
// AmbiX. Order 0 is mono.
std::shared_ptr<const Layout> ambisonicLayout(std::uint32_t order);

} // namespace earshot::detail
