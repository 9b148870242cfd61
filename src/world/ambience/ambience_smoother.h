// Limits how fast an ambience's sound changes. Its parts are found only now and then, and one may
// be replaced by another on the far side of the listener, which would otherwise be heard as a jump.
#pragma once

#include "paths/search/path_context.h"

namespace earshot::detail {

// What an ambience sounds like, relative to its nearest point in the open.
struct AmbienceMix {
    struct Way {
        std::uint32_t id = 0;
        float distance = 0;
        Vec3f direction{0, 0, -1};
        Bands share = 0; // of the dry energy, once the mix is normalised
    };

    // There is room for the straight line and the arrivals of two parts.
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
    void settle() { settled_ = true; } // the next follow() takes its target at once

    // `moved` is in metres. `mayStep` says that something may have opened or shut, so a large
    // change is limited only by smoothing_time.
    void follow(const PathContext& context, const AmbienceMix& target, float moved, bool mayStep);
    bool steady() const { return steady_; }
    // Fills in everything but `pathLength` and `pathObstruction`.
    void describe(Hearing& hearing) const;

private:
    void followWays(const AmbienceMix& target, float pace);

    AmbienceMix heard_;
    bool settled_ = true;
    bool stepping_ = false;
    bool steady_ = false;
};

} // namespace earshot::detail
