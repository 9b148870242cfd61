#pragma once

#include "render/reverb/reverb.h"
#include "render/voices/panned_sound.h"

namespace earshot::detail {

// A bit for each of the bank's reverbs.
using ReverbSet = std::uint64_t;
// One for each send, and the surroundings.
using ReverbSends = InlineVector<ChannelGains, EARSHOT_MAX_SENDS + 1>;

// How the space round the listener sounds, from its estimate.
Space spaceOfSurroundings(float meanFreePath, float openness, float decayTime,
                          const Bands& decayTimes);

// For sounds with no reflections: the surroundings' reverb, then those that environments borrow
// while they are heard. Each takes the channel that is its index past firstReverbChannel.
class ReverbBank {
public:
    ReverbBank(float rate, std::size_t forEnvironments);

    std::size_t size() const { return reverbs_.size(); }
    FeedbackReverb& operator[](std::size_t index) { return reverbs_[index]; }

    // Shares a voice's wet signal among the reverbs, and returns which.
    ReverbSet route(const Bands& wet, const EnvironmentSends& sends, ReverbSends& channels);
    // Frees all other reverbs, as soon as they are silent.
    void keepOnly(ReverbSet inUse) { inUse_ = inUse; }

private:
    std::size_t reverbFor(const EnvironmentSend& send);

    Vector<FeedbackReverb> reverbs_;
    Vector<std::uint64_t> environments_;
    ReverbSet inUse_ = 0;
};

} // namespace earshot::detail
