// How late each part of a voice is heard, and how fast that changes.
#pragma once

#include "render/control/sound.h"

namespace earshot::detail {

struct Delay {
    // A delay glides while its key stays. One with a new key is crossfaded to.
    std::uint64_t key = 0;
    float frames = 0;
    float slope = 0; // frames a frame
    // It is one of the arrivals of a voice with no propagation delay, which can share a signal.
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
    float least;      // frames that every delay has besides, to leave room for interpolation
};

class DelayTracker {
public:
    explicit DelayTracker(const DelayOptions& options) : options_(options) {}

    // `step` is the frames since the last sound.
    void follow(const Sound& sound, double step, Delays& delays);
    bool atRest() const;
    // One that has forgotten every part, so that nothing glides on from this one's delays.
    DelayTracker restarted() const;

private:
    struct Track {
        std::uint64_t name = 0; // the part's kind and id
        std::uint64_t key = 0;
        float frames = 0, slope = 0;
        float recentMove = 0; // frames: about the most that it has lately changed by at once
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
    // The tail follows the delay with this key, so many frames behind.
    std::uint64_t tailFollows_ = 0, tailKey_ = 0;
    float tailGap_ = 0;
};

} // namespace earshot::detail
