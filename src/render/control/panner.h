#pragma once

#include "render/control/delay_tracker.h"
#include "render/layouts/layout.h"
#include "render/voices/panned_sound.h"

namespace earshot::detail {

// Works out where a sound goes. It has memory to work in, so each thread needs its own.
class Panner {
public:
    Panner(const Layout& layout, float rate) : layout_(layout), rate_(rate) {}

    // Fills in the feeds and the wet signal. `axes` are the listener's.
    void pan(const Sound& sound, const Delays& delays, const glm::mat3& axes, PannedSound& panned);
    // One direction of reverb. It allocates nothing if `panned` has room for the layout's channels.
    void panReverb(const Vec3f& direction, float diffuse, float energy, PannedSound& panned);

    // Frames by which every voice with no propagation delay is late.
    float leastDelay() const { return layout_.longestLag > 0 ? 1 : 0; }

private:
    struct Draft {
        Feed feed;
        std::uint32_t used = 0; // a bit for each channel of the layout that `values` holds
        std::array<Bands, mostOutputs> values; // energies at first, and then gains
        std::uint32_t firstChannel = 0;
    };

    Draft& draftFor(const Delay& delay, float lag, std::uint32_t output,
                    std::uint32_t firstChannel);
    void add(const Bands& energy, Vec3f direction, float diffuse, const Delay& delay,
             std::uint32_t firstChannel);
    void addArrivals(const Sound& sound, const Delays& delays);
    Bands energyIn(std::uint32_t channel) const;
    void settleChannel(std::uint32_t channel, const Bands& kept);
    void settle(float commonToSide);
    void write(PannedSound& panned, const Draft* withSide) const;

    const Layout& layout_;
    float rate_;
    Panning panning_;
    std::array<Draft, PannedSound::mostFeeds> drafts_;
    std::size_t settled_ = 0, drafted_ = 0;
    Bands side_; // energy
};

} // namespace earshot::detail
