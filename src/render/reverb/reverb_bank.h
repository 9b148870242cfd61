#pragma once

#include "render/reverb/reverb.h"
#include "render/voices/panned_sound.h"

namespace earshot::detail {

// How the space round the listener sounds, from its estimate.
Space spaceOfSurroundings(float meanFreePath, float openness, float decayTime,
                          const Bands& decayTimes);

// The surroundings' reverb, then those that environments borrow while they are heard. Each takes
// the channel that is its index past firstReverbChannel.
class ReverbBank {
public:
    ReverbBank(float rate, std::size_t forEnvironments);

    std::size_t size() const { return reverbs_.size(); }
    FeedbackReverb& operator[](std::size_t index) { return reverbs_[index]; }

    // Shares a voice's wet signal among the reverbs, and adds the feeds for that.
    void route(const PannedSound& panned, WetFeeds& feeds);
    // Frees the reverbs of all other channels, as soon as they are silent.
    void keepOnly(ChannelSet inUse) { inUse_ = inUse; }

private:
    std::uint32_t channelFor(const Sound::Send& send);

    Vector<FeedbackReverb> reverbs_;
    Vector<std::uint64_t> environments_;
    ChannelSet inUse_ = 0;
};

} // namespace earshot::detail
