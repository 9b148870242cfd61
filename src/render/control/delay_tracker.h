// Turns the distances of a voice's arrivals, echoes and reverb tail into delays. It estimates how
// fast each delay changes, and detects jumps.
#pragma once

#include "render/control/sound.h"

namespace earshot::detail {

struct Delay {
    // A delay glides while its key stays the same. A new key causes a crossfade instead.
    std::uint64_t key = 0;
    float frames = 0;
    float slope = 0; // the change in frames per frame
    // The delay belongs to an arrival of a voice with no propagation delay. Such arrivals can share
    // one signal.
    bool common = false;
};

struct Delays {
    std::array<Delay, EARSHOT_MAX_ARRIVALS> arrivals;
    std::array<Delay, EARSHOT_MAX_ECHOES> echoes;
    Delay tail;
    std::size_t loudest = 0; // the arrival whose delay the side channel and the sends take
    float longest = 0;       // frames
};

struct DelayOptions {
    float rate;
    bool propagation; // otherwise the first arrival is heard at once
    float longest;    // frames
    float least;      // frames added to every delay, to leave room for interpolation
};

class DelayTracker {
public:
    explicit DelayTracker(const DelayOptions& options) : options_(options) {}

    // Computes `delays` for a sound that comes `step` frames after the last one.
    void follow(const Sound& sound, double step, Delays& delays);
    bool atRest() const;
    // Returns a tracker with no tracks but with fresh keys, so that no delay glides on from this
    // tracker's.
    DelayTracker restarted() const;

private:
    struct Track {
        std::uint64_t name = 0; // the part's kind and id
        std::uint64_t key = 0;
        float frames = 0, slope = 0;
        float recentMove = 0; // frames: about the largest recent change in one step
    };
    using Tracks = InlineVector<Track, EARSHOT_MAX_ARRIVALS + EARSHOT_MAX_ECHOES>;

    std::size_t chooseLoudest(const Sound& sound);
    Track advance(std::uint64_t name, float frames, float step);
    Delay tailDelay(const Delay& from, float wantedGap);
    float framesOf(float metres) const { return metres * options_.rate / soundSpeed; }

    DelayOptions options_;
    Tracks tracks_;
    std::uint64_t nextKey_ = 1;
    std::uint32_t loudestId_ = 0;
    float loudestSlope_ = 0;
    // The tail follows the delay whose key is `tailFollows_`, `tailGap_` frames behind it.
    std::uint64_t tailFollows_ = 0, tailKey_ = 0;
    float tailGap_ = 0;
};

} // namespace earshot::detail
