#pragma once

#include <optional>

#include "render/output/head.h"
#include "render/reverb/reverb_bank.h"

namespace earshot::detail {

// One delayed copy of a voice on its way to one channel.
struct Feed {
    // Arrivals that are not delayed cannot be told apart, and share a feed for each channel.
    static constexpr std::uint64_t undelayed = std::uint64_t{1} << 32U;

    std::uint64_t arrival;
    std::uint32_t channel;
    float travel; // frames
    float lag;    // frames more, at the ear that is turned away
    EarGains gains;
};

struct Feeds {
    static constexpr std::size_t capacity = 2 * EARSHOT_MAX_ARRIVALS + 4 + EARSHOT_MAX_SENDS;

    std::array<Feed, capacity> items;
    std::size_t count = 0;

    Feed* begin() { return items.data(); }
    Feed* end() { return items.data() + count; }
};

// A voice's propagation delay.
struct Travel {
    float longest = 0;      // frames; 0: no propagation delay
    std::uint32_t lead = 0; // the arrival whose delay the reverb and the side channel take
};

// Works out where a sound goes.
class Panner {
public:
    Panner(Output output, float rate, std::optional<Head> head);

    void pan(const Sound& sound, Travel& travel, ReverbBank& reverbs, Feeds& feeds) const;

    float rate() const { return rate_; }
    float longestLag() const { return head_ ? longestEarLag * rate_ : 0; }

private:
    EarResponse responseTo(const Vec3f& direction, float diffuse) const;
    void settleEar(std::uint32_t ear, const Bands& kept, Feeds& feeds) const;

    Output output_;
    float rate_;
    std::optional<Head> head_;
};

} // namespace earshot::detail
