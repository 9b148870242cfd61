// An ambience's parts are found only now and then, and one may give way to another on the far side
// of the listener. So what is heard follows their mix at a limited rate, as it does a source's
// paths.
#pragma once

#include "paths/search/path_context.h"

namespace earshot::detail {

// What an ambience sounds like, against its nearest point in the open.
struct AmbienceMix {
    struct Way {
        std::uint32_t id = 0;
        float distance = 0;
        Vec3f direction{0, 0, -1};
        Bands share = 0; // of the dry energy, once the mix is normalised
    };

    // The straight line, and the arrivals of two parts.
    static constexpr std::size_t mostWays = 1 + 2 * EARSHOT_MAX_ARRIVALS;

    std::span<Way> held() { return {ways.data(), wayCount}; }
    std::span<const Way> held() const { return {ways.data(), wayCount}; }

    Bands dry = 0; // energy
    Bands wet = 0;
    float occlusion = 0;
    float obstruction = 0;
    Vec3f heading{0};
    std::size_t wayCount = 0;
    std::array<Way, mostWays> ways;
};

class AmbienceSmoother {
public:
    void settle() { settled_ = true; } // the next result is the mix itself

    // `moved` is in metres. With `mayStep`, something may have opened or shut, which only
    // smoothing_time slows.
    void follow(const PathContext& context, const AmbienceMix& target, float moved, bool mayStep);
    bool steady() const { return steady_; }
    // Fills in all but the path's length and obstruction.
    void describe(Hearing& hearing) const;

private:
    void followWays(const AmbienceMix& target, float pace);

    AmbienceMix heard_;
    bool settled_ = true;
    bool stepping_ = false;
    bool steady_ = false;
};

} // namespace earshot::detail
