#pragma once

#include "render/kernels.h"
#include "render/panner.h"

namespace earshot::detail {

// A feed as it is heard: its gains and its delay glide to each new value.
struct Tap {
    std::uint64_t arrival = 0;
    std::uint32_t channel = 0;
    bool retired = false; // on its way out, and no new feed may take it over
    float progress = 1, step = 0;
    float presence = 1; // the share of its last feed's gains that a fade has left
    float lagFrom = 0, lagChange = 0;
    // Results come in steps, and pitch is the delay's slope. Three lowpasses in a row smooth it.
    double travelTarget = 0;
    std::array<double, 3> travel{};
    EarGains from{}, change{};

    Ramp ramp() const { return {from.data(), change.data(), progress, step}; }
    double delay() const { return travel.back() + (lagFrom + lagChange * progress); }
    bool finished() const { return presence < 1e-4F || (presence < 1 && progress >= 1); }

    // `perFrame` is the share of the way that each frame covers.
    void aim(const Feed& feed, float perFrame) {
        restart(feed.gains, feed.lag, perFrame);
        travelTarget = feed.travel;
        presence = 1;
    }

    void fadeOut(float perFrame) {
        presence = presence < 1 ? presence * (1 - progress) : 0.999F;
        restart({}, lagFrom + lagChange * progress, perFrame);
    }

    void advance(std::size_t frames, double travelShare) {
        progress = std::min(progress + step * static_cast<float>(frames), 1.F);
        if (travel.back() == travelTarget && travel.front() == travelTarget) {
            return;
        }
        double ahead = travelTarget;
        for (double& stage : travel) {
            stage = std::abs(ahead - stage) < 1e-4 ? ahead : stage + (ahead - stage) * travelShare;
            ahead = stage;
        }
    }

private:
    void restart(EarGains gains, float lag, float perFrame) {
        const float reached = progress;
        for (std::size_t row = 0; row < earRowCount; ++row) {
            from[row] += change[row] * reached;
            change[row] = gains[row] - from[row];
        }
        lagFrom += lagChange * reached;
        lagChange = lag - lagFrom;
        progress = 0;
        step = perFrame;
    }
};

} // namespace earshot::detail
