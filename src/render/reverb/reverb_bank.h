// The reverbs for sounds with no reflections. The first is for the surroundings, and environments
// borrow the others while they are heard. The input of reverb i is channel firstReverbChannel + i.
#pragma once

#include "render/reverb/reverb.h"
#include "render/voices/panned_sound.h"

namespace earshot::detail {

// A bit for each of the bank's reverbs.
using ReverbSet = std::uint64_t;
// A voice's gains into the reverbs: one entry for each send, and one for the surroundings.
using ReverbSends = InlineVector<ChannelGains, EARSHOT_MAX_SENDS + 1>;

// The reverb of the space round the listener, from the estimate of its surroundings.
Space spaceOfSurroundings(float meanFreePath, float openness, float decayTime,
                          const Bands& decayTimes);

class ReverbBank {
public:
    ReverbBank(float rate, std::size_t forEnvironments);

    std::size_t size() const { return reverbs_.size(); }
    FeedbackReverb& operator[](std::size_t index) { return reverbs_[index]; }

    // Shares a voice's wet signal among the reverbs, and returns the set that it uses.
    ReverbSet route(const Bands& wet, const EnvironmentSends& sends, ReverbSends& channels);
    // Frees the reverbs that are not in `inUse`, as soon as they are silent.
    void keepOnly(ReverbSet inUse) { inUse_ = inUse; }

private:
    std::size_t reverbFor(const EnvironmentSend& send);

    Vector<FeedbackReverb> reverbs_;
    Vector<std::uint64_t> environments_;
    ReverbSet inUse_ = 0;
};

} // namespace earshot::detail
