// Pans a sound's arrivals, echoes and tail to a layout's channels. Energies are summed for each
// delay and channel, and then turned into gains.
#pragma once

#include "render/control/delay_tracker.h"
#include "render/layouts/layout.h"
#include "render/voices/panned_sound.h"

namespace earshot::detail {

// A panner has working memory, so each thread needs its own.
class Panner {
public:
    Panner(const Layout& layout, float rate) : layout_(layout), rate_(rate) {}

    // Fills in the feeds and the wet signal. `axes` are the listener's.
    void pan(const Sound& sound, const Delays& delays, const glm::mat3& axes, PannedSound& panned);
    // Pans a reverb that comes from one direction. This allocates nothing if `panned` has room for
    // the layout's channels.
    void panReverb(const Vec3f& direction, float diffuse, float energy, PannedSound& panned);

    // The frames of delay that a voice has even without propagation delay.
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
    Bands side_; // the energy for the side channel
};

} // namespace earshot::detail
